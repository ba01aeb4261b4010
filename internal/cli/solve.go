package cli

import (
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/cli/report"
	"github.com/vmpack/vmpack/solve"
)

func (p *Program) solveCommand() *cli.Command {
	return &cli.Command{
		Name: "solve", Usage: "place the VMs of an instance", ArgsUsage: "[FLAGS] INSTANCE",
		Description: `Without -time and -iters, a search stops when it stalls, after 10 s at most.
A proof of optimality ends it early. Ctrl-C writes the best result so far.

Examples:
  vmpack solve instances/small.json
  vmpack solve -time 30s -o result.json.zst fleet.json
  vmpack solve -alg bat -iters 200 -seed 7 fleet.json
  vmpack solve -weight power=1 -weight migrations=5 cluster.json
  vmpack solve -moves-per-host 2 -plan plan.csv -o result.json cluster.json`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "alg", Value: algorithms.Default, Usage: "use the algorithm `NAME`; see vmpack algs"},
			execFlag("algorithm"), execTimeoutFlag(),
			&cli.StringFlag{Name: "time", Usage: "end within `DURATION`, such as 10s, reading and writing included"},
			countFlag("iters", "no limit", "end after `N` iterations; the run then repeats exactly"),
			evalsFlag(),
			countFlag("workers", "all", "search on `N` cores"),
			seedFlag(), setFlag(), weightFlag(), freshFlag(), movesPerHostFlag(),
			outputFlag(),
			&cli.StringFlag{Name: "plan", Usage: "also write the migration plan to `FILE`, as CSV"},
			switchFlag("stats", "also print what each operator of the search has done"),
			switchFlag("quiet", "print no progress and no summary"),
		},
		Action: p.solve,
	}
}

func movesPerHostFlag() cli.Flag {
	return countFlag("moves-per-host", "no limit", "let a host take part in `N` moves of a wave at most")
}

func (p *Program) solve(c *cli.Context) error {
	if err := arguments(c, "an instance file, or - for standard input", 1); err != nil {
		return err
	}
	alg, opts, err := p.solveOptions(c)
	if err != nil {
		return err
	}
	write, err := p.output(c, c.Args().First())
	if err != nil {
		return err
	}
	writePlan, err := p.sideOutput(c, "plan")
	if err != nil {
		return err
	}
	in, err := p.instance(c)
	if err != nil {
		return err
	}
	result, err := p.search(c, in, alg, opts)
	if err != nil {
		return err
	}
	if err := write(result.WriteJSON); err != nil {
		return err
	}
	if err := writePlan(result.WritePlanCSV); err != nil {
		return err
	}
	if !c.Bool("quiet") {
		report.Result(p.stderr, result)
	}
	if c.Bool("stats") {
		report.Operators(p.stderr, result)
	}
	if result.Status == solve.Partial {
		return statusError(exitPartial)
	}
	return nil
}

func (p *Program) solveOptions(c *cli.Context) (alg solve.Algorithm, opts solve.Options, err error) {
	alg, err = p.algorithm(c)
	if err != nil {
		return alg, opts, err
	}
	if err := checkCounts(c, "iters", "evals", "workers", "moves-per-host"); err != nil {
		return alg, opts, err
	}
	opts = solve.Options{
		Began: p.began, Iterations: c.Int("iters"), Workers: c.Int("workers"), Seed: c.Int("seed"),
		Evaluations: c.Int("evals"), MovesPerHost: c.Int("moves-per-host"),
	}
	opts.Time, err = duration(c, "time")
	if err != nil {
		return alg, opts, err
	}
	opts.Settings, err = pairs(c, "set")
	if err != nil {
		return alg, opts, err
	}
	opts.Weights, err = weights(c)
	if err != nil {
		return alg, opts, err
	}
	if err := opts.Validate(alg); err != nil {
		return alg, opts, usageError{err}
	}
	return alg, opts, nil
}

// search is solve.Run, with a signal to end it and a progress line on a terminal.
func (p *Program) search(c *cli.Context, in *instance.Instance,
	alg solve.Algorithm, opts solve.Options) (*solve.Result, error) {
	if width, _, err := term.GetSize(int(p.stderr.Fd())); err == nil && !c.Bool("quiet") {
		line := report.NewProgressLine(p.stderr, width)
		defer line.Clear()
		opts.Progress = line.Update
	}
	return solve.Run(p.interruptible(c.Context), in, alg, opts)
}
