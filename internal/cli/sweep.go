package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/vmpack/vmpack/benchmarks/sweep"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/prose"
)

func (p *Program) sweepCommand() *cli.Command {
	return &cli.Command{
		Name: "sweep", Usage: "run algorithms or policies × instances × seeds into a CSV file",
		ArgsUsage: "[FLAGS] -o RUNS.csv [INSTANCE|FOLDER]...",
		Description: `Each run adds a row to RUNS.csv. After an interruption, the same command does the rest.
A grid is NAME:PARAM=A/B/C:PARAM=FIRST..LAST, and stands for every combination.

Examples:
  vmpack sweep -algs ffd,bat,auto -seeds 3 -iters 50 -o runs.csv instances/*.json
  vmpack sweep -algs grd,htes:split=5/15/50 -gen htes:vms=100/500:seed=1..5 -o runs.csv
  vmpack sweep -policies thr-mmt,lr-mmt,auto -gen traces:seed=1..5 -o days.csv
  vmpack sweep -suite suite.json -shard 0/2 -o shards/0.csv
  vmpack sweep -suite suite.json -merge shards -o runs.csv`,
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "algs", Usage: "run the algorithms `A,B`; each may be a grid"},
			&cli.StringSliceFlag{Name: "policies", Usage: "simulate the policies `A,B` instead; each may be a grid"},
			&cli.GenericFlag{Name: "exec", Value: new(texts), Usage: "also run a program: `NAME=COMMAND`; may be repeated"},
			switchFlag("allow-exec", "start the programs that the suite file names"), execTimeoutFlag(),
			modelFlag(), termsFlag("let each run search for the front of the terms `A,B[,C]`"),
			&cli.StringSliceFlag{Name: "gen",
				Usage: "generate the instances of `FAMILY`, a grid that also takes vms and seed"},
			&cli.StringFlag{Name: "suite", Usage: "read the sweep from `FILE`; flags replace its settings"},
			countFlag("seeds", "1", "run the seeds 1 to `N`"),
			&cli.StringFlag{Name: "time", Usage: "end each run within `DURATION`, such as 10s"},
			countFlag("iters", "no limit", "end each run after `N` iterations; rows then repeat exactly"),
			evalsFlag(),
			countFlag("workers", "1", "give each run `N` cores"),
			countFlag("jobs", "cores ÷ workers", "do `N` runs at once"),
			weightFlag(), freshFlag(),
			&cli.StringFlag{Name: "shard", Usage: "do only the part `I/N` of the runs, counted from 0"},
			&cli.StringFlag{Name: "merge", Usage: "run nothing, but take the rows from the shards' files in `FOLDER`"},
			&cli.StringFlag{Name: "o", Usage: "add the rows to `FILE`; .gz and .zst compress"},
			&cli.StringFlag{Name: "traces", Usage: "add each run's improvements, or a simulation's course, to `FILE`"},
			&cli.StringFlag{Name: "results", Usage: "keep each run's full result in `FOLDER`"},
			switchFlag("quiet", "print no progress and no summary"),
		},
		Action: p.sweep,
	}
}

func (p *Program) sweep(c *cli.Context) error {
	opts, err := sweepOptions(c)
	if err != nil {
		return err
	}
	plan, err := p.sweepPlan(c)
	if err != nil {
		return err
	}
	store, err := plan.Open(sweep.Files{Runs: c.String("o"), Traces: c.String("traces"), Results: c.String("results")})
	if err != nil {
		return err
	}
	before := store.Tally(opts.Shard)
	if c.IsSet("merge") {
		err = store.Merge(c.String("merge"))
	} else {
		err = p.runSweep(c, store, opts, before.Planned-before.Done)
	}
	if now := store.Tally(opts.Shard); !c.Bool("quiet") {
		fmt.Fprintf(p.stderr, "%d of %d runs done: %d new, %d failed\n",
			now.Done, now.Planned, now.Done-before.Done, now.Failed)
		if now.Failed > 0 {
			fmt.Fprintf(p.stderr, "The column error has the causes, such as that of %s\n", prose.Harmless(now.FirstFailure))
		}
	}
	return errors.Join(err, store.Close())
}

