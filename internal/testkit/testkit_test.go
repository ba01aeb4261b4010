package testkit_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve/placement"
)

func TestOptimumPlacesTheMostVMsAndThenSpendsTheLeast(t *testing.T) {
	in := testkit.Parse(t, `{
		"hosts": [{"id": "dear", "capacity": {"cpu": 4}, "cost": 9}, {"id": "cheap", "capacity": {"cpu": 4}, "cost": 2}],
		"vms": [{"id": "huge", "demand": {"cpu": 5}}, {"id": "v", "count": 2, "demand": {"cpu": 2}}]}`)
	score, assignment := testkit.Optimum(in)
	if diff := cmp.Diff([]int32{instance.None, 1, 1}, assignment); diff != "" ||
		score != (placement.Score{Unplaced: 1, Total: 2}) {
		t.Errorf("score %v, assignment (-want +got):\n%s", score, diff)
	}
}

func TestRandomInstancesWeighEveryTermUnlessPlain(t *testing.T) {
	var weighed, plain instance.Terms
	for seed := range 50 {
		full := testkit.Problem(t, seed, testkit.Shape{VMs: 10, Hosts: 5})
		packing := testkit.Problem(t, seed, testkit.Shape{VMs: 10, Hosts: 5, Without: testkit.Everything})
		for term := range instance.TermCount {
			weighed[term] += full.Weights[term]
			plain[term] += packing.Weights[term]
		}
	}
	for term := range instance.TermCount {
		if weighed[term] == 0 || (plain[term] > 0) != (term == instance.Hosts) {
			t.Errorf("%v has weight %g in all, and %g in plain instances", term, weighed[term], plain[term])
		}
	}
}
