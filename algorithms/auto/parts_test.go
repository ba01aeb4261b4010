package auto_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

func TestClustersReachTheOptimumOfTheWhole(t *testing.T) {
	t.Parallel()
	proved := 0
	for seed := range 120 {
		in := testkit.Clustered(t, seed, 2+seed%2, testkit.Shape{VMs: 4, Hosts: 4 + seed%2}, false)
		fewestMoves := testkit.FewestMoves(testkit.Priced(t, in))
		want, _ := testkit.OptimumAmong(in, func(assignment []int32) bool {
			_, reachable := fewestMoves(assignment)
			return reachable
		})
		r := testkit.Solve(t, in, auto.Algorithm, solve.Options{Iterations: 20, Workers: 1 + seed%3})
		if got := testkit.Score(r.Evaluation); !testkit.SameScore(got, want) {
			t.Errorf("seed %d: score %v, want %v", seed, got, want)
		}
		if r.Status == solve.Optimal {
			proved++
		}
	}
	if proved < 20 {
		t.Errorf("only %d were proved", proved)
	}
}

func TestClustersRepeatWithEveryFeature(t *testing.T) {
	for seed := range 12 {
		in, options := testkit.Clustered(t, seed, 4, testkit.Shape{VMs: 200, Hosts: 48}, seed%3 == 0),
			solve.Options{Iterations: 3, Workers: 1 + seed%5}
		if first, second := testkit.Solve(t, in, auto.Algorithm, options),
			testkit.Solve(t, in, auto.Algorithm, options); !cmp.Equal(first.Assignment, second.Assignment) {
			t.Errorf("seed %d: two runs differ: totals %g and %g", seed, first.Objective.Total, second.Objective.Total)
		}
	}
}

// One bound for all would be two hosts.
func TestEachClusterHasABoundOfItsOwn(t *testing.T) {
	r := solved(t, `{"hosts": [{"id": "a", "count": 9, "capacity": {"cpu": 100}, "labels": {"c": "a"}}, {"id": "b", "count": 9, "capacity": {"cpu": 10}, "labels": {"c": "b"}},
		          {"id": "idle", "capacity": {"cpu": 10}, "always_on": true}],
		"vms": [{"id": "x", "count": 30, "demand": {"cpu": 1}, "requires": {"c": ["a"]}}, {"id": "y", "count": 25, "demand": {"cpu": 2}, "requires": {"c": ["b"]}}],
		"objective": {"hosts": 1}}`)
	if r.Status != solve.Optimal || len(r.Hosts) != 7 {
		t.Errorf("status %s with %d hosts and the bound %g, want a proof for 7",
			r.Status, len(r.Hosts), r.Objective.LowerBound)
	}
}
