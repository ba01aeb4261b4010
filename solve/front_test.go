package solve_test

import (
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

func TestAFrontSeesOffersWithAndWithoutRestarts(t *testing.T) {
	both := solve.Algorithm{Name: "both", Solve: func(job *solve.Job) {
		job.Offer(job.Problem.Start())
		job.OfferWithRestarts(job.Problem.Start(), nil)
	}}
	seen := 0
	front := &solve.Front{Terms: []instance.Term{instance.Hosts, instance.Wastage}, Offer: func([]int32) { seen++ }}
	testkit.Solve(t, testkit.Instance(t, 1, testkit.Shape{VMs: 3, Hosts: 2}), both, solve.Options{Front: front})
	if seen != 2 {
		t.Errorf("it saw %d of 2 offers", seen)
	}
}