func sweepOptions(c *cli.Context) (opts sweep.Options, err error) {
	if name := c.String("o"); name == "" || slices.Contains([]string{name, c.String("traces")}, standardStream) {
		return opts, usagef("sweep needs a file to add to, as in -o runs.csv")
	}
	if slices.Contains(c.Args().Slice(), standardStream) {
		return opts, usagef("sweep cannot resume from standard input; save the instance in a file")
	}
	if err := checkCounts(c, "seeds", "iters", "evals", "workers", "jobs"); err != nil {
		return opts, err
	}
	opts.Jobs = c.Int("jobs")
	if !c.IsSet("shard") {
		return opts, nil
	}
	if c.IsSet("merge") {
		return opts, usagef("-merge takes all shards; leave out -shard")
	}
	opts.Shard, err = sweep.ParseShard(c.String("shard"))
	if err != nil {
		return opts, usageError{err}
	}
	return opts, nil
}

func (p *Program) sweepPlan(c *cli.Context) (*sweep.Plan, error) {
	var suite sweep.Suite
	var err error
	if c.IsSet("suite") {
		suite, err = read(p, c.String("suite"), sweep.ReadSuite)
		if err != nil {
			return nil, err
		}
	}
	suite.Own, suite.OwnPolicies = p.Own, p.OwnPolicies
	if err := cmp.Or(amendSuite(c, &suite), addPrograms(c, &suite)); err != nil {
		return nil, err
	}
	plan, err := sweep.NewPlan(suite, version())
	if _, unreadable := errors.AsType[*fs.PathError](err); err != nil && !unreadable && !c.IsSet("suite") {
		err = usageError{err}
	}
	return plan, err
}

// amendSuite replaces what the command line states.
func amendSuite(c *cli.Context, suite *sweep.Suite) error {
	limit, err := duration(c, "time")
	if err != nil {
		return err
	}
	stated, err := weights(c)
	if err != nil {
		return err
	}
	all := map[instance.Term]float64{}
	maps.Copy(all, suite.Weights)
	maps.Copy(all, stated)
	suite.Weights = all
	suite.Time = cmp.Or(limit, suite.Time)
	suite.Seeds = cmp.Or(c.Int("seeds"), suite.Seeds)
	suite.Iterations = cmp.Or(c.Int("iters"), suite.Iterations)
	suite.Evaluations = cmp.Or(c.Int("evals"), suite.Evaluations)
	suite.Workers = cmp.Or(c.Int("workers"), suite.Workers)
	if c.IsSet("fresh") {
		suite.Fresh = c.Bool("fresh")
	}
	if c.IsSet("algs") || c.IsSet("policies") {
		suite.Algorithms, suite.Policies = c.StringSlice("algs"), c.StringSlice("policies")
	}
	if c.IsSet("model") {
		suite.Model = c.String("model")
	}
	if c.IsSet("gen") || c.Args().Present() {
		suite.Families, suite.Instances = c.StringSlice("gen"), c.Args().Slice()
	}
	if c.IsSet("terms") {
		suite.Terms, err = terms(c)
	}
	return err
}

// runSweep is Store.Run, with a signal to end it and a progress bar on a terminal.
func (p *Program) runSweep(c *cli.Context, store *sweep.Store, opts sweep.Options, due int) error {
	if due > 0 && term.IsTerminal(int(p.stderr.Fd())) && !c.Bool("quiet") {
		bar := progressbar.NewOptions(due,
			progressbar.OptionSetWriter(p.stderr), progressbar.OptionShowCount(), progressbar.OptionSetWidth(30),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetRenderBlankState(true))
		defer bar.Clear() //nolint:errcheck // a bar that cannot be drawn is no reason to stop
		opts.Finished = func() { _ = bar.Add(1) }
	}
	err := store.Run(p.interruptible(c.Context), opts)
	if errors.Is(err, context.Canceled) {
		err = errInterrupted
	}
	if err != nil {
		return fmt.Errorf("%w; the same command does the remaining runs", err)
	}
	return nil
}
