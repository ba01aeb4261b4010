// Vmpack places virtual machines on hosts. Run "vmpack help" for its commands.
package main

import "github.com/vmpack/vmpack/benchmarks/command"

func main() { command.Main(command.Own{}) }
