package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/internal/report"
)

func (p *Program) algsCommand() *cli.Command {
	return &cli.Command{
		Name: "algs", Usage: "list the algorithms, or describe one and its parameters", ArgsUsage: "[NAME]",
		Description: `Examples:
  vmpack algs
  vmpack algs bat`,
		Action: p.algs,
	}
}

func (p *Program) algs(c *cli.Context) error {
	if err := arguments(c, "", 1); err != nil {
		return err
	}
	if !c.Args().Present() {
		return report.Algorithms(p.stdout, algorithms.All())
	}
	alg, err := algorithms.Named(c.Args().First())
	if err != nil {
		return usageError{err}
	}
	return report.Algorithm(p.stdout, alg)
}
