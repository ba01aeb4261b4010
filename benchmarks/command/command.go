// Package command is the vmpack command, for a program that adds algorithms and policies of its own.
package command

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/vmpack/vmpack/benchmarks/sweep"
	"github.com/vmpack/vmpack/internal/cli"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// signalBase plus a signal's number is the exit status that shells give to a process it has ended.
const signalBase = 128

// Own is what every command knows by name, beside the built-in methods.
type Own struct {
	Algorithms []solve.Algorithm
	Policies   []simulate.Policy
}

// Main carries out the process's command line, and exits.
func Main(own Own) {
	if err := sweep.CheckOwn(own.Algorithms, own.Policies); err != nil {
		fmt.Fprintln(os.Stderr, "vmpack:", err)
		os.Exit(1)
	}
	program := cli.New(os.Stdin, os.Stdout, os.Stderr)
	program.Own, program.OwnPolicies = own.Algorithms, own.Policies
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		for received := range signals {
			if !program.Interrupt() {
				os.Exit(signalBase + int(received.(syscall.Signal)))
			}
		}
	}()
	os.Exit(program.Run(os.Args))
}
