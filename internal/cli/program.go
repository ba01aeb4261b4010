// Package cli is the command line: one file for each command, which turns flags into a library
// call and its outcome into output and an exit status.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// Exit statuses.
const (
	exitDone    = 0
	exitFailed  = 1 // bad input, an I/O failure or a failed check
	exitUsage   = 2
	exitPartial = 3 // a result was written, but VMs are unplaced
)

// Program is one run of the command.
type Program struct {
	// Own and OwnPolicies are known by name beside the built-in ones.
	Own         []solve.Algorithm
	OwnPolicies []simulate.Policy

	stdin, stdout, stderr *os.File
	began                 time.Time
	interrupts
}

// New returns a program on the given standard streams, and starts the clock that -time limits.
func New(stdin, stdout, stderr *os.File) *Program {
	return &Program{stdin: stdin, stdout: stdout, stderr: stderr, began: time.Now()}
}

func (p *Program) commands() []*cli.Command {
	return []*cli.Command{
		p.solveCommand(), p.frontCommand(), p.checkCommand(), p.simulateCommand(), p.predictCommand(), p.reportCommand(),
		p.importCommand(), p.genCommand(), p.exportCommand(),
		p.sweepCommand(), p.compareCommand(), p.iraceCommand(),
		p.algsCommand(), p.policiesCommand(), p.completionCommand(),
	}
}

// Run carries out a command line, which starts with the program's name, and returns the exit status.
func (p *Program) Run(args []string) int {
	defer p.abandonOutput()
	app := p.app()
	hint := "vmpack help"
	if len(args) > 1 {
		if command := app.Command(args[1]); command != nil {
			args = append(args[:2:2], flagsFirst(command.Flags, args[2:])...)
			hint += strings.TrimSuffix(" "+command.Name, " help")
		}
	}
	err := app.Run(args)
	if err == nil {
		return exitDone
	}
	if status, ok := errors.AsType[statusError](err); ok {
		return int(status)
	}
	fmt.Fprintln(p.stderr, "vmpack:", prose.Harmless(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(p.stderr, "Run %q for usage.\n", hint)
		return exitUsage
	}
	return exitFailed
}

func (p *Program) app() *cli.App {
	app := &cli.App{
		Name: "vmpack", Usage: "place virtual machines on hosts", Version: version(),
		Description: overview, CustomAppHelpTemplate: appHelp,
		Commands: append(p.commands(), helpCommand()), HideHelpCommand: true,
		Flags:  []cli.Flag{cli.HelpFlag},
		Writer: p.stdout, ErrWriter: p.stderr,
		Action:         noCommand,
		OnUsageError:   flagError,
		ExitErrHandler: func(*cli.Context, error) {}, // Run sets the status
	}
	for _, command := range app.Commands {
		command.OnUsageError, command.CustomHelpTemplate, command.HideHelpCommand = flagError, commandHelp, true
	}
	return app
}

// release is set by scripts/release.sh.
var release string

// version is the release, or else what the go command stamps into the binary: a tag, or a pseudo-version of the commit.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// statusError ends a command that has said all there is to say.
type statusError int

func (s statusError) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

var errInterrupted = errors.New("interrupted")

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
