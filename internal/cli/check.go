package cli

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/cli/report"
	"github.com/vmpack/vmpack/solve"
)

func (p *Program) checkCommand() *cli.Command {
	return &cli.Command{
		Name: "check", Usage: "validate an instance, or verify and score a result", ArgsUsage: "[FLAGS] INSTANCE [RESULT]",
		Description: `With an instance alone, check describes it, and lists the rules that its current
placement breaks and the host failures that it does not survive.

With a result, check recomputes every rule and figure from scratch, replays the plan
and the failover proof, and prints the objective as JSON. The result may hold nothing
but "assignment"; VMs that it leaves out are unplaced. Repeat the -weight and -fresh
flags that solve had.

Examples:
  vmpack check instances/small.json
  vmpack check fleet.json result.json.zst
  vmpack solve -fresh cluster.json | vmpack check -fresh cluster.json -`,
		Flags:  []cli.Flag{weightFlag(), freshFlag()},
		Action: p.check,
	}
}

func (p *Program) check(c *cli.Context) error {
	if err := arguments(c, "an instance file, or - for standard input", 2); err != nil {
		return err
	}
	if err := oneStandardInput(c); err != nil {
		return err
	}
	weights, err := weights(c)
	if err != nil {
		return err
	}
	in, err := p.instance(c)
	if err != nil {
		return err
	}
	if c.NArg() == 2 {
		return p.checkResult(in, c.Args().Get(1), weights)
	}
	found, err := solve.Inspect(in, weights)
	if err != nil {
		return err
	}
	report.Instance(p.stderr, found)
	return nil
}

// oneStandardInput checks the arguments INSTANCE RESULT.
func oneStandardInput(c *cli.Context) error {
	if c.Args().Get(0) == standardStream && c.Args().Get(1) == standardStream {
		return usagef("only one of the two files can be standard input")
	}
	return nil
}

func (p *Program) checkResult(in *instance.Instance, name string, weights map[instance.Term]float64) error {
	claim, err := readResult(p, name, in, func(r io.Reader, name string, simulated bool) (*solve.Claim, error) {
		claim, err := solve.ReadClaim(r, name, in)
		if err != nil && simulated {
			err = fmt.Errorf("%s is the result of a simulation, which check cannot verify; report shows it", name)
		}
		return claim, err
	})
	if err != nil {
		return err
	}
	verdict, err := claim.Verify(weights)
	if err != nil {
		return err
	}
	err = tamed(verdict.WriteJSON)(p.stdout)
	if err != nil {
		return err
	}
	report.Verdict(p.stderr, verdict)
	if verdict.Faults.Count > 0 {
		return statusError(exitFailed)
	}
	return nil
}
