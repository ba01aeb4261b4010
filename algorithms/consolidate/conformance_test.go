package consolidate_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/algorithms/consolidate"
	"github.com/vmpack/vmpack/algorithms/policies"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// migrating stands for a host that takes part in a migration, during which a group may be split.
const migrating = -2

// watched returns a policy that also notes, at the start of each step, the host of every VM.
func watched(policy simulate.Policy, placements *[][]int32) simulate.Policy {
	prepare := policy.Prepare
	policy.Prepare = func(values solve.Parameters, model simulate.Model) simulate.Behavior {
		b := prepare(values, model)
		own := b.Consolidate
		b.Consolidate = func(w *simulate.View) {
			hosts := slices.Repeat([]int32{instance.None}, len(w.Instance.VMs))
			for h := range int32(len(w.Instance.Hosts)) {
				for _, v := range w.VMsOn(h) {
					if hosts[v] = h; w.Busy(h) {
						hosts[v] = migrating
					}
				}
			}
			if *placements = append(*placements, hosts); own != nil {
				own(w)
			}
		}
		return b
	}
	return policy
}

func TestNoPolicySeesTheFuture(t *testing.T) {
	const steps, changed = 24, 16
	settings := map[string]string{"steps": "24", "resources": "cpu", "load": "25", "churn": "0.2"}
	in, other := testkit.Generated(t, "traces", 40, 1, settings), testkit.Generated(t, "traces", 40, 1, settings)
	for _, life := range other.Timeline.Lives {
		for step := changed; step < steps; step++ {
			life.Samples[step] = 10_000 - life.Samples[step]
		}
	}
	for _, policy := range consolidate.Policies(algorithms.All()) {
		var first, second [][]int32
		r := testkit.Simulate(t, in, watched(policy, &first), simulate.Options{Iterations: 2})
		testkit.Simulate(t, other, watched(policy, &second), simulate.Options{Iterations: 2})
		// Entry i shows the moves of step i, and those of the first changed step are made before its load is known.
		if diff := cmp.Diff(first[:changed+1], second[:changed+1]); diff != "" {
			t.Errorf("%s: %s", policy.Name, diff)
		}
		if r.Migrations > 0 && cmp.Equal(first, second) {
			t.Errorf("%s does not react to the change at all", policy.Name)
		}
	}
}

// withTime gives a random instance traces and lifetimes.
func withTime(spec *instance.Spec, random *rand.Rand) *instance.Spec {
	const steps = 16
	var vms []instance.VMSpec
	for vm := range spec.VMs {
		for range steps {
			vm.Trace = append(vm.Trace, float64(random.IntN(3)*random.IntN(50)))
		}
		if vm.MigrationSeconds = []float64{5, 40, 150}[random.IntN(3)]; vm.Host == "" && random.IntN(3) == 0 {
			vm.Start, vm.Lifetime = random.IntN(steps), random.IntN(steps)
		}
		vms = append(vms, vm)
	}
	spec.VMs, spec.Timeline = slices.Values(vms), &instance.TimelineSpec{Interval: 100, Steps: steps}
	return spec
}

func TestEveryRuleHoldsAndNoVMVanishes(t *testing.T) {
	all, migrations := consolidate.Policies(algorithms.All()), 0
	for seed := range 400 {
		random, policy := rand.New(rand.NewPCG(uint64(seed), 0)), all[seed%len(all)]
		if seed >= 300 {
			policy = all[0]
		}
		in, err := withTime(testkit.Spec(seed, testkit.Shape{VMs: 16, Hosts: 8}), random).Build()
		if err != nil {
			t.Fatal(err)
		}
		if in.CPU == instance.None || !in.CanPrice(instance.Power) {
			continue
		}
		var placements [][]int32
		r := testkit.Simulate(t, in, watched(policy, &placements), simulate.Options{Iterations: 1})
		if migrations += r.Migrations; r.Overload == 0 && r.Energy < r.LowerBound*(1-1e-6) {
			t.Errorf("seed %d: %s uses %g kWh, below the bound of %g", seed, policy.Name, r.Energy, r.LowerBound)
		}
		for i, hosts := range placements {
			checkPlacement(t, in, r, i+1, hosts)
		}
		if t.Failed() {
			t.Fatalf("seed %d, %s", seed, policy.Name)
		}
	}
	if migrations < 1000 {
		t.Errorf("only %d migrations were tested", migrations)
	}
}

// checkPlacement judges the VMs that have left the host on which they began, which may have broken rules.
func checkPlacement(t *testing.T, in *instance.Instance, r *simulate.Result, step int, hosts []int32) {
	t.Helper()
	var vms []instance.VMState
	var assignment []int32
	for v, h := range hosts {
		first, end := in.Timeline.Alive(int32(v))
		waited := slices.ContainsFunc(r.Unplaced, func(u simulate.Unplaced) bool { return u.VM == in.VMs[v].ID })
		if alive := first <= step && step < end; alive != (h != instance.None) && (!alive || !waited) {
			t.Errorf("step %d: VM %d is on host %d", step, v, h)
		}
		if h >= 0 && h != in.VMs[v].Current {
			vms, assignment = append(vms, instance.VMState{VM: int32(v), Host: instance.None}), append(assignment, h)
			if in.VMs[v].Pinned {
				t.Errorf("step %d: the pinned VM %d has moved", step, v)
			}
		}
	}
	if _, err := testkit.Judge(in.Snapshot(vms), assignment); err != nil {
		t.Errorf("step %d: %v", step, err)
	}
}

