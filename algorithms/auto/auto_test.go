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
	t.Parallel()
	for seed := range 250 {
		p := testkit.Problem(t, seed, testkit.Shape{VMs: 3 + seed%3, Hosts: 2 + seed%2})
		fewestMoves := testkit.FewestMoves(p)
		want, _ := testkit.OptimumAmong(p.Instance, func(assignment []int32) bool {
			_, reachable := fewestMoves(assignment)
			return reachable
		})
		result := testkit.Solve(t, p.Instance, auto.Algorithm, solve.Options{Iterations: 20, Workers: 1})
		if got := testkit.Score(result.Evaluation); !testkit.SameScore(got, want) {
			t.Errorf("seed %d: score %v, want %v", seed, got, want)
		}
		if want.Unplaced == 0 && result.Withheld == nil && result.Status != solve.Optimal {
			t.Errorf("seed %d: status %s, want a proof", seed, result.Status)
		}
	}
}

// testkit.Solve fails on a broken rule, a wrong price or an unsafe plan, so these sizes check the
// solos and the team with every feature.
func TestRepeatsWithEveryFeatureAtEverySize(t *testing.T) {
	for _, size := range []struct{ vms, hosts, seeds, iterations int }{{40, 10, 12, 4}, {300, 60, 6, 4}, {2100, 400, 4, 4}} {
		for seed := range size.seeds {
			t.Run(fmt.Sprint(size.vms, " VMs, seed ", seed), func(t *testing.T) {
				t.Parallel()
				spec := testkit.Spec(seed, testkit.Shape{VMs: size.vms, Hosts: size.hosts})
				if spec.Failover = seed%4 == 1; seed%4 == 2 {
					spec.MaxMigrations = new(size.vms / 10)
				}
				in, err := spec.Build()
				if err != nil {
					t.Fatal(err)
				}
				options := solve.Options{Iterations: size.iterations, Workers: 1 + (seed+1)%3}
				first, second := testkit.Solve(t, in, auto.Algorithm, options), testkit.Solve(t, in, auto.Algorithm, options)
				if !cmp.Equal(first.Assignment, second.Assignment) {
					t.Errorf("two runs differ: totals %g and %g", first.Objective.Total, second.Objective.Total)
				}
			})
		}
	}
}
