// Package consolidate holds the policies that migrate VMs as their load changes over a timeline.
package consolidate

import (
	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/algorithms/internal/common"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

const (
	none = -1

	beloglazov = "Beloglazov and Buyya, Concurrency and Computation: Practice and Experience 24 (13), 2012, as in CloudSim 4.0"
)

// Policies returns all policies, in the order in which users see them.
func Policies() []simulate.Policy {
	policies := []simulate.Policy{
		autoPolicy(),
		static("npa", "not power-aware: every host is on and at its peak, and nothing migrates", true),
		static("dvfs", "hosts draw what their load takes, empty ones are off, and nothing migrates", false),
	}
	for _, d := range detectors {
		for _, s := range selectors {
			policies = append(policies, classicPolicy(d, s))
		}
	}
	return append(policies, ruvPolicy(), balancePolicy())
}

func static(name, summary string, alwaysPeak bool) simulate.Policy {
	return simulate.Policy{
		Name: name, Summary: summary, Citation: beloglazov, Parameters: commonParameters(greedy.FirstFit, common.UsualOverhead),
		Prepare: func(values solve.Parameters, _ simulate.Model) simulate.Behavior {
			b := behavior(values, nil)
			b.AlwaysPeak = alwaysPeak
			return b
		},
	}
}

func commonParameters(alg solve.Algorithm, overhead float64, own ...solve.Parameter) []solve.Parameter {
	return append(own, common.Parameters(alg, overhead)...)
}

func behavior(values solve.Parameters, consolidate func(*simulate.View)) simulate.Behavior {
	b := common.Behavior(values)
	b.Consolidate = consolidate
	return b
}
