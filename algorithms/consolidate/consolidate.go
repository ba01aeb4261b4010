// Package consolidate holds the policies that migrate VMs as their load changes over a timeline.
package consolidate

import (
	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/algorithms/internal/placers"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

const (
	none = -1

	beloglazov = "Beloglazov and Buyya, Concurrency and Computation: Practice and Experience 24 (13), 2012, as in CloudSim 4.0"
)

// Policies returns all policies, in the order in which users see them.
// Their parameter "alg" chooses among algs.
func Policies(algs []solve.Algorithm) []simulate.Policy {
	policies := []simulate.Policy{
		autoPolicy(algs),
		static(algs, "npa", "not power-aware: every host is on and at its peak, and nothing migrates", true),
		static(algs, "dvfs", "hosts draw what their load takes, empty ones are off, and nothing migrates", false),
	}
	for _, d := range detectors {
		for _, s := range selectors {
			policies = append(policies, classicPolicy(algs, d, s))
		}
	}
	return append(policies, ruvPolicy(algs), balancePolicy(algs))
}

func static(algs placers.List, name, summary string, alwaysPeak bool) simulate.Policy {
	return simulate.Policy{
		Name: name, Summary: summary, Citation: beloglazov,
		Parameters: algs.Parameters(greedy.FirstFit, placers.UsualOverhead),
		Prepare: func(values solve.Parameters, _ simulate.Model) simulate.Behavior {
			b := algs.Behavior(values, nil)
			b.AlwaysPeak = alwaysPeak
			return b
		},
	}
}
