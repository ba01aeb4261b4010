package conformance

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// Policy simulates it on generated instances. Its runs must repeat. On a timeline it must
// not see the future, break a rule or lose a VM; of tasks it must account for every one.
func Policy(t *testing.T, policy simulate.Policy) {
	t.Run("repeatable", func(t *testing.T) { policyRepeats(t, policy) })
	if !policy.Tasks {
		t.Run("causal", func(t *testing.T) { seesNoFuture(t, policy) })
		t.Run("valid", func(t *testing.T) { keepsEveryRuleAndVM(t, policy) })
	}
}

func policyRepeats(t *testing.T, policy simulate.Policy) {
	in := testkit.Generated(t, "traces", 20, 1, map[string]string{"steps": "12"})
	if policy.Tasks {
		in = testkit.Generated(t, "deadline", 10, 1, nil)
	}
	options := simulate.Options{Iterations: 2}
	first, second := testkit.Simulate(t, in, policy, options), testkit.Simulate(t, in, policy, options)
	if diff := cmp.Diff(first.Series, second.Series); diff != "" {
		t.Errorf("a second run differs:\n%s", diff)
	}
	if tasks := first.Tasks; policy.Tasks && tasks.Finished+tasks.Unfinished != len(in.Workload.Tasks) {
		t.Errorf("%d finished and %d unfinished of %d tasks", tasks.Finished, tasks.Unfinished, len(in.Workload.Tasks))
	}
}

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
					hosts[v] = h
					if w.Busy(h) {
						hosts[v] = migrating
					}
				}
			}
			*placements = append(*placements, hosts)
			if own != nil {
				own(w)
			}
		}
		return b
	}
	return policy
}

func seesNoFuture(t *testing.T, policy simulate.Policy) {
	const steps, changed = 24, 16
	settings := map[string]string{"steps": "24", "resources": "cpu", "load": "25", "churn": "0.2"}
	in, other := testkit.Generated(t, "traces", 40, 1, settings), testkit.Generated(t, "traces", 40, 1, settings)
	for _, life := range other.Timeline.Lives {
		for step := changed; step < steps; step++ {
			life.Samples[step] = 10_000 - life.Samples[step]
		}
	}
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

// withTime gives a random instance traces and lifetimes.
func withTime(spec *instance.Spec, random *rand.Rand) *instance.Spec {
	const steps = 16
	var vms []instance.VMSpec
	for vm := range spec.VMs {
		for range steps {
			vm.Trace = append(vm.Trace, float64(random.IntN(3)*random.IntN(50)))
		}
		vm.MigrationSeconds = []float64{5, 40, 150}[random.IntN(3)]
		if vm.Host == "" && random.IntN(3) == 0 {
			vm.Start, vm.Lifetime = random.IntN(steps), random.IntN(steps)
		}
		vms = append(vms, vm)
	}
	spec.VMs, spec.Timeline = slices.Values(vms), &instance.TimelineSpec{Interval: 100, Steps: steps}
	return spec
}

func keepsEveryRuleAndVM(t *testing.T, policy simulate.Policy) {
	for seed := range 100 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		in, err := withTime(testkit.SimulatedSpec(t, seed, testkit.Shape{VMs: 16, Hosts: 8}), random).Build()
		if err != nil {
			t.Fatal(err)
		}
		if in.CPU == instance.None || !in.CanPrice(instance.Power) {
			continue
		}
		var placements [][]int32
		r := testkit.Simulate(t, in, watched(policy, &placements), simulate.Options{Iterations: 1})
		if r.Overload == 0 && r.Energy < r.LowerBound*(1-1e-6) {
			t.Errorf("seed %d: %s uses %g kWh, below the bound of %g", seed, policy.Name, r.Energy, r.LowerBound)
		}
		for i, hosts := range placements {
			checkPlacement(t, in, r, i+1, hosts)
		}
		if t.Failed() {
			t.Fatalf("seed %d, %s", seed, policy.Name)
		}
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
