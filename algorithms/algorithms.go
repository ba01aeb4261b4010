// Package algorithms is the registry of placement algorithms.
//
// An algorithm that is listed here can be chosen by name in every command, and is held to the
// conformance tests of this package. See docs/extending.md.
package algorithms

import (
	"github.com/vmpack/vmpack/algorithms/aco"
	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/algorithms/bat"
	"github.com/vmpack/vmpack/algorithms/dceers"
	"github.com/vmpack/vmpack/algorithms/ga"
	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/algorithms/htes"
	"github.com/vmpack/vmpack/algorithms/nsga2"
	"github.com/vmpack/vmpack/algorithms/sa"
	"github.com/vmpack/vmpack/internal/suggest"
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
		nsga2.Algorithm,
	}
}

// Named returns the algorithm with the given name, among All and the caller's own.
func Named(name string, own ...solve.Algorithm) (solve.Algorithm, error) {
	return suggest.Find("algorithm", name, append(All(), own...), func(a solve.Algorithm) string { return a.Name })
}
