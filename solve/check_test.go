package solve_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/check"
)

func TestCheckFindsFaults(t *testing.T) {
	const a, b, c, drained, cordoned = 0, 1, 2, 3, 4
	const hosts = `"hosts": [
		{"id": "a", "capacity": {"cpu": 10}, "labels": {"rack": "1"}},
		{"id": "b", "capacity": {"cpu": 10}, "labels": {"rack": "1"}},
		{"id": "c", "capacity": {"cpu": 4}, "overcommit": {"cpu": 4}},
		{"id": "drained", "capacity": {"cpu": 10}, "state": "drain"},
		{"id": "cordoned", "capacity": {"cpu": 10}, "state": "cordon"}]`
	const (
		two        = `"vms": [{"id": "v", "count": 2, "demand": {"cpu": 1}}]`
		twoOnA     = `"vms": [{"id": "v", "count": 2, "demand": {"cpu": 6}, "host": "a"}]`
		oldAndNew  = `"vms": [{"id": "v-1", "demand": {"cpu": 6}, "host": "a"}, {"id": "v-2", "demand": {"cpu": 6}}]`
		smallOnAB  = `"vms": [{"id": "v-1", "demand": {"cpu": 1}, "host": "a"}, {"id": "v-2", "demand": {"cpu": 1}, "host": "b"}]`
		apart      = `, "rules": [{"kind": "apart", "vms": ["v-1", "v-2"]}]`
		apartRacks = `, "rules": [{"kind": "apart", "vms": ["v-1", "v-2"], "by": "rack"}]`
		together   = `, "rules": [{"kind": "together", "vms": ["v-1", "v-2"]}]`
	)
	one := func(fields string) string { return `"vms": [{"id": "v", "demand": {"cpu": 8}` + fields + `}]` }
	for _, test := range []struct {
		name, rest string
		assignment []int32
		want       string
	}{
		{"exactly full", `"vms": [{"id": "v", "count": 100, "demand": {"cpu": 0.1}}]`, make([]int32, 100), ""},
		{"overloaded", twoOnA, []int32{a, a}, `host "a" is over its limit: it holds 12 cpu`},
		{"past overflow", `"vms": [{"id": "v", "count": 128, "demand": {"cpu": 1e25}}]`, make([]int32, 128), "129 faults"},
		{"above the plain capacity", one(""), []int32{c}, "too small in cpu"},
		{"drain", one(`, "host": "drained"`), []int32{drained}, `host "drained" is draining, but holds 1 of the VMs`},
		{"cordon", one(""), []int32{cordoned}, "which is cordoned"},
		{"at home on a cordon", one(`, "host": "cordoned"`), []int32{cordoned}, ""},
		{"pin", one(`, "host": "a", "pinned": true`), []int32{b}, "pinned"},
		{"requires", one(`, "requires": {"host": ["a"]}`), []int32{b}, "requires.host"},
		{"avoids", one(`, "avoids": {"rack": ["1"]}`), []int32{b}, "avoids.rack"},
		{"apart", two + apart, []int32{a, a}, `2 of its VMs, such as "v-1", run on host "a", where 1 may`},
		{"apart by label", two + apartRacks, []int32{a, b}, `run on rack "1"`},
		{"apart without the label", two + apartRacks, []int32{a, c}, `has no label "rack"`},
		{"together", two + together, []int32{a, b}, `VM "v-1" is on host "a", but VM "v-2" on "b"`},
		{"stranded VMs keep room from arrivals", oldAndNew, []int32{none, a}, "unplaced VMs that still run on it"},
		{"but not from VMs that stay", twoOnA, []int32{none, a}, ""},
		{"stranded VMs keep arrivals apart", smallOnAB + apart, []int32{none, a}, "rules[0] (apart)"},
		{"but not VMs that stay", smallOnAB + apartRacks, []int32{none, b}, ""},
		{"stranded VMs tie nothing together", smallOnAB + together, []int32{none, c}, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			in := testkit.Parse(t, "{"+hosts+","+test.rest+"}")
			wantError(t, verdictOf(t, in, test.assignment...).Faults.Err(), test.want)
		})
	}
}

func TestCheckRefusesAForeignAssignment(t *testing.T) {
	for want, assignment := range map[string][]int32{"has 1 VMs": {0}, "index 2": {0, 2}, "index -2": {-2, 0}} {
		_, err := solve.Check(twoVMs(t), assignment, nil)
		wantError(t, err, want)
	}
}