func run(t *testing.T, in *instance.Instance, name string) *simulate.Result {
	t.Helper()
	policy, err := policies.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Simulate(t, in, policy, simulate.Options{Iterations: 2})
}

func TestAutoNeedsLessEnergyAndFarFewerMigrationsThanLocalRegression(t *testing.T) {
	in := testkit.Generated(t, "traces", 300, 7, map[string]string{"resources": "cpu"})
	ours, theirs := run(t, in, "auto"), run(t, in, "lr-mmt")
	if ours.Energy-ours.LowerBound > 0.6*(theirs.Energy-theirs.LowerBound) || ours.Migrations > theirs.Migrations/6 || ours.Overload > 1.2*theirs.Overload {
		t.Errorf("auto: %g kWh, %d migrations, overload %g; lr-mmt: %g, %d, %g", ours.Energy, ours.Migrations, ours.Overload, theirs.Energy, theirs.Migrations, theirs.Overload)
	}
	if again := run(t, in, "auto"); !cmp.Equal(again.Series, ours.Series) {
		t.Error("a second run differs")
	}
}

func TestRUVEmptiesOnlyHostsBelowItsThreshold(t *testing.T) {
	in := testkit.Parse(t, `{"power_curves": {"p": {"idle": 100, "max": 200}}, "timeline": {"interval": 100, "steps": 3},
		"hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 100}, "power": "p"}], "vms": [
		{"id": "a", "demand": {"cpu": 66}, "host": "h-1"}, {"id": "b", "demand": {"cpu": 33}, "count": 2, "host": "h-2"},
		{"id": "c", "demand": {"cpu": 32}, "count": 2, "host": "h-3"}]}`)
	r := run(t, in, "ruv")
	if r.Migrations != 2 || r.Series.Hosts[2] != 2 {
		t.Errorf("%d migrations leave %g hosts", r.Migrations, r.Series.Hosts[2])
	}
	testkit.Near(t, "PDM", r.PDM, 0.15*64*30/(196*300))
}

// threeHosts has 120 units of load on the first of three hosts of 100, and 70 on the second.
const threeHosts = `{"power_curves": {"p": {"idle": 100, "max": 200}}, "timeline": {"interval": 100, "steps": 4},
	"overcommit": {"cpu": 2}, "hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 100}, "power": "p"}], "vms": [
	{"id": "a", "demand": {"cpu": 30}, "count": 4, "host": "h-1"}, {"id": "b", "demand": {"cpu": 70}, "host": "h-2"}]}`

func TestRUVRelievesAnOverloadedHost(t *testing.T) {
	r := run(t, testkit.Parse(t, threeHosts), "ruv")
	if r.Migrations != 1 || r.Series.Overload[0] == 0 || r.Series.Overload[3] != 0 || r.Series.Hosts[3] != 2 {
		t.Errorf("%d migrations, overload %v, hosts %v", r.Migrations, r.Series.Overload, r.Series.Hosts)
	}
}

// The mean is 95 %, so the first step leaves 90, 70 and 30. Then it is 63 %, and the second leaves 60, 70 and 60.
func TestBalanceEvensOutTheHosts(t *testing.T) {
	r := run(t, testkit.Parse(t, threeHosts), "balance")
	if diff := cmp.Diff([]int{0, 1, 1, 0}, r.Series.Migrations); diff != "" || r.Series.Hosts[3] != 3 {
		t.Errorf("%g hosts, and the migrations differ: %s", r.Series.Hosts[3], diff)
	}
}

func TestAutoBeatsLocalRegressionUnderCloudSim(t *testing.T) {
	in := testkit.Generated(t, "traces", 400, 7, map[string]string{"steps": "144"})
	under := func(name string) *simulate.Result {
		policy, err := policies.Named(name)
		testkit.Check(t, err)
		return testkit.Simulate(t, in, policy, simulate.Options{Model: simulate.CloudSim, Iterations: 2})
	}
	ours, theirs := under("auto"), under("lr-mmt")
	if ours.Energy >= theirs.Energy || ours.Migrations >= theirs.Migrations || ours.Overload >= theirs.Overload {
		t.Errorf("auto: %g kWh, %d migrations, overload %g; lr-mmt: %g, %d, %g",
			ours.Energy, ours.Migrations, ours.Overload, theirs.Energy, theirs.Migrations, theirs.Overload)
	}
}

func TestAutoMovesAMinorityOfTheVMsWhereMemoryDecides(t *testing.T) {
	const vms = 200
	in := testkit.Generated(t, "traces", vms, 7, map[string]string{"steps": "48"})
	ours, theirs := run(t, in, "auto"), run(t, in, "lr-mmt")
	if ours.Energy >= theirs.Energy || ours.Migrations > vms/3 {
		t.Errorf("auto: %g kWh and %d migrations; lr-mmt: %g kWh", ours.Energy, ours.Migrations, theirs.Energy)
	}
}
