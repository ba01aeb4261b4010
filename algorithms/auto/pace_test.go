package auto

import (
	"testing"

	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

func TestARoutineThatBooksNoWorkStillEndsItsTurns(t *testing.T) {
	turns, returned := 0, false
	idler := solve.Algorithm{Name: "idler", Solve: func(job *solve.Job) {
		p := &worker{search: newSearch(job, nil)}
		r := newRoutine(p, func() {
			for going := true; going; {
				going = p.proceed(0)
			}
			returned = true
		})
		defer r.stop()
		for ; job.Next(); turns++ {
			r.turn()
		}
	}}
	testkit.Solve(t, testkit.Instance(t, 1, testkit.Shape{VMs: 3, Hosts: 2}), idler, solve.Options{Iterations: 2})
	if turns != 2 || !returned {
		t.Errorf("%d turns, returned: %t; want two turns and a return", turns, returned)
	}
}
