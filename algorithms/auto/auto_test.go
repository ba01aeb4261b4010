package auto_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

func TestEqualsBruteForceOnTinyInstances(t *testing.T) {
	for seed := range 250 {
		in := testkit.Instance(t, seed, testkit.Shape{VMs: 3 + seed%4, Hosts: 2 + seed%2})
		want, _ := testkit.Optimum(in)
		result := testkit.Solve(t, in, auto.Algorithm, solve.Options{Iterations: 20, Workers: 2})
		if got := testkit.Score(result.Evaluation); !testkit.SameScore(got, want) {
			t.Errorf("seed %d: score %v, want %v", seed, got, want)
		}
		if want.Unplaced == 0 && result.Status != solve.Optimal {
			t.Errorf("seed %d: status %s, want a proof", seed, result.Status)
		}
	}
}

// testkit.Solve fails on a broken rule or a wrong price, so these sizes check the solos and the team with every feature.
func TestRepeatsWithEveryFeatureAtEverySize(t *testing.T) {
	for _, size := range []struct{ vms, hosts, seeds, iterations int }{{40, 10, 12, 5}, {300, 60, 6, 6}, {2100, 400, 5, 6}} {
		for seed := range size.seeds {
			t.Run(fmt.Sprint(size.vms, " VMs, seed ", seed), func(t *testing.T) {
				t.Parallel()
				in := testkit.Instance(t, seed, testkit.Shape{VMs: size.vms, Hosts: size.hosts})
				options := solve.Options{Iterations: size.iterations, Workers: 1 + seed%3}
				first, second := testkit.Solve(t, in, auto.Algorithm, options), testkit.Solve(t, in, auto.Algorithm, options)
				if !cmp.Equal(first.Assignment, second.Assignment) {
					t.Errorf("two runs differ: totals %g and %g", first.Objective.Total, second.Objective.Total)
				}
			})
		}
	}
}
