package cli

import (
	"cmp"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/internal/cli/report"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

func (p *Program) reportCommand() *cli.Command {
	return &cli.Command{
		Name: "report", Usage: "show a result as one HTML page", ArgsUsage: "[FLAGS] INSTANCE RESULT",
		Description: `The page works offline. The result may be that of solve or of simulate.
A placement is checked first, and one with a fault is refused.
Repeat the -weight and -fresh flags that solve had.

Examples:
  vmpack report -o report.html cluster.json result.json
  vmpack solve cluster.json | vmpack report -o report.html cluster.json -`,
		Flags:  []cli.Flag{weightFlag(), freshFlag(), outputFlag()},
		Action: p.report,
	}
}

func (p *Program) report(c *cli.Context) error {
	if c.NArg() < 2 {
		return usagef("report needs an instance file and a result file")
	}
	if err := cmp.Or(arguments(c, "", 2), oneStandardInput(c)); err != nil {
		return err
	}
	weights, err := weights(c)
	if err != nil {
		return err
	}
	write, err := p.output(c, c.Args().Slice()...)
	if err != nil {
		return err
	}
	in, err := p.instance(c)
	if err != nil {
		return err
	}
	page, err := readResult(p, c.Args().Get(1), in,
		func(r io.Reader, name string, simulated bool) (func(io.Writer) error, error) {
			if simulated {
				result, err := simulate.ReadResult(r, name, in)
				return func(w io.Writer) error { return report.SimulationHTML(w, result) }, err
			}
			result, err := solve.ReadResult(r, name, in, weights)
			return func(w io.Writer) error { return report.HTML(w, result) }, err
		})
	if err != nil {
		return err
	}
	return write(page)
}
