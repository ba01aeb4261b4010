package auto_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/instance"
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
// racing and the partition with every feature.
func TestRepeatsWithEveryFeatureAtEverySize(t *testing.T) {
	for _, size := range []struct {
		vms, hosts, seeds,
		iterations int
	}{{40, 10, 12, 4}, {300, 60, 6, 4}, {2100, 400, 4, 4}} {
		for seed := range size.seeds {
			t.Run(fmt.Sprint(size.vms, " VMs, seed ", seed), func(t *testing.T) {
				t.Parallel()
				spec := testkit.Spec(seed, testkit.Shape{VMs: size.vms, Hosts: size.hosts})
				spec.Failover = seed%4 == 1
				if seed%4 == 2 {
					spec.MaxMigrations = new(size.vms / 10)
				}
				in, err := spec.Build()
				if err != nil {
					t.Fatal(err)
				}
				options := solve.Options{Iterations: size.iterations, Workers: 1 + (seed+1)%3}
				first, second := testkit.Solve(t, in, auto.Algorithm, options),
					testkit.Solve(t, in, auto.Algorithm, options)
				if !cmp.Equal(first.Assignment, second.Assignment) {
					t.Errorf("two runs differ: totals %g and %g", first.Objective.Total, second.Objective.Total)
				}
			})
		}
	}
}

// Each case needs another part of the search to get its proof within the iterations.
func TestProvesOptimaInEachRegime(t *testing.T) {
	for name, in := range map[string]*instance.Instance{
		"perfect fits":          testkit.Generated(t, "planted", 60, 1, map[string]string{"per_host": "3"}),
		"like hosts with power": testkit.Generated(t, "gao", 200, 1, nil),
		"pairs that must stay together": testkit.Parse(t, `{"hosts": [{"id": "h", "count": 30, "capacity": {"cpu": 20}}],
			"vms": [{"id": "a", "count": 2, "demand": {"cpu": 3}}, {"id": "b", "count": 2, "demand": {"cpu": 3}},
			        {"id": "c", "count": 2, "demand": {"cpu": 4}}, {"id": "d", "count": 2, "demand": {"cpu": 4}},
			        {"id": "e", "count": 12, "demand": {"cpu": 7}}, {"id": "f", "count": 8, "demand": {"cpu": 6}}],
			"rules": [{"kind": "together", "vms": ["a"]}, {"kind": "together", "vms": ["b"]},
			          {"kind": "together", "vms": ["c"]}, {"kind": "together", "vms": ["d"]}]}`),
	} {
		if r := testkit.Solve(t, in, auto.Algorithm,
			solve.Options{Iterations: 200, Workers: 2}); r.Status != solve.Optimal {
			t.Errorf("%s: total %g, bound %g", name, r.Objective.Total, r.Objective.LowerBound)
		}
	}
}

// fewPerHost draws host types of unlike shapes and value, each of which takes three to five VMs.
func fewPerHost(t *testing.T, vms, types int) *instance.Instance {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(vms), 1))
	amounts := func(least, most int) (a instance.Amounts, sum float64) {
		for _, resource := range []string{"cpu", "mem", "net"} {
			a = append(a, instance.Amount{Resource: resource, Value: float64(least + random.IntN(most-least))})
			sum += a[len(a)-1].Value
		}
		return a, sum
	}
	hosts, list := make([]instance.HostSpec, types), make([]instance.VMSpec, vms)
	for i := range hosts {
		capacity, sum := amounts(70, 180)
		hosts[i] = instance.HostSpec{ID: fmt.Sprint("type", i), Count: new(vms / types),
			Capacity: capacity, Cost: new(sum * (1 + random.Float64()/3))}
	}
	for v := range list {
		list[v].ID = fmt.Sprint(v)
		list[v].Demand, _ = amounts(5, 60)
	}
	in, err := (&instance.Spec{Header: instance.Header{Objective: map[instance.Term]float64{instance.Cost: 1}},
		Hosts: slices.Values(hosts), VMs: slices.Values(list)}).Build()
	testkit.Check(t, err)
	return in
}

func TestFewVMsToAHostEndOnTheRightHosts(t *testing.T) {
	t.Parallel()
	r := testkit.Solve(t, fewPerHost(t, 2000, 12), auto.Algorithm, solve.Options{Iterations: 80, Workers: 2})
	if !r.Objective.Bounded || r.Objective.Gap > 0.02 {
		t.Errorf("total %g, bound %g", r.Objective.Total, r.Objective.LowerBound)
	}
}

func TestVMsThatTakeNothingEndOnOneHost(t *testing.T) {
	for _, capacity := range []string{`{}`, `{"cpu": 4}`} {
		r := solved(t, `{"hosts": [{"id": "h", "count": 3, "capacity": `+capacity+`}], "objective": {"hosts": 1, "imbalance": 1, "migrations": 0.001},
			"vms": [{"id": "a", "count": 20, "demand": {}, "host": "h-1"}, {"id": "b", "count": 20, "demand": {}, "host": "h-2"}]}`)
		if len(r.Hosts) != 1 || r.Status != solve.Optimal {
			t.Errorf("capacity %s: %d hosts, status %s", capacity, len(r.Hosts), r.Status)
		}
	}
}

// First fit needs three hosts here, and the enumeration must not take the open hosts for twins of the cordoned one.
func TestACordonedHostHidesNoOthers(t *testing.T) {
	in := testkit.Parse(t, `{"hosts": [{"id": "closed", "capacity": {"cpu": 10}, "state": "cordon"}, {"id": "h", "count": 3, "capacity": {"cpu": 10}}],
		"vms": [{"id": "a", "count": 2, "demand": {"cpu": 4}}, {"id": "b", "count": 4, "demand": {"cpu": 3}}]}`)
	if r := testkit.Solve(t, in, auto.Algorithm, solve.Options{Iterations: 20, Workers: 1}); len(r.Hosts) != 2 {
		t.Errorf("%d hosts with the status %s, want 2", len(r.Hosts), r.Status)
	}
}