// priced has every term. Under pricedAssignment, "a" is at 50 % cpu and 25 % mem, "b" at 100 % of both, and "c" idle.
const priced = `{
	"name": "priced",
	"power_curves": {"line": {"idle": 100, "max": 200}},
	"hosts": [
		{"id": "a", "capacity": {"cpu": 8, "mem": 16}, "power": "line", "cost": 1, "labels": {"site": "east"}},
		{"id": "b", "capacity": {"cpu": 8, "mem": 16}, "power": "line", "cost": 2, "labels": {"site": "west"}},
		{"id": "c", "capacity": {"cpu": 16}, "power": "line", "cost": 4, "always_on": true},
		{"id": "d", "capacity": {"cpu": 8}, "power": "line", "cost": 8, "state": "drain"}],
	"vms": [
		{"id": "x", "demand": {"cpu": 4, "mem": 4}, "host": "b", "ip": "10.2.0.1"},
		{"id": "y", "demand": {"cpu": 8, "mem": 16}, "host": "b", "ip": "10.2.0.2"},
		{"id": "z", "demand": {"cpu": 20}}],
	"sites": [{"id": "east", "networks": ["10.1.0.0/16"]}, {"id": "west", "networks": ["10.2.0.0/16"]}],
	"graph": {"switches": ["s"], "links": [{"a": "a", "b": "s"}, {"a": "b", "b": "s"}, {"a": "c", "b": "s"}, {"a": "d", "b": "s"}]},
	"traffic": [{"a": "x", "b": "y", "rate": 3}, {"a": "x", "b": "z", "rate": 100}],
	"objective": {"power": 1, "traffic": 0.5, "migrations": 2}}`

var pricedAssignment = []int32{0, 1, none}

func TestFiguresWorkedOutByHand(t *testing.T) {
	got := verdictOf(t, testkit.Parse(t, priced), pricedAssignment...).Evaluation
	const cpuVariance = (8*0.125*0.125 + 8*0.625*0.625 + 16*0.375*0.375) / 32
	want := solve.Evaluation{
		Objective: check.Objective{
			Total:   450 + 3 + 2,
			Weights: instance.Terms{instance.Power: 1, instance.Traffic: 0.5, instance.Migrations: 2},
			Terms: instance.Terms{
				instance.Power: 150 + 200 + 100, instance.Hosts: 3, instance.Cost: 7,
				instance.Wastage:   0.25 * (0.6*0.5 + 0.3*0.25) / 0.9,
				instance.Imbalance: (cpuVariance + 0.375*0.375) / 2,
				instance.Traffic:   3 * 2, instance.Remote: 1, instance.Migrations: 1,
			},
		},
		Hosts: []check.HostUse{
			{Host: 0, VMs: 1, Utilization: []float64{0.5, 0.25}, Watts: 150},
			{Host: 1, VMs: 1, Utilization: []float64{1, 1}, Watts: 200},
			{Host: 2, Utilization: []float64{0, 0}, Watts: 100},
		},
		Metrics: check.Metrics{
			Balance: (0.75 + 1 + 1) / 3, Evenness: (0.5 + 1 + 0) / 3,
			Waste: (0.625 + 0 + 1) / 3, MeanUtilization: (0.375 + 1 + 0) / 3,
			Utilization: []float64{0.5, 0.625}, HostsByType: []int{1, 1, 1, 0},
		},
	}
	others := cmpopts.IgnoreFields(solve.Evaluation{}, "Instance", "Assignment", "Unplaced", "KeptOn", "Change")
	if diff := cmp.Diff(want, got, others, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// The state and Check are written apart, so each is the other's oracle.
func TestCheckAgreesWithTheState(t *testing.T) {
	for seed := range 300 {
		p := testkit.Problem(t, seed, testkit.Shape{VMs: 14, Hosts: 5})
		s, random := p.Start(), rand.New(rand.NewPCG(uint64(seed), 0))
		for range 40 {
			v, h := random.Int32N(int32(len(p.VMs))), random.Int32N(int32(len(p.Hosts)))
			fits, assignment := s.Fits(v, h), s.Assignment(nil)
			assignment[v] = h
			verdict := verdictOf(t, p.Instance, assignment...)
			if fits != (verdict.Faults.Count == 0) {
				t.Fatalf("seed %d: VM %d fits host %d: %v, but Check finds %q", seed, v, h, fits, verdict.Faults.First)
			}
			if !fits {
				continue
			}
			s.Move(v, h)
			if got, want := verdict.Objective.Total, s.Score().Total; math.Abs(got-want) > 1e-9*max(1, want) {
				t.Fatalf("seed %d: Check prices %v at %v, the state at %v", seed, assignment, got, want)
			}
		}
	}
}
