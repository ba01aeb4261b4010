package plan_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// scrambled returns a valid placement that is many trades away from the current one.
func scrambled(p *placement.Problem, trades int) *placement.State {
	rng, s := rand.New(rand.NewPCG(1, 2)), p.Start()
	for range trades {
		v, u, h := rng.Int32N(int32(len(p.VMs))), rng.Int32N(int32(len(p.VMs))), rng.Int32N(int32(len(p.Hosts)))
		if a, b := s.Host(v), s.Host(u); a != instance.None && b != instance.None && a != b {
			s.Trade(a, b, []int32{v}, []int32{u})
		} else if s.Fits(v, h) {
			s.Move(v, h)
		}
	}
	return s
}

// The driver verifies every plan and failover proof from scratch, and fails the run on a fault.
func TestPlansAreSafe(t *testing.T) {
	for seed := range 300 {
		spec := testkit.Spec(seed, testkit.Shape{VMs: 5 + seed%40, Hosts: 2 + seed%9, Always: testkit.Running})
		spec.Failover = seed%3 == 0
		if seed%4 == 0 {
			spec.MaxMigrations = new(seed % 11)
		}
		in, err := spec.Build()
		if err != nil {
			t.Fatal(err)
		}
		scramble := solve.Algorithm{Name: "scramble", HonorsLimits: true,
			Solve: func(job *solve.Job) { job.Offer(scrambled(job.Problem, 200)) }}
		perHost := seed / 3 % 3
		for _, wave := range testkit.Solve(t, in, scramble, solve.Options{MovesPerHost: perHost}).Plan.Waves {
			busy := make([]int, len(in.Hosts))
			for _, move := range wave {
				busy[move.From]++
				busy[move.To]++
			}
			if len(wave) == 0 || (perHost > 0 && slices.Max(busy) > perHost) {
				t.Errorf("seed %d: the wave %v breaks the limit of %d moves per host", seed, wave, perHost)
			}
		}
	}
}

func TestPlansAreNearlyAlwaysFoundAndShortest(t *testing.T) {
	var reachable, found, shortest int
	for seed := range 400 {
		p := testkit.Problem(t, seed, testkit.Shape{VMs: 5, Hosts: 3, Always: testkit.Running})
		target := scrambled(p, 30)
		fewest, exists := testkit.FewestMoves(p)(target.Assignment(nil))
		outcome := plan.Realize(target, 0, nil)
		switch whole := len(outcome.Setbacks) == 0; {
		case whole && (!exists || outcome.Moves() < fewest):
			t.Errorf("seed %d: the plan %v cannot be safe", seed, outcome.Waves)
		case whole && fewest > 0:
			found++
			if outcome.Moves() == fewest {
				shortest++
			}
		}
		if fewest > 0 {
			reachable++
		}
	}
	if reachable < 100 || found < reachable*95/100 || shortest < found*95/100 {
		t.Errorf("of %d reachable targets, %d have a plan and %d the shortest", reachable, found, shortest)
	}
}

// Where each VM can move once, the plan parks none, whatever order that takes.
func TestNoVMIsParkedWithoutNeed(t *testing.T) {
	direct := 0
	for seed := range 1500 {
		p := testkit.Problem(t, seed, testkit.Shape{VMs: 6, Hosts: 3, Always: testkit.Running,
			Without: testkit.Filters | testkit.Pins | testkit.HostStates})
		target := scrambled(p, 40)
		if outcome := plan.Realize(target, 0, nil); len(outcome.Setbacks) == 0 && outcome.Moves() == target.Migrated() {
			direct++
		} else if fewest, _ := testkit.FewestMoves(p)(target.Assignment(nil)); fewest == target.Migrated() {
			t.Errorf("seed %d: the plan is %v, but %d moves would do", seed, outcome.Waves, fewest)
		}
	}
	if direct < 500 {
		t.Errorf("only %d plans were direct", direct)
	}
}

func TestExposures(t *testing.T) {
	p := testkit.Priced(t, testkit.Parse(t, `{"hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 10}}], "vms": [
		{"id": "a", "demand": {"cpu": 6}, "host": "h-1"}, {"id": "b", "demand": {"cpu": 6}, "host": "h-2", "pinned": true},
		{"id": "c", "count": 2, "demand": {"cpu": 3}, "host": "h-3"}]}`))
	if got := plan.Exposures(p.Start()); len(got) != 1 || got[0].Host != 0 || !slices.Equal(got[0].VMs, []int32{0}) {
		t.Errorf("exposures %v, want only that of a on h-1", got)
	}
}

func BenchmarkRealize(b *testing.B) {
	p := testkit.Priced(b, testkit.Generated(b, "cloud", 200_000, 1, map[string]string{"running": "1"}))
	target := scrambled(p, 100_000)
	var outcome plan.Outcome
	for b.Loop() {
		outcome = plan.Realize(target, 0, nil)
	}
	b.ReportMetric(float64(outcome.Moves()), "moves")
	b.ReportMetric(float64(len(outcome.Waves)), "waves")
}
