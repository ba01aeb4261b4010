package simulate_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/plan"
	"github.com/vmpack/vmpack/solve/simulate"
)

const joulesPerKWh = 3.6e6

// scripted returns a policy that does what the script says for each step.
func scripted(script map[int]func(*simulate.View)) simulate.Policy {
	return simulate.Policy{Name: "scripted", Prepare: func(solve.Parameters, simulate.Model) simulate.Behavior {
		return simulate.Behavior{Placer: greedy.FirstFit, Overhead: 0.1, Consolidate: func(w *simulate.View) {
			if act := script[w.Step()]; act != nil {
				act(w)
			}
		}}
	}}
}

// A host draws 100 W and 10 W for each unit of cpu.
const twoHosts = `"power_curves": {"p": {"idle": 100, "max": 200}}, "timeline": {"interval": 100, "steps": 3},
	"hosts": [{"id": "h", "count": 2, "capacity": {"cpu": 10, "mem": 10}, "power": "p", "cores": 1, "boot_seconds": 7}]`

func TestAccountsOfAMigrationAndAnOverload(t *testing.T) {
	in := testkit.Parse(t, `{`+twoHosts+`, "vms": [
		{"id": "a", "demand": {"cpu": 10}, "host": "h-1", "trace": [50, 50, 80]},
		{"id": "b", "demand": {"cpu": 10}, "host": "h-2", "trace": [20, 40, 45], "migration_seconds": 20}]}`)
	r := testkit.Simulate(t, in, scripted(map[int]func(*simulate.View){1: func(w *simulate.View) { w.Move(1, 0) }}),
		simulate.Options{})

	// Step 0: 150 W and 120 W. Step 1: for 20 s, h-1 carries a and a tenth of b while h-2 carries b; then h-1 carries both.
	// Step 2: h-1 is asked for 12.5 of its 10.
	testkit.Near(t, "energy", r.Energy*joulesPerKWh, 100*(150+120)+20*(154+140)+80*190+100*200)
	testkit.Near(t, "overload", r.Overload, 100.0/(200+40+80+100))
	testkit.Near(t, "SLATAH", r.SLATAH, r.Overload)
	testkit.Near(t, "PDM", r.PDM, 20*0.4/(100*(7+9+12.5)))
	testkit.Near(t, "ESV", r.ESV, r.Energy*r.SLATAH*r.PDM)
	testkit.Near(t, "SLA violation", r.Withheld, (20*0.4+100*2.5)/(100*(7+9+12.5)))
	// A full host gives a unit of cpu for 20 W.
	if want := 100 * 20 * (7 + 9 + 12.5) / joulesPerKWh; r.LowerBound > want || r.LowerBound < want*(1-1e-6) {
		t.Errorf("the bound is %g, want %g", r.LowerBound, want)
	}
	if diff := cmp.Diff([]int{1, 0, 1}, []int{r.Migrations, r.Wakes, r.Shutdowns}); diff != "" {
		t.Errorf("migrations, wakes and shutdowns: %s", diff)
	}
	if diff := cmp.Diff([]float64{2, 1.2, 1}, r.Series.Hosts); diff != "" {
		t.Error(diff)
	}
}

func TestVMsArriveWaitAndLeave(t *testing.T) {
	in := testkit.Parse(t, `{`+twoHosts+`, "vms": [
		{"id": "early", "demand": {"mem": 8}, "lifetime": 2},
		{"id": "second", "demand": {"mem": 8}, "start": 1},
		{"id": "third", "demand": {"mem": 8, "cpu": 5}, "start": 1}]}`)
	r := testkit.Simulate(t, in, scripted(nil), simulate.Options{})

	// h-2 boots for the second VM, and the third takes over h-1, which so stays on. An idle VM keeps its host on.
	testkit.Near(t, "energy", r.Energy*joulesPerKWh, 100*100+7*100+100*200+100*250)
	if r.Status != solve.Partial || len(r.Unplaced) != 1 || r.Unplaced[0].VM != "third" ||
		r.Unplaced[0].Step != 1 || r.Wakes != 1 || r.Shutdowns != 0 {
		t.Errorf("%s with %v, %d wakes and %d shutdowns", r.Status, r.Unplaced, r.Wakes, r.Shutdowns)
	}
}

func TestAMigratingVMHoldsItsMemoryOnBothHosts(t *testing.T) {
	in := testkit.Parse(t, `{`+strings.Replace(twoHosts, `"count": 2`, `"count": 3`, 1)+`, "vms": [
		{"id": "a", "demand": {"mem": 8}, "host": "h-1"}, {"id": "b", "demand": {"mem": 8}, "host": "h-2"}]}`)
	chain := [][]plan.Move{{{VM: 1, To: 2}}, {{VM: 0, To: 1}}}
	for name, c := range map[string]struct {
		act   func(*simulate.View)
		moves int
	}{
		"at once":  {func(w *simulate.View) { w.Move(1, 2); w.Move(0, 1) }, 1},
		"in waves": {func(w *simulate.View) { w.Queue(chain) }, 2},
		"undone":   {func(w *simulate.View) { w.Attempt(func() bool { w.Move(1, 2); return false }); w.Move(0, 2) }, 1},
	} {
		if r := testkit.Simulate(t, in, scripted(map[int]func(*simulate.View){1: c.act}),
			simulate.Options{}); r.Migrations != c.moves {
			t.Errorf("%s: %d migrations, want %d", name, r.Migrations, c.moves)
		}
	}
}

