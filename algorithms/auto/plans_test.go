package auto_test

import (
	"math"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

func solved(t *testing.T, text string) *solve.Result {
	t.Helper()
	return testkit.Solve(t, testkit.Parse(t, text), auto.Algorithm, solve.Options{Iterations: 12, Workers: 2})
}

func TestAnEmptyHostTakesOnlyWhatFits(t *testing.T) {
	r := solved(t, `{"hosts": [{"id": "old", "count": 3, "capacity": {"mem": 30}}, {"id": "new", "capacity": {"mem": 60}}],
		"vms": [{"id": "a", "demand": {"mem": 24}, "host": "old-1"}, {"id": "b", "demand": {"mem": 24}, "host": "old-2"},
		        {"id": "c", "demand": {"mem": 24}, "host": "old-3"}]}`)
	if r.Plan.Moves() != 2 || len(r.Hosts) != 2 {
		t.Errorf("%d hosts after the plan %v, want 2 after two moves", len(r.Hosts), r.Plan.Waves)
	}
}

func TestAMovingVMCountsOnceOnItsTarget(t *testing.T) {
	r := solved(t, `{"hosts": [{"id": "old", "capacity": {"cpu": 10}, "state": "drain"}, {"id": "new", "capacity": {"cpu": 10}}],
		"vms": [{"id": "a", "demand": {"cpu": 6}, "host": "old"}]}`)
	if r.Status != solve.Optimal || r.Plan.Moves() != 1 {
		t.Errorf("status %s with the plan %v, want one move", r.Status, r.Plan.Waves)
	}
}

func TestVMsThatTradeHostsNeedAThird(t *testing.T) {
	const trade = `{"hosts": [HOSTS],
		"vms": [{"id": "a", "demand": {"cpu": 1}, "host": "h-1", "ip": "10.2.0.1"}, {"id": "b", "demand": {"cpu": 1}, "host": "h-2", "ip": "10.1.0.1"}],
		"sites": [{"id": "east", "networks": ["10.1.0.0/16"]}, {"id": "west", "networks": ["10.2.0.0/16"]}],
		"rules": [{"kind": "apart", "vms": ["a", "b"]}], "objective": {"remote": 1}}`
	const hosts = `{"id": "h-1", "capacity": {"cpu": 10}, "labels": {"site": "east"}}, {"id": "h-2", "capacity": {"cpu": 10}, "labels": {"site": "west"}}`
	with := func(list string) string {
		return strings.Replace(trade, "HOSTS", list, 1)
	}
	r := solved(t, with(hosts+`, {"id": "spare", "capacity": {"cpu": 10}}`))
	if r.Objective.Terms[instance.Remote] != 0 || r.Plan.Moves() != 3 || len(r.Plan.Waves) != 3 {
		t.Errorf("with a third host: the plan is %v, want three moves in turn", r.Plan.Waves)
	}
	r = solved(t, with(hosts))
	if r.Plan.Moves() != 0 || r.Withheld == nil || !strings.Contains(r.Withheld.Reason, "cannot be reached") {
		t.Errorf("without one: the plan is %v and withheld is %v, want no move and a reason", r.Plan.Waves, r.Withheld)
	}
}

func TestFailoverNeedsRoomOnOneHost(t *testing.T) {
	const cluster = `{"failover": 1, "hosts": [{"id": "h", "count": HOSTS, "capacity": {"cpu": 10}}],
		"vms": [{"id": "a", "demand": {"cpu": 6}, "host": "h-1"}, {"id": "b", "demand": {"cpu": 6}, "host": "h-2"},
		        {"id": "c", "demand": {"cpu": 6}, "host": "h-3"}]}`
	r := solved(t, strings.Replace(cluster, "HOSTS", "3", 1))
	if r.Status != solve.Partial || !strings.Contains(r.Unplaced[0].Reason, "host failure") {
		t.Errorf("three hosts: status %s, unplaced %v", r.Status, r.Unplaced)
	}
	in := testkit.Parse(t, strings.Replace(cluster, "HOSTS", "5", 1))
	r = testkit.Solve(t, in, auto.Algorithm, solve.Options{Iterations: 12})
	if len(r.Unplaced) > 0 || len(r.Hosts) != 4 {
		t.Errorf("five hosts: %d active and unplaced %v, want three and one on standby", len(r.Hosts), r.Unplaced)
	}
	if _, err := solve.Run(t.Context(), in, greedy.FirstFit, solve.Options{}); err == nil ||
		!strings.Contains(err.Error(), "auto can") {
		t.Errorf("first fit gave the error %v, want a refusal that names auto", err)
	}
}

func TestFailoverKeepsALargeHostFreeForALargeVM(t *testing.T) {
	r := solved(t, `{"failover": 1,
		"hosts": [{"id": "large", "count": 2, "capacity": {"cpu": 40}}, {"id": "small", "count": 12, "capacity": {"cpu": 10}}],
		"vms": [{"id": "db", "demand": {"cpu": 36}}, {"id": "web", "count": 40, "demand": {"cpu": 1}}]}`)
	if len(r.Unplaced) > 0 || len(r.Hosts) != 6 {
		t.Errorf("%d hosts and unplaced %v, want both large hosts and four small ones", len(r.Hosts), r.Unplaced)
	}
}

func TestNoMoveEmptiesAHostThatFailoverKeepsOn(t *testing.T) {
	r := solved(t, `{"failover": 1, "hosts": [{"id": "h", "count": 6, "capacity": {"cpu": 100}}], "vms": [
		{"id": "a", "count": 15, "demand": {"cpu": 3}, "host": "h-1"}, {"id": "b", "count": 14, "demand": {"cpu": 3}, "host": "h-2"},
		{"id": "c", "count": 13, "demand": {"cpu": 3}, "host": "h-3"}, {"id": "d", "count": 12, "demand": {"cpu": 3}, "host": "h-4"},
		{"id": "e", "count": 2, "demand": {"cpu": 3}, "host": "h-5"}, {"id": "f", "demand": {"cpu": 3}, "host": "h-6"}]}`)
	if len(r.Hosts) != 3 || r.Plan.Moves() != 15 {
		t.Errorf("%d hosts after %d moves, want the three fullest after 15", len(r.Hosts), r.Plan.Moves())
	}
}

func TestMigrationsGoWhereTheyGainMost(t *testing.T) {
	r := solved(t, `{"max_migrations": 12, "objective": {"hosts": 1, "migrations": 0},
		"hosts": [{"id": "h", "count": 5, "capacity": {"cpu": 100}}],
		"vms": [{"id": "a", "count": 11, "demand": {"cpu": 1}, "host": "h-1"}, {"id": "b", "count": 7, "demand": {"cpu": 2}, "host": "h-2"},
		        {"id": "c", "count": 20, "demand": {"cpu": 1}, "host": "h-3"}, {"id": "d", "count": 5, "demand": {"cpu": 3}, "host": "h-4"},
		        {"id": "e", "count": 9, "demand": {"cpu": 1}, "host": "h-5"}]}`)
	if r.Status != solve.Optimal || len(r.Hosts) != 3 || r.Plan.Moves() != 12 {
		t.Errorf("status %s, %d hosts after %d moves; want a proof for 3 after 12", r.Status, len(r.Hosts), r.Plan.Moves())
	}
}

func TestUnitsDoNotChangeThePlan(t *testing.T) {
	const cluster = `{"hosts": [{"id": "h", "count": 4, "capacity": {"mem": <64>}}], "vms": [
		{"id": "a", "count": 9, "demand": {"mem": <3>}, "host": "h-1"}, {"id": "b", "count": 8, "demand": {"mem": <5>}, "host": "h-2"},
		{"id": "c", "count": 7, "demand": {"mem": <2>}, "host": "h-3"}, {"id": "d", "count": 6, "demand": {"mem": <7>}, "host": "h-4"}]}`
	mebibytes := solved(t, strings.NewReplacer("<64>", "64", "<3>",
		"3", "<5>", "5", "<2>", "2", "<7>", "7").Replace(cluster))
	bytes := solved(t, strings.NewReplacer("<64>", "67108864", "<3>", "3145728",
		"<5>", "5242880", "<2>", "2097152", "<7>", "7340032").Replace(cluster))
	if diff := cmp.Diff(mebibytes.Plan, bytes.Plan); diff != "" || bytes.Plan.Moves() == 0 {
		t.Errorf("%d moves (-MiB +bytes):\n%s", bytes.Plan.Moves(), diff)
	}
}

func TestEqualsBruteForceWithinLimits(t *testing.T) {
	t.Parallel()
	feasible := 0
	for seed := range 240 {
		p := testkit.Limited(t, seed)
		want := testkit.LeastTotal(p)
		if math.IsInf(want, 1) {
			continue
		}
		feasible++
		r := testkit.Solve(t, p.Instance, auto.Algorithm, solve.Options{Iterations: 4, Workers: 1})
		if got := testkit.Score(r.Evaluation); !testkit.SameScore(got, placement.Score{Total: want}) {
			t.Errorf("seed %d: score %v, want the total %g", seed, got, want)
		}
	}
	if feasible < 60 {
		t.Errorf("only %d instances had a placement", feasible)
	}
}

func TestRunningVMsComeBeforeNewOnes(t *testing.T) {
	for name, text := range map[string]string{
		"for room": `{"hosts": [{"id": "old", "capacity": {"cpu": 10}, "state": "drain"}, {"id": "h", "capacity": {"cpu": 10}}],
			"vms": [{"id": "new", "count": 30, "demand": {"cpu": 1}}, {"id": "db", "demand": {"cpu": 8}, "host": "old"}]}`,
		"for restarts": `{"failover": 1, "hosts": [{"id": "h", "count": 2, "capacity": {"cpu": 10}}],
			"vms": [{"id": "new", "count": 30, "demand": {"cpu": 1}}, {"id": "db", "demand": {"cpu": 8}, "host": "h-1"}]}`,
	} {
		if r := solved(t, text); r.Assignment[30] == instance.None || len(r.Unplaced) != 28 {
			t.Errorf("%s: the running VM is on host %d, and %d VMs are unplaced, want 28 new ones",
				name, r.Assignment[30], len(r.Unplaced))
		}
	}
}

func TestOptimalHoldsForALightTermToo(t *testing.T) {
	in := newCluster(30, 1).fill(0.3, 0.9).weigh(weights{instance.Hosts: 1e9, instance.Migrations: 1}).build(t)
	for _, iterations := range []int{1, 30} {
		r := testkit.Solve(t, in, auto.Algorithm, solve.Options{Iterations: iterations, Workers: 2})
		if open := r.Objective.Total - r.Objective.LowerBound; (r.Status == solve.Optimal) != (open < 0.5) || open > 1e3 {
			t.Errorf("%d iterations: status %s with %g left open", iterations, r.Status, open)
		}
	}
}

func TestADeclinedSavingComesWithAWeightThatTakesIt(t *testing.T) {
	in := testkit.Parse(t, `{"hosts": [{"id": "large", "capacity": {"cpu": 80}, "cost": 100}, {"id": "small", "capacity": {"cpu": 40}, "cost": 90}],
		"vms": [{"id": "v", "count": 30, "demand": {"cpu": 1}, "host": "large"}]}`)
	synctest.Test(t, func(t *testing.T) { // stops the clock, so that no busy machine cuts the probe short
		r := testkit.Solve(t, in, auto.Algorithm, solve.Options{Workers: 1})
		if r.Plan.Moves() != 0 || r.Declined == nil || r.Declined.Migrations != 30 {
			t.Fatalf("%d moves, and declined is %+v", r.Plan.Moves(), r.Declined)
		}
		testkit.Near(t, "the saving", r.Declined.Saving, 0.1)
		r = testkit.Solve(t, in, auto.Algorithm,
			solve.Options{Workers: 1, Weights: weights{instance.Migrations: r.Declined.Weight}})
		if r.Plan.Moves() != 30 || r.Declined != nil {
			t.Errorf("with that weight: %d moves, and declined is %+v", r.Plan.Moves(), r.Declined)
		}
	})
}

func TestGroupsGoWhereALimitLeavesRoomForAllOfThem(t *testing.T) {
	c := newCluster(300, 300).groups(instance.Together, 3, 3, 0.5)
	c.rules = append(c.rules, instance.RuleSpec{Kind: instance.Limit, Resource: "cpu", Share: new(0.76)})
	if r := testkit.Solve(t, c.build(t), greedy.FirstFit, solve.Options{}); len(r.Unplaced) > 0 {
		t.Errorf("%d VMs are unplaced on %d of 300 hosts", len(r.Unplaced), len(r.Hosts))
	}
}

func TestOverlappingGroupsFindDomainsThatMeet(t *testing.T) {
	c := newCluster(400, 40).groups(instance.Together, 2, 3, 0.5)
	for i := range c.rules {
		c.rules[i].By = "host"
		if i%6 > 0 {
			link := []string{c.rules[i-1].VMs[1], c.rules[i].VMs[0]}
			c.rules = append(c.rules, instance.RuleSpec{Kind: instance.Together, By: "domain", VMs: link})
		}
	}
	if r := testkit.Solve(t, c.build(t), auto.Algorithm, solve.Options{Iterations: 6, Workers: 2}); len(r.Unplaced) > 0 {
		t.Errorf("%d VMs are unplaced on %d of 400 hosts", len(r.Unplaced), len(r.Hosts))
	}
}
