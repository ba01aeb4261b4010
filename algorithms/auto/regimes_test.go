package auto_test

import (
	"slices"
	"testing"

	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/generate"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// regime is an instance, the iterations for two workers, and the total that they must reach with all VMs placed.
type regime struct {
	name       string
	build      func(*testing.T) *instance.Instance
	iterations int
	ceiling    float64
	needs      []string // the operators without any one of which they do not
}

func generated(family string, vms int, settings ...string) func(*testing.T) *instance.Instance {
	return func(t *testing.T) *instance.Instance {
		t.Helper()
		named := map[string]string{}
		for i := 0; i < len(settings); i += 2 {
			named[settings[i]] = settings[i+1]
		}
		return testkit.Generated(t, family, vms, 1, named)
	}
}

func changed(vms int, settings map[string]string, change func(*instance.Spec)) func(*testing.T) *instance.Instance {
	return func(t *testing.T) *instance.Instance {
		t.Helper()
		family, err := generate.Lookup("cloud")
		testkit.Check(t, err)
		spec, err := family.Spec(vms, 1, settings)
		testkit.Check(t, err)
		change(spec)
		in, err := spec.Build()
		testkit.Check(t, err)
		return in
	}
}

func tight(seed int) func(*testing.T) *instance.Instance {
	return func(t *testing.T) *instance.Instance {
		t.Helper()
		return tightInstance(t, seed)
	}
}

func few(vms, types int) func(*testing.T) *instance.Instance {
	return func(t *testing.T) *instance.Instance {
		t.Helper()
		return fewPerHost(t, vms, types)
	}
}

type weights = map[instance.Term]float64

var (
	balance      = weights{instance.Imbalance: 1, instance.Migrations: 0}
	cheapMoves   = weights{instance.Hosts: 1, instance.Migrations: 0.001}
	dearMoves    = weights{instance.Hosts: 1, instance.Migrations: 0.02}
	runningFleet = map[string]string{"running": "1", "sizes": "measured"}
)

// Instances count as large from 2,000 VMs, or 16,000 where only the set of active hosts counts.
// Each ceiling is a little above what four seeds reach.
var regimes = []regime{
	{"tight packing", generated("planted", 600, "per_host", "10"), 10, 61, []string{"close hosts"}},
	{"tight packing, large", generated("planted", 17000, "per_host", "10"), 6, 1712, nil},
	{"perfect fits", generated("planted", 240, "per_host", "3"), 30, 80, []string{"dive"}},
	{"full fleet", newCluster(80, 1).brimful().build, 15, 80, []string{"admit"}},
	{"mixed hosts", generated("cloud", 300, "sizes", "measured"), 30, 4378, nil},
	{"mixed hosts, large", generated("cloud", 2500, "sizes", "measured"), 6, 33760, nil},
	{"few VMs to a host", few(300, 100), 4, 30980, []string{"correct values"}},
	{"running", generated("cloud", 400, "sizes", "measured", "running", "1"), 15, 6000, nil},
	{"running, large", generated("cloud", 2500, "sizes", "measured", "running", "1"), 10, 35980, nil},
	{"running and balanced, large", changed(2500, runningFleet, func(s *instance.Spec) {
		s.Objective = weights{instance.Power: 1, instance.Imbalance: 100000}
	}), 8, 48600, []string{"anneal", "anneal: trade", "anneal: wake"}},
	{"traffic", generated("cloud", 300, "traffic", "1"), 20, 6365, nil},
	{"traffic, large", changed(2500, map[string]string{"traffic": "1"}, func(s *instance.Spec) {
		s.Objective[instance.Traffic] *= 30
	}), 8, 53000, []string{"anneal: trade groups"}},
	{"sites", generated("htes", 3000), 6, 150400, []string{"split", "round LP"}},
	{"apart by zone", newCluster(30, 3).groups(instance.Apart, 3, 3, 0.985).build, 10, 30, nil},
	{"apart by zone, large", newCluster(1500, 3).groups(instance.Apart, 3, 3, 0.85).build, 4, 1277, nil},
	{"together by rack", newCluster(160, 20).groups(instance.Together, 2, 30, 0.85).shuffled().build,
		6, 139, []string{"pack domains"}},
	{"together by rack, large", newCluster(1500, 200).groups(instance.Together, 2, 30, 0.85).shuffled().build,
		4, 1286, nil},
	{"together by rack, running", newCluster(200, 100).tenants(100, 22).weigh(cheapMoves).build,
		10, 94, []string{"anneal: push", "anneal: vacate"}},
	{"overloads", newCluster(60, 1).fill(0.3, 0.9).overload(15).build, 10, 60.08, nil},
	{"overloads, large", newCluster(400, 1).fill(0.3, 0.9).overload(80).build, 6, 400.44, []string{"repair"}},
	{"overloads with no move to spare", newCluster(2000, 1).fill(0.3, 0.9).overload(400).limit(400).build, 2, 2002, nil},
	{"few moves", newCluster(100, 1).fill(0.2, 0.95).weigh(balance).limit(25).build, 10, 0.0132, nil},
	{"few moves, large", newCluster(800, 1).fill(0.2, 0.95).weigh(balance).limit(150).build,
		10, 0.0154, []string{"anneal: aim"}},
	{"failover on few hosts", newCluster(90, 1).fill(0.1, 0.3).special(4).build, 20, 20.5, nil},
	{"failover on few hosts, large", newCluster(900, 1).fill(0.1, 0.3).special(12).build, 10, 177.5, nil},
	{"failover in the last slots", newCluster(70, 1).desktops().build, 2, 70, nil},
	{"failover with rules", tight(686), 30, 5.04, []string{"oscillate"}},
	{"failover, running", newCluster(44, 1).fill(0.85, 1).failover().weigh(dearMoves).build, 40, 41.2, nil},
	{"failover, large", newCluster(250, 1).fill(0.6, 1).failover().build, 10, 197.55, nil},
}

func TestEachRegimeStaysUnderItsCeiling(t *testing.T) {
	for _, c := range regimes {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			in := c.build(t)
			passes := func(algorithm solve.Algorithm) (bool, placement.Score) {
				r := testkit.Solve(t, in, algorithm, solve.Options{Iterations: c.iterations, Workers: 2})
				return len(r.Unplaced) == 0 && r.Objective.Total <= c.ceiling*(1+1e-9), testkit.Score(r.Evaluation)
			}
			if passed, score := passes(auto.Algorithm); !passed {
				t.Errorf("%+v, but the ceiling is %g", score, c.ceiling)
			}
			for _, operator := range c.needs {
				if passed, score := passes(auto.Without(operator)); passed {
					t.Errorf("%+v without %q: find an instance that needs it, or delete it", score, operator)
				}
			}
		})
	}
}

