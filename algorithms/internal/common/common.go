// Package common holds the parameters that every policy has.
package common

import (
	"slices"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// UsualOverhead is the share of its CPU that a migration costs a VM in CloudSim.
const UsualOverhead = 0.1

// Parameters declares them, with the given defaults.
func Parameters(placer solve.Algorithm, overhead float64) []solve.Parameter {
	var names []string
	for _, alg := range algorithms.All() {
		names = append(names, alg.Name)
	}
	return []solve.Parameter{
		{Name: "alg", Usage: "algorithm that places arriving VMs", Choices: names, Default: float64(slices.Index(names, placer.Name))},
		{Name: "overhead", Usage: "share of its CPU that a VM loses while it migrates", Default: overhead, Max: 0.9},
	}
}

// Behavior returns the part of a policy's behavior that they decide.
func Behavior(values solve.Parameters) simulate.Behavior {
	placer, _ := algorithms.Named(values.Choice("alg")) // the parameter takes no other name
	return simulate.Behavior{Placer: placer, Overhead: values.Float("overhead")}
}
