// Package placers gives every policy its two parameters for placing and migrating VMs.
package placers

import (
	"slices"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// UsualOverhead is the share of its CPU that a migration costs a VM in CloudSim.
const UsualOverhead = 0.1

// List holds the algorithms from which a user may choose the one that places arriving VMs.
type List []solve.Algorithm

// Parameters returns a policy's own parameters, followed by the two with the given defaults.
func (l List) Parameters(placer solve.Algorithm, overhead float64, own ...solve.Parameter) []solve.Parameter {
	names := lists.Map(l, func(alg solve.Algorithm) string { return alg.Name })
	usual := float64(slices.Index(names, placer.Name))
	return slices.Concat(own, []solve.Parameter{
		{Name: "alg", Usage: "algorithm that places arriving VMs", Choices: names, Default: usual},
		{Name: "overhead", Usage: "share of its CPU that a VM loses while it migrates", Default: overhead, Max: 0.9},
	})
}

// Behavior returns the part of a policy's behavior that the two decide, with a Consolidate that may be nil.
func (l List) Behavior(values solve.Parameters, consolidate func(*simulate.View)) simulate.Behavior {
	chosen := slices.IndexFunc(l, func(alg solve.Algorithm) bool { return alg.Name == values.Choice("alg") })
	return simulate.Behavior{Placer: l[chosen], Overhead: values.Float("overhead"), Consolidate: consolidate}
}
