package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/internal/suggest"
	"github.com/vmpack/vmpack/solve/mps"
)

func (p *Program) exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", Usage: "write an instance for a MIP solver", ArgsUsage: "[FLAGS] INSTANCE",
		Description: `The program's optimum is the least total of a placement of all VMs. It cannot express
wastage, imbalance, traffic, failover or a power curve with an exponent.

Examples:
  vmpack export -format mps -o small.mps instances/small.json && highs small.mps
  vmpack export -weight traffic=0 -o fleet.mps.gz fleet.json`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Value: "mps", Usage: "write `FORMAT`: mps"},
			weightFlag(), freshFlag(), outputFlag(),
		},
		Action: p.export,
	}
}

func (p *Program) export(c *cli.Context) error {
	if err := arguments(c, "an instance file, or - for standard input", 1); err != nil {
		return err
	}
	if format := c.String("format"); format != "mps" {
		return usageError{suggest.Unknown("format", format, []string{"mps"})}
	}
	overrides, err := weights(c)
	if err != nil {
		return err
	}
	write, err := p.output(c, c.Args().First())
	if err != nil {
		return err
	}
	in, err := p.instance(c)
	if err != nil {
		return err
	}
	program, err := mps.New(in, overrides)
	if err != nil {
		return err
	}
	return write(program.Write)
}
