// Package placer lets a policy's user choose the algorithm that places arriving VMs.
package placer

import (
	"slices"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/solve"
)

const name = "alg"

// Parameter declares the choice.
func Parameter(byDefault solve.Algorithm) solve.Parameter {
	var names []string
	for _, alg := range algorithms.All() {
		names = append(names, alg.Name)
	}
	return solve.Parameter{
		Name: name, Usage: "algorithm that places arriving VMs", Choices: names, Default: float64(slices.Index(names, byDefault.Name)),
	}
}

// Chosen returns the algorithm that the values name.
func Chosen(values solve.Parameters) solve.Algorithm {
	alg, _ := algorithms.Named(values.Choice(name)) // the parameter takes no other name
	return alg
}
