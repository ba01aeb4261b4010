package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/algorithms/policies"
	"github.com/vmpack/vmpack/internal/cli/report"
	"github.com/vmpack/vmpack/solve"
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
		return report.Algorithms(p.stdout, append(algorithms.All(), p.Own...))
	}
	alg, err := p.namedAlgorithm(c.Args().First())
	if err != nil {
		return err
	}
	return report.Algorithm(p.stdout, alg)
}

func (p *Program) namedAlgorithm(name string) (solve.Algorithm, error) {
	alg, err := algorithms.Named(name, p.Own...)
	if err == nil {
		return alg, nil
	}
	if _, policyErr := policies.Named(name, p.OwnPolicies...); policyErr == nil {
		return alg, usagef("%s is a policy of simulations; see vmpack policies and vmpack simulate -policy", name)
	}
	return alg, usageError{err}
}
