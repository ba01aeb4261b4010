package cli

import (
	"cmp"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/algorithms/external"
	"github.com/vmpack/vmpack/algorithms/policies"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/cli/report"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

func (p *Program) simulateCommand() *cli.Command {
	return &cli.Command{
		Name: "simulate", Usage: "run a policy on load over time, or on tasks", ArgsUsage: "[FLAGS] INSTANCE",
		Description: `The instance needs a timeline or tasks, and a power curve for every host.

Examples:
  vmpack gen traces | vmpack simulate -
  vmpack simulate -policy lr-mmt -model cloudsim -o result.json day.json
  vmpack simulate -policy thr-mmt -set threshold=0.9 -alg ffd day.json
  vmpack gen mqlb | vmpack simulate -policy mqlb -set times=rsbp -schedule tasks.csv -`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "policy", DefaultText: "auto; for tasks, deadline or mqlb",
				Usage: "use the policy `NAME`; see vmpack policies"},
			execFlag("policy"), execTimeoutFlag(),
			modelFlag(),
			&cli.StringFlag{Name: "alg", DefaultText: "the policy's",
				Usage: "place arriving VMs with the algorithm `NAME`; short for -set alg=NAME"},
			countFlag("iters", "8; 4 beyond 30,000 VMs", "end each search for a placement after `N` iterations"),
			seedFlag(), setFlag(), freshFlag(), outputFlag(),
			&cli.StringFlag{Name: "schedule", Usage: "also write where and when each task ran to `FILE`, as CSV"},
			switchFlag("quiet", "print no summary"),
		},
		Action: p.simulate,
	}
}

func modelFlag() cli.Flag {
	return &cli.StringFlag{Name: "model", Value: simulate.DefaultModel,
		Usage: "simulate with the model `NAME`: default, or cloudsim with its quirks"}
}

func (p *Program) simulate(c *cli.Context) error {
	if err := arguments(c, "an instance file, or - for standard input", 1); err != nil {
		return err
	}
	opts, err := simulateOptions(c)
	if err == nil && (c.IsSet("policy") || c.IsSet("exec")) {
		_, err = p.chosenPolicy(c, c.String("policy"), opts)
	}
	if err != nil {
		return err
	}
	write, err := p.output(c, c.Args().First())
	if err != nil {
		return err
	}
	writeSchedule, err := p.sideOutput(c, "schedule")
	if err != nil {
		return err
	}
	in, err := p.instance(c)
	if err != nil {
		return err
	}
	result, err := p.runPolicy(c, in, opts)
	if err != nil {
		return err
	}
	if err := write(result.WriteJSON); err != nil {
		return err
	}
	if err := writeSchedule(func(w io.Writer) error { return result.Tasks.WriteSchedule(w, in) }); err != nil {
		return err
	}
	if !c.Bool("quiet") {
		report.Simulation(p.stderr, result)
	}
	if result.Status == solve.Partial {
		return statusError(exitPartial)
	}
	return nil
}

func simulateOptions(c *cli.Context) (opts simulate.Options, err error) {
	opts = simulate.Options{Seed: c.Int("seed"), Iterations: c.Int("iters")}
	opts.Model, err = simulate.ModelNamed(c.String("model"))
	if err != nil {
		return opts, usageError{err}
	}
	if c.IsSet("exec") && c.IsSet("alg") {
		return opts, usagef("-exec takes no -alg; mbfd places the VMs that arrive")
	}
	opts.Settings, err = pairs(c, "set")
	if err == nil && c.IsSet("alg") {
		if _, twice := opts.Settings["alg"]; twice {
			return opts, usagef("-alg is short for -set alg=NAME; give one of them")
		}
		opts.Settings["alg"] = c.String("alg")
	}
	return opts, cmp.Or(err, checkCounts(c, "iters"))
}

func (p *Program) chosenPolicy(c *cli.Context, name string, opts simulate.Options) (policy simulate.Policy, err error) {
	if c.IsSet("exec") {
		var command external.Command
		command, err = p.program(c, "policy")
		policy = external.Policy(execName, command)
	} else {
		policy, err = policies.Named(name, p.OwnPolicies...)
	}
	if err == nil {
		err = opts.Validate(policy)
	}
	if err != nil {
		return policy, usageError{err}
	}
	return policy, nil
}

func (p *Program) runPolicy(c *cli.Context, in *instance.Instance, opts simulate.Options) (*simulate.Result, error) {
	name := c.String("policy")
	if name == "" {
		name = policies.Default(in)
	}
	policy, err := p.chosenPolicy(c, name, opts)
	if err != nil {
		return nil, err
	}
	if c.IsSet("schedule") && !policy.Tasks {
		return nil, usagef("-schedule lists tasks, but policy %s runs none", policy.Name)
	}
	ctx := c.Context
	if c.IsSet("exec") {
		ctx = p.interruptible(ctx) // an exit at once would leave the program behind
	}
	result, err := simulate.Run(ctx, in, policy, opts)
	if ctx.Err() != nil {
		return nil, errInterrupted
	}
	return result, inFile(c.Args().First(), err)
}
