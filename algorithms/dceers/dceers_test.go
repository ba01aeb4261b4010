package dceers

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/vmpack/vmpack/algorithms/internal/rebuild"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve/placement"
)

func never() bool { return false }

// converge runs the decomposition to its end and returns every flow on the way.
func converge(m *model) (*decomposition, []*flow) {
	d := newDecomposition(m, 0, never)
	var flows []*flow
	for more := true; more; {
		var f *flow
		f, _, more = d.step()
		if f != nil {
			flows = append(flows, f)
		}
	}
	return d, flows
}

// The VMs ask for 16 CPUs and 16 of memory. The master knows only these sums, so it takes the two cheap,
// lopsided hosts. Each carries just one VM, so the subproblem returns the cut cpu + mem + 3 even ≥ 4,
// and the cheapest choice that meets it is cpu and even.
func TestWorkedExample(t *testing.T) {
	p := testkit.Priced(t, testkit.Parse(t, `{
		"hosts": [
			{"id": "cpu", "capacity": {"cpu": 12, "mem": 4}, "cost": 2},
			{"id": "mem", "capacity": {"cpu": 4, "mem": 12}, "cost": 3},
			{"id": "even", "capacity": {"cpu": 12, "mem": 12}, "cost": 10}],
		"vms": [{"id": "vm", "count": 4, "demand": {"cpu": 4, "mem": 4}}]}`))
	m := newModel(rebuild.Blank(p), 64, 32)
	_, flows := converge(m)
	var chosen [][]string
	for _, f := range flows {
		var ids []string
		for i, count := range f.hosts {
			for _, h := range m.pools[i].hosts[:int(count)] {
				ids = append(ids, p.Hosts[h].ID)
			}
		}
		chosen = append(chosen, slices.Sorted(slices.Values(ids)))
	}
	if diff := cmp.Diff([][]string{{"cpu", "mem"}, {"cpu", "even"}}, chosen); diff != "" {
		t.Fatalf("the master's choices (-want +got):\n%s", diff)
	}
	if !math.IsInf(flows[0].cost, 1) {
		t.Errorf("the first flow costs %g, want it incomplete", flows[0].cost)
	}
	s := rebuild.Blank(p)
	round(s, m, flows[1], never)
	if s.Score() != (placement.Score{Total: 12}) {
		t.Errorf("rounded to %+v, want all placed at a cost of 12", s.Score())
	}
}

// TestBendersMatchesEnumeration routes the demand to every choice of hosts. No cut may exclude or
// overprice any of them, and the decomposition must end at the cheapest.
func TestBendersMatchesEnumeration(t *testing.T) {
	var onCost, onFeasibility int
	for seed := range 60 {
		m := newModel(rebuild.Blank(testkit.Problem(t, seed, testkit.Shape{VMs: 20, Hosts: 8})), 8, 32)
		if len(m.pools) == 0 {
			continue
		}
		d, _ := converge(m)
		var choices []int
		for _, p := range m.pools {
			choices = append(choices, len(p.hosts)-p.active+1)
		}
		least := math.Inf(1)
		for _, extra := range combin.Cartesian(choices) {
			hosts := make([]float64, len(extra))
			for i, p := range m.pools {
				hosts[i] = float64(p.active + extra[i])
			}
			f, _ := d.subproblem.route(hosts)
			least = min(least, f.cost)
			if d.master.price(hosts) > f.cost+1e-5 {
				t.Errorf("seed %d: the cuts price %v at %g, above its %g", seed, hosts, d.master.price(hosts), f.cost)
			}
			for _, c := range d.master.cuts {
				if !c.onCost && !math.IsInf(f.cost, 1) && floats.Dot(c.perHost, hosts) < c.least-1e-5 {
					t.Errorf("seed %d: cut %+v excludes %v, which routes everything", seed, c, hosts)
				}
			}
		}
		if !cmp.Equal(least, d.upper, cmpopts.EquateApprox(0, 1e-5)) {
			t.Errorf("seed %d: ended at %g, want %g", seed, d.upper, least)
		}
		for _, c := range d.master.cuts[m.resources:] {
			if c.onCost {
				onCost++
			} else {
				onFeasibility++
			}
		}
	}
	if onCost == 0 || onFeasibility == 0 {
		t.Errorf("%d cuts on cost and %d on feasibility, want some of each", onCost, onFeasibility)
	}
}

func TestClassify(t *testing.T) {
	values := [][2]float64{{1, 1}, {9, 1}, {1, 1}, {1, 2}, {9, 1}, {0.1, 20}}
	value := func(item int32, trait int) float64 { return values[item][trait] }
	for most, want := range map[int][][]int32{
		1:  {{0, 1, 2, 3, 4, 5}},
		3:  {{0, 2, 3}, {1, 4}, {5}},
		10: {{0, 2}, {1, 4}, {3}, {5}},
	} {
		got := classify([]int32{0, 1, 2, 3, 4, 5}, most, 2, value)
		slices.SortFunc(got, slices.Compare)
		if !cmp.Equal(want, got) {
			t.Errorf("at most %d classes: %v, want %v", most, got, want)
		}
	}
}
