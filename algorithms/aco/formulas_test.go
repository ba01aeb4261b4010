package aco

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

func TestWorkedExample(t *testing.T) {
	p := testkit.Priced(t, testkit.Parse(t, `{
		"power_curves": {"linear": {"idle": 100, "max": 200}},
		"hosts": [{"id": "h", "count": 2, "capacity": {"cpu": 10, "mem": 10}, "power": "linear"}],
		"vms": [
			{"id": "first", "demand": {"cpu": 6, "mem": 2}},
			{"id": "alike", "demand": {"cpu": 3, "mem": 1}},
			{"id": "complement", "demand": {"cpu": 2, "mem": 6}}]}`))
	const first, alike, complement = 0, 1, 2
	expect := func(what string, got, want any) {
		t.Helper()
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(mark{}), cmpopts.EquateApprox(1e-9, 0)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", what, diff)
		}
	}

	// Beside the first VM, the one alike makes utilizations of 0.9 and 0.3, and its complement 0.8 and 0.8.
	s := p.Start()
	s.Move(first, 0)
	a := newAnt(&solve.Job{Problem: p, Parameters: solve.Parameters{"alpha": 0.45, "q0": 1.0, "candidates": 3}}, s, nil)
	expect("η of the one alike", a.desirability(alike, 0), 1/(epsilon+190.0/200)+1/(epsilon+(0.6+epsilon)/1.2))
	expect("η of the complement", a.desirability(complement, 0), 1/(epsilon+180.0/200)+1/(epsilon+epsilon/1.6))

	// That leaves the second host at 0.3 and 0.1.
	s.Move(complement, 0)
	s.Move(alike, 1)
	built, sum := measure(s), 180.0/200+130.0/200+epsilon/1.6+(0.2+epsilon)/0.4
	expect("watts", built.watts, 310.0)
	expect("P + W", built.badness(), sum)

	trails := newTrails(p, built)
	initial := 1 / (3 * sum)
	expect("τ₀", trails.initial, initial)
	trails.deposit(built, 10, 0.35)
	level := 0.65*initial + 0.35*10/sum
	expect("after the global update", trails.marks, [][]mark{{{first, level}, {complement, level}}, {{alike, level}}})
	trails.evaporate(&tour{hosts: []int32{0, 0, 1}}, 0.35)
	expect("after a local update", trails.marks,
		[][]mark{{{first, 0.65*level + 0.35*initial}, {complement, level}}, {{alike, level}}})
}

func TestFrontKeepsWhatIsNotDominated(t *testing.T) {
	var f front
	frugal, tidy := &tour{watts: 1, wastage: 5}, &tour{watts: 4, wastage: 1}
	for _, next := range []*tour{{unplaced: 1}, {watts: 2, wastage: 5},
		tidy, frugal, {watts: 4, wastage: 1}, {unplaced: 1}} {
		f.add(next)
	}
	if len(f) != 2 || f[0] != tidy || f[1] != frugal {
		t.Errorf("the front is %v, want %v and %v", f, tidy, frugal)
	}
}
