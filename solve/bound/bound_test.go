package bound_test

import (
	"math"
	"testing"

	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve/bound"
	"github.com/vmpack/vmpack/solve/placement"
)

func always(int) bool { return true }

// bounds returns every bound at its strongest.
func bounds(p *placement.Problem) map[string]float64 {
	r := bound.Relax(p, nil)
	all := map[string]float64{"volume": r.Round(r.Volume())}
	if brancher := r.NewBrancher(); brancher != nil {
		for more := true; more; {
			_, more = brancher.Step(math.Inf(1), always)
		}
		all["divisible"] = brancher.Bound()
	}
	if patterns := r.NewPatterns(); patterns != nil {
		patterns.SeekPerfectFits(always)
		// Small efforts abandon searches, which must weaken the bound and never break it.
		for _, effort := range []int{0, 2, 1 << 30} {
			for estimate := (bound.Estimate{}); !estimate.Converged; {
				estimate, _ = patterns.Generate(effort, always)
				all["patterns"] = max(all["patterns"], r.Round(estimate.Bound))
			}
		}
		all["branched patterns"] = patterns.Branch(func() float64 { return math.Inf(1) }, func() {}, always)
	}
	return all
}

func TestNoBoundExceedsTheOptimum(t *testing.T) {
	tight := map[string]int{}
	for seed := range 300 {
		shape := testkit.Shape{VMs: 3 + seed%3, Hosts: 3, Without: testkit.Overfull}
		if seed%2 == 0 {
			shape.Without |= testkit.Constraints | testkit.NotPlainCosts
		}
		p := testkit.Problem(t, seed, shape)
		optimum, _ := testkit.Optimum(p.Instance)
		if optimum.Unplaced > 0 {
			continue
		}
		for name, value := range bounds(p) {
			if !(value <= optimum.Total*(1+1e-9)) {
				t.Errorf("seed %d: the %s bound %g exceeds the optimum %g", seed, name, value, optimum.Total)
			}
			if value > optimum.Total*(1-1e-6) {
				tight[name]++
			}
		}
	}
	if tight["volume"] < 20 || tight["divisible"] < 30 || tight["patterns"] < 30 {
		t.Errorf("too few bounds meet the optimum: %v", tight)
	}
}

func TestBoundsOfSmallCases(t *testing.T) {
	for name, test := range map[string]struct {
		instance string
		want     map[string]float64
	}{
		"VMs of over half a host need one each": {
			`{"hosts": [{"id": "h", "count": 9, "capacity": {"cpu": 10}}], "vms": [{"id": "v", "count": 5, "demand": {"cpu": 6}}]}`,
			map[string]float64{"volume": 5, "divisible": 5, "patterns": 5},
		},
		"without resources one host takes all": {
			`{"hosts": [{"id": "h", "count": 9, "capacity": {}}], "vms": [{"id": "v", "count": 5, "demand": {}}]}`,
			map[string]float64{"volume": 1, "divisible": 1, "patterns": 0},
		},
		"only patterns see that a 7 leaves no room for a 4": {
			`{"hosts": [{"id": "h", "count": 20, "capacity": {"cpu": 10, "mem": 10}}], "vms": [
			  {"id": "a", "count": 6, "demand": {"cpu": 7, "mem": 5}}, {"id": "b", "count": 6, "demand": {"cpu": 4, "mem": 1}},
			  {"id": "c", "count": 6, "demand": {"cpu": 1, "mem": 6}}]}`,
			map[string]float64{"patterns": 12},
		},
		"two half-full hosts beat one full one on a steep curve": {
			`{"power_curves": {"c": {"watts": [10, 20, 100]}}, "hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 10}, "power": "c"}],
			  "vms": [{"id": "v", "count": 2, "demand": {"cpu": 5}}]}`,
			map[string]float64{"volume": 40, "divisible": 40, "patterns": 40},
		},
		"a failure must be borne of the largest host that is on": {
			`{"failover": 1, "hosts": [{"id": "large", "count": 3, "capacity": {"cpu": 100}, "cost": 5}, {"id": "small", "count": 20, "capacity": {"cpu": 10}, "cost": 1}],
			  "vms": [{"id": "v", "count": 110, "demand": {"cpu": 1}}]}`,
			map[string]float64{"divisible": 11},
		},
		"branching pays for the whole of the second host": {
			`{"power_curves": {"c": {"idle": 100, "max": 200}, "d": {"idle": 400, "max": 900}}, "hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 100}, "power": "c"},
			  {"id": "g", "count": 3, "capacity": {"cpu": 200}, "power": "d"}],
			  "vms": [{"id": "v", "count": 11, "demand": {"cpu": 10}}]}`,
			map[string]float64{"volume": 220, "divisible": 310, "branched patterns": 310},
		},
	} {
		got := bounds(testkit.Priced(t, testkit.Parse(t, test.instance)))
		for kind, want := range test.want {
			if math.Abs(got[kind]-want) > 1e-5*want {
				t.Errorf("%s: the %s bound is %g, want %g", name, kind, got[kind], want)
			}
		}
	}
}

func TestNoBoundExceedsTheOptimumWithinLimits(t *testing.T) {
	met := map[bool]int{}
	for seed := range 300 {
		p := testkit.Limited(t, seed)
		least := testkit.LeastTotal(p)
		if math.IsInf(least, 1) {
			continue
		}
		for name, value := range bounds(p) {
			if !(value <= least*(1+1e-9)) {
				t.Errorf("seed %d: the %s bound %g exceeds the optimum %g", seed, name, value, least)
			}
			if name == "divisible" && value > least*(1-1e-6) {
				met[p.Failover]++
			}
		}
	}
	if met[true] < 15 || met[false] < 8 {
		t.Errorf("too few bounds meet the optimum, by failover: %v", met)
	}
}