func TestEachOperatorIsNeeded(t *testing.T) {
	for _, operator := range auto.Operators() {
		needs := func(c regime) bool { return slices.Contains(c.needs, operator) }
		// These two have the tests below.
		if operator != "enumerate" && operator != "shake" && !slices.ContainsFunc(regimes, needs) {
			t.Errorf("no regime needs %q", operator)
		}
	}
}

// It gains a move or two, and runs differ by as much, so this takes several.
func TestShakingSavesMoves(t *testing.T) {
	t.Parallel()
	in, saved := newCluster(36, 1).fill(0.85, 1).failover().weigh(dearMoves).build(t), 0.0
	for seed := range 4 {
		options := solve.Options{Iterations: 50, Workers: 2, Seed: seed}
		saved += testkit.Solve(t, in, auto.Without("shake"), options).Objective.Total
		saved -= testkit.Solve(t, in, auto.Algorithm, options).Objective.Total
	}
	if moves := saved / dearMoves[instance.Migrations]; moves < 2 {
		t.Errorf("it saves %.0f moves in all", moves)
	}
}

func TestEnumerationProves(t *testing.T) {
	in := testkit.Instance(t, 1, testkit.Shape{VMs: 5, Hosts: 3,
		Without: testkit.Overfull | testkit.Constraints, Always: testkit.Weights})
	options := solve.Options{Iterations: 5, Workers: 1}
	with, without := testkit.Solve(t, in, auto.Algorithm, options), testkit.Solve(t, in, auto.Without("enumerate"), options)
	if with.Status != solve.Optimal || without.Status == solve.Optimal {
		t.Errorf("status %s with enumeration and %s without", with.Status, without.Status)
	}
}

func TestTheOrderOfHostsAndVMsDoesNotMatter(t *testing.T) {
	for name, c := range map[string]*cluster{
		"apart":     newCluster(330, 3).groups(instance.Apart, 3, 3, 0.8),
		"racks":     newCluster(200, 10).groups(instance.Apart, 2, 8, 0.7),
		"together":  newCluster(300, 30).groups(instance.Together, 2, 30, 0.8),
		"overloads": newCluster(200, 1).fill(0.3, 0.9).overload(30),
		"failover":  newCluster(90, 1).fill(0.1, 0.3).special(4),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var totals []float64
			for range 3 {
				r := testkit.Solve(t, c.build(t), auto.Algorithm, solve.Options{Iterations: 6, Workers: 2})
				if len(r.Unplaced) > 0 {
					t.Fatalf("%d VMs are unplaced in order %d", len(r.Unplaced), len(totals))
				}
				totals = append(totals, r.Objective.Total)
				c.shuffled()
			}
			if slices.Max(totals) > 1.01*slices.Min(totals) {
				t.Errorf("the totals %v differ by over 1 %%", totals)
			}
		})
	}
}

func TestRebalancingSettles(t *testing.T) {
	t.Parallel()
	for _, objective := range []weights{{instance.Imbalance: 1}, {instance.Wastage: 1}, {instance.Hosts: 1}} {
		c := newCluster(12, 1).fill(0.2, 0.9).weigh(objective)
		var moves []int
		for seed := range 3 {
			r := testkit.Solve(t, c.build(t), auto.Algorithm, solve.Options{Iterations: 40, Workers: 2, Seed: seed})
			moves = append(moves, r.Plan.Moves())
			for v, h := range r.Assignment {
				c.vms[v].Host = c.hosts[h].ID
			}
		}
		if moves[0] == 0 || moves[1]+moves[2] > 0 {
			t.Errorf("%v: runs on each other's results make %v moves", objective, moves)
		}
	}
}
