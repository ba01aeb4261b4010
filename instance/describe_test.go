package instance_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

// A field that Spec forgets changes the faults or the terms of some assignment.
func TestSpecDescribesTheSameProblem(t *testing.T) {
	for seed := range 300 {
		in := testkit.Instance(t, seed, testkit.Shape{VMs: 1 + seed%12, Hosts: 1 + seed%7})
		var text bytes.Buffer
		testkit.Check(t, in.Spec().WriteJSON(&text))
		again, err := instance.Read(&text, in.Name)
		testkit.Check(t, err)
		random, assignment := rand.New(rand.NewPCG(uint64(seed), 0)), make([]int32, len(in.VMs))
		for range 20 {
			for v := range assignment {
				assignment[v] = int32(random.IntN(len(in.Hosts)+1)) - 1
			}
			want, err := solve.Check(in, assignment, nil)
			testkit.Check(t, err)
			got, err := solve.Check(again, assignment, nil)
			testkit.Check(t, err)
			if got.Faults.Count != want.Faults.Count {
				t.Fatalf("seed %d: faults %v, want %v", seed, got.Faults, want.Faults)
			}
			testkit.Near(t, "total", got.Objective.Total, want.Objective.Total)
			for term := range instance.TermCount {
				testkit.Near(t, term.String(), got.Objective.Terms[term], want.Objective.Terms[term])
			}
		}
	}
}
