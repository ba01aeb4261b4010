package consolidate_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/algorithms/policies"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve/simulate"
)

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
	if ours.Energy-ours.LowerBound > 0.6*(theirs.Energy-theirs.LowerBound) ||
		ours.Migrations > theirs.Migrations/6 || ours.Overload > 1.2*theirs.Overload {
		t.Errorf("auto: %g kWh, %d migrations, overload %g; lr-mmt: %g, %d, %g",
			ours.Energy, ours.Migrations, ours.Overload, theirs.Energy, theirs.Migrations, theirs.Overload)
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
