// Vmpack places virtual machines on hosts. Run "vmpack help" for its commands.
package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/vmpack/vmpack/internal/cli"
)

// signalBase plus a signal's number is the exit status that shells give to a process it has ended.
const signalBase = 128

func main() {
	program := cli.New(os.Stdin, os.Stdout, os.Stderr)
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
