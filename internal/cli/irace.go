package cli

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/benchmarks/irace"
	"github.com/vmpack/vmpack/internal/param"
	"github.com/vmpack/vmpack/solve"
)

const defaultTuningRuns = 1000

func (p *Program) iraceCommand() *cli.Command {
	return &cli.Command{
		Name: "irace", Usage: "write the files with which irace tunes an algorithm",
		ArgsUsage: "[FLAGS] -o FOLDER INSTANCE...",
		Description: `Run irace in the folder afterwards.

Examples:
  vmpack irace -alg sa -evals 100000 -o tuning training/*.json
  vmpack irace -exec 'python3 mine.py' -time 1s -o tuning training/*.json`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "alg", Usage: "tune the algorithm `NAME`"},
			execFlag("algorithm"), execTimeoutFlag(),
			&cli.StringFlag{Name: "time", Usage: "end each run within `DURATION`"},
			countFlag("iters", "no limit", "end each run after `N` iterations"),
			evalsFlag(), setFlag(), weightFlag(), freshFlag(),
			countFlag("runs", strconv.Itoa(defaultTuningRuns), "let irace do `N` runs"),
			&cli.StringFlag{Name: "o", Usage: "write into the new `FOLDER`"},
			switchFlag("cost", "solve one instance instead and print its cost, as the runner does"),
			seedFlag(),
		},
		Action: p.irace,
	}
}

func (p *Program) irace(c *cli.Context) error {
	if err := cmp.Or(arguments(c, "instance files", math.MaxInt), checkCounts(c, "runs")); err != nil {
		return err
	}
	if !c.IsSet("alg") && !c.IsSet("exec") {
		return usagef("irace needs -alg or -exec")
	}
	alg, opts, err := p.solveOptions(c)
	if err != nil {
		return err
	}
	if c.Bool("cost") {
		return p.printCost(c, alg, opts)
	}
	tuned := slices.DeleteFunc(slices.Clone(alg.Parameters), func(parameter solve.Parameter) bool {
		return opts.Settings[parameter.Name] != "" || parameter.Name == param.Any.Name
	})
	switch {
	case c.String("o") == "":
		return usagef("irace needs a folder to write into, as in -o tuning")
	case len(tuned) == 0 && !c.IsSet("exec"):
		return usagef("%s has no parameter left to tune", alg.Name)
	}
	setup, err := tuningSetup(c)
	if err != nil {
		return err
	}
	setup.Parameters = tuned
	if err := emptyFolder(c.String("o")); err != nil {
		return err
	}
	for name, text := range setup.Files() {
		mode := os.FileMode(0o666)
		if name == irace.Runner {
			mode = 0o777
		}
		if err := os.WriteFile(filepath.Join(c.String("o"), name), []byte(text), mode); err != nil {
			return err
		}
	}
	return nil
}

// tuningSetup has the runner repeat this command line with -cost.
func tuningSetup(c *cli.Context) (setup irace.Setup, err error) {
	self, selfErr := os.Executable()
	dir, dirErr := os.Getwd()
	setup = irace.Setup{Command: []string{self, "irace", "-cost"}, Dir: dir, Runs: cmp.Or(c.Int("runs"), defaultTuningRuns)}
	for _, flag := range []string{"alg", "exec", "exec-timeout", "time", "iters", "evals", "fresh"} {
		if c.IsSet(flag) {
			setup.Command = append(setup.Command, "-"+flag+"="+c.String(flag))
		}
	}
	for _, flag := range []string{"set", "weight"} {
		for _, pair := range c.StringSlice(flag) {
			setup.Command = append(setup.Command, "-"+flag+"="+pair)
		}
	}
	for _, name := range c.Args().Slice() {
		info, err := os.Stat(name)
		if err != nil {
			return setup, err
		}
		if !info.Mode().IsRegular() {
			return setup, usagef("%s is no instance file", name)
		}
		setup.Instances = append(setup.Instances, name)
	}
	return setup, cmp.Or(selfErr, dirErr)
}

func (p *Program) printCost(c *cli.Context, alg solve.Algorithm, opts solve.Options) error {
	if err := arguments(c, "", 1); err != nil {
		return err
	}
	in, err := p.instance(c)
	if err != nil {
		return err
	}
	opts.Workers = 1 // irace runs several at once
	result, err := solve.Run(p.interruptible(c.Context), in, alg, opts)
	if err != nil {
		return err
	}
	if result.Interrupted {
		return errInterrupted
	}
	_, err = fmt.Fprintln(p.stdout, strconv.FormatFloat(irace.Cost(result), 'f', -1, 64))
	return err
}
