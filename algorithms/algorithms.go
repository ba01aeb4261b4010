// Package algorithms is the registry of placement algorithms.
//
// An algorithm that is listed here can be chosen by name in every command, and is held to the
// conformance tests of this package. See docs/extending.md.
package algorithms

import (
	"fmt"
	"strings"

	"github.com/vmpack/vmpack/algorithms/aco"
	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/algorithms/bat"
	"github.com/vmpack/vmpack/algorithms/dceers"
	"github.com/vmpack/vmpack/algorithms/ga"
	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/algorithms/htes"
	"github.com/vmpack/vmpack/algorithms/sa"
	"github.com/vmpack/vmpack/solve"
)

// Default is the name of the algorithm to use when the user names none.
const Default = "auto"

// All returns every algorithm, in the order in which users see them.
func All() []solve.Algorithm {
	return []solve.Algorithm{
		auto.Algorithm,
		bat.Algorithm,
		greedy.FirstFit,
		greedy.FirstFitDecreasing,
		greedy.BestFitDecreasing,
		greedy.DotProduct,
		greedy.MBFD,
		greedy.Random,
		greedy.ECRWM,
		greedy.RUV,
		greedy.FCFS,
		greedy.MostMemory,
		greedy.GRD,
		htes.Algorithm,
		aco.Algorithm,
		dceers.Algorithm,
		ga.Algorithm,
		sa.Algorithm,
	}
}

// Named returns the algorithm with the given name, or an error that lists the names.
func Named(name string) (solve.Algorithm, error) {
	var names []string
	for _, algorithm := range All() {
		if algorithm.Name == name {
			return algorithm, nil
		}
		names = append(names, algorithm.Name)
	}
	return solve.Algorithm{}, fmt.Errorf("unknown algorithm %q; the algorithms are %s", name, strings.Join(names, ", "))
}
