package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/algorithms/policies"
	"github.com/vmpack/vmpack/internal/cli/report"
)

func (p *Program) policiesCommand() *cli.Command {
	return &cli.Command{
		Name: "policies", Usage: "list the policies of simulate, or describe one and its parameters", ArgsUsage: "[NAME]",
		Description: `Examples:
  vmpack policies
  vmpack policies lr-mmt`,
		Action: p.policies,
	}
}

func (p *Program) policies(c *cli.Context) error {
	if err := arguments(c, "", 1); err != nil {
		return err
	}
	if !c.Args().Present() {
		return report.Policies(p.stdout, append(policies.All(), p.OwnPolicies...))
	}
	policy, err := policies.Named(c.Args().First(), p.OwnPolicies...)
	if err != nil {
		return usageError{err}
	}
	return report.Policy(p.stdout, policy)
}