func TestAMigrationOutlastsAStepAndItsVM(t *testing.T) {
	in := testkit.Parse(t, `{`+twoHosts+
		`, "vms": [{"id": "a", "demand": {"mem": 1}, "host": "h-1", "migration_seconds": 500, "lifetime": 2}]}`)
	r := testkit.Simulate(t, in, scripted(map[int]func(*simulate.View){1: func(w *simulate.View) { w.Move(0, 1) }}),
		simulate.Options{})
	if diff := cmp.Diff([]float64{1, 2, 0}, r.Series.Hosts); diff != "" {
		t.Error(diff)
	}
}

func TestAGroupLeavesADrainingHost(t *testing.T) {
	in := testkit.Parse(t, `{"power_curves": {"p": {"idle": 100, "max": 200}}, "timeline": {"interval": 60, "steps": 2},
		"hosts": [{"id": "old", "capacity": {"cpu": 10}, "power": "p", "state": "drain"}, {"id": "new", "capacity": {"cpu": 10}, "power": "p"}],
		"vms": [{"id": "a", "count": 2, "demand": {"cpu": 1}, "host": "old"}], "rules": [{"kind": "together", "vms": ["a"]}]}`)
	if r := testkit.Simulate(t, in, scripted(nil), simulate.Options{}); r.Migrations != 2 ||
		r.Status != solve.Feasible || !cmp.Equal(r.Series.Hosts, []float64{1.5, 1}) {
		t.Errorf("%d migrations, and %v hosts", r.Migrations, r.Series.Hosts)
	}
}

func TestCloudSimsClockAndIdleVMs(t *testing.T) {
	in := testkit.Parse(t, `{"power_curves": {"p": {"idle": 100, "max": 200}}, "timeline": {"interval": 300, "steps": 3},
		"hosts": [{"id": "h", "count": 2, "capacity": {"cpu": 10}, "power": "p"}], "vms": [
		{"id": "a", "demand": {"cpu": 10}, "trace": [90, 20, 50]}, {"id": "idle", "demand": {"cpu": 10}, "trace": [90, 0, 0]}]}`)
	r := testkit.Simulate(t, in, scripted(nil), simulate.Options{Model: simulate.CloudSim})

	// Only the time from 300.1 s to 600.1 s is charged, at the mean of the draws at its ends, and only to the host of a.
	testkit.Near(t, "energy", r.Energy*joulesPerKWh, 300*((120+30*0.1/300)+150)/2)
	if r.Dropped != 1 || r.Shutdowns != 1 {
		t.Errorf("%d VMs deleted and %d shutdowns, want one of each", r.Dropped, r.Shutdowns)
	}
}

func TestConstantLoadDrawsWhatSolveSays(t *testing.T) {
	in := testkit.Parse(t, `{"power_curves": {"p": {"watts": [60, 150, 170, 260]}}, "timeline": {"interval": 900, "steps": 4},
		"hosts": [{"id": "h", "count": 4, "capacity": {"cpu": 8}, "power": "p"}, {"id": "spare", "capacity": {"cpu": 1}, "power": "p", "always_on": true}],
		"vms": [{"id": "a", "count": 7, "demand": {"cpu": 3}}]}`)
	watts := testkit.Solve(t, in, greedy.FirstFit, solve.Options{}).Objective.Total
	testkit.Near(t, "energy", testkit.Simulate(t, in, scripted(nil), simulate.Options{}).Energy, watts/1000)
}

func TestOvercommitAdmitsVMsButAddsNoCPU(t *testing.T) {
	in := testkit.Parse(t, `{`+twoHosts+
		`, "overcommit": {"cpu": 4}, "vms": [{"id": "a", "count": 4, "demand": {"cpu": 10}, "trace": [10, 25, 50]}]}`)
	r := testkit.Simulate(t, in, scripted(nil), simulate.Options{})
	if !cmp.Equal(r.Series.Watts, []float64{140, 200, 200}) || !cmp.Equal(r.Series.Overload, []float64{0, 0, 1}) {
		t.Errorf("%+v", r.Series)
	}
}

func TestAnArrivalJoinsAHostThatTakesPartInAMigration(t *testing.T) {
	in := testkit.Parse(t, `{`+twoHosts+`, "vms": [{"id": "a", "demand": {"mem": 6}, "host": "h-1", "migration_seconds": 150},
		{"id": "fits", "demand": {"mem": 4}, "count": 2, "start": 2}, {"id": "waits", "demand": {"mem": 5}, "start": 2}]}`)
	r := testkit.Simulate(t, in, scripted(map[int]func(*simulate.View){1: func(w *simulate.View) { w.Move(0, 1) }}),
		simulate.Options{})
	if len(r.Unplaced) != 1 || r.Unplaced[0].VM != "waits" {
		t.Errorf("%+v", r.Unplaced)
	}
}

func TestResultsAreReadBack(t *testing.T) {
	in := testkit.Generated(t, "traces", 10, 1, map[string]string{"steps": "5"})
	r := testkit.Simulate(t, in, scripted(nil), simulate.Options{})
	var text bytes.Buffer
	if err := r.WriteJSON(&text); err != nil {
		t.Fatalf("%v\n%s", err, &text)
	}
	r.Unplaced = []simulate.Unplaced{}
	if read, err := simulate.ReadResult(&text, "r.json", in); err != nil || !cmp.Equal(read, r) {
		t.Errorf("%v\n%s", err, cmp.Diff(r, read))
	}
}

func TestAnInterruptedRunHasNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	policy := scripted(map[int]func(*simulate.View){2: func(*simulate.View) { cancel() }})
	if r, err := simulate.Run(ctx, testkit.Generated(t, "traces", 10, 1, nil), policy, simulate.Options{}); r != nil ||
		!errors.Is(err, context.Canceled) {
		t.Errorf("%v, %v", r, err)
	}
}
