package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/algorithms/external"
	"github.com/vmpack/vmpack/benchmarks/sweep"
	"github.com/vmpack/vmpack/solve"
)

// execName stands in a result for the program of -exec.
const execName = "exec"

func execFlag(what string) cli.Flag {
	return &cli.StringFlag{Name: "exec", Usage: "start `COMMAND` as the " + what + "; see docs/exec.md"}
}

func execTimeoutFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "exec-timeout", DefaultText: "1m",
		Usage: "without -time, fail a program that makes no progress for `DURATION`",
	}
}

func evalsFlag() cli.Flag {
	return countFlag("evals", "no limit", "end a search after `N` evaluations, on one core; it then repeats exactly")
}

// texts is the value of a flag that may be repeated. A cli.StringSliceFlag would cut them at commas.
type texts []string

func (t *texts) String() string { return strings.Join(*t, " ") }

func (t *texts) Set(text string) error {
	*t = append(*t, text)
	return nil
}

// program returns the command of -exec, which takes the place of the flag that names a method.
func (p *Program) program(c *cli.Context, instead string) (command external.Command, err error) {
	if c.IsSet(instead) {
		return command, usagef("-exec takes the place of -%s; give one of them", instead)
	}
	command.Line = c.String("exec")
	if !c.Bool("quiet") && !c.Bool("cost") { // irace reads both streams
		command.Stderr = p.stderr
	}
	if err := command.Validate(); err != nil {
		return command, usagef("-exec: %w", err)
	}
	command.Timeout, err = duration(c, "exec-timeout")
	return command, err
}

// algorithm returns that of -exec or -alg.
func (p *Program) algorithm(c *cli.Context) (solve.Algorithm, error) {
	if !c.IsSet("exec") {
		return p.namedAlgorithm(c.String("alg"))
	}
	command, err := p.program(c, "alg")
	return external.Algorithm(execName, command), err
}

// addPrograms gives a suite those that the command line names or allows.
func addPrograms(c *cli.Context, suite *sweep.Suite) error {
	timeout, err := duration(c, "exec-timeout")
	if err != nil {
		return err
	}
	suite.Exec = map[string]external.Command{}
	for _, text := range *c.Generic("exec").(*texts) {
		name, line, ok := strings.Cut(text, "=")
		if _, repeated := suite.Exec[name]; !ok || repeated {
			return usagef("-exec takes NAME=COMMAND with a new name each time, not %q", text)
		}
		suite.Exec[name] = external.Command{Line: line}
	}
	if c.Bool("allow-exec") || c.IsSet("merge") { // which starts nothing
		suite.AllowExec()
	}
	for _, name := range slices.Sorted(maps.Keys(suite.Exec)) {
		command := suite.Exec[name]
		if err := command.Validate(); err != nil && !c.IsSet("merge") {
			return usagef("program %s: %w", name, err)
		}
		command.Timeout = timeout
		suite.Exec[name] = command
	}
	return nil
}
