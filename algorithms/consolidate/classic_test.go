package consolidate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

func TestSpreads(t *testing.T) {
	// Of twelve values the quartiles are the third and the tenth.
	testkit.Near(t, "IQR", interquartileRange([]float64{12, 1, 11, 2, 100, 3, 9, 4, 8, 5, 7, 6}), 11-3)
	random := rand.New(rand.NewPCG(1, 1))
	median := func(x []float64) float64 { slices.Sort(x); return (x[(len(x)-1)/2] + x[len(x)/2]) / 2 }
	for n := 12; n <= remembered; n++ {
		var loads, deviations []float64
		for range n {
			loads = append(loads, float64(random.IntN(20)))
		}
		for _, load := range loads {
			deviations = append(deviations, math.Abs(load-median(slices.Clone(loads))))
		}
		testkit.Near(t, "MAD", medianAbsoluteDeviation(loads), median(deviations))
	}
}

func TestForecastLiesOnTheLeastSquaresLine(t *testing.T) {
	x, y := []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, []float64{3, 9, 4, 4, 8, 6, 12, 7, 11, 15}
	for _, tricube := range []bool{false, true} {
		var weights []float64
		got := 0.0
		for i := range x {
			got += forecastWeights(tricube)[9-i] * y[i]
			if tricube {
				weights = append(weights, math.Pow(1-math.Pow(math.Abs(10-x[i])/9, 3), 3))
			}
		}
		intercept, slope := stat.LinearRegression(x, y, weights, false)
		testkit.Near(t, "the forecast", got, intercept+11*slope)
	}
}

// probe runs a classic policy, and lets look inspect it before it acts in each step.
func probe(t *testing.T, in *instance.Instance, model simulate.Model, d detector, s selector, look func(*classic)) {
	t.Helper()
	acting, looking := &classic{detector: d, selector: s, setting: d.parameter.Default},
		&classic{detector: d, selector: s, setting: d.parameter.Default}
	testkit.Simulate(t, in, simulate.Policy{Prepare: func(solve.Parameters, simulate.Model) simulate.Behavior {
		return simulate.Behavior{Placer: greedy.FirstFit, Consolidate: func(w *simulate.View) {
			if looking.View == nil {
				looking.start(w)
			}
			looking.look()
			look(looking)
			acting.consolidate(w)
		}}
	}}, simulate.Options{Model: model})
}

func TestLaddersFindWhatAScanFinds(t *testing.T) {
	for _, resources := range []string{"cpu", "all"} {
		in := testkit.Generated(t, "traces", 700, 1, map[string]string{"steps": "15", "resources": resources, "load": "45"})
		for _, d := range detectors {
			found := 0
			probe(t, in, simulate.Model{}, d, selectors[0], func(c *classic) {
				hosts := slices.DeleteFunc(testkit.Priced(t, in).AllHosts(), func(h int32) bool {
					return len(c.VMsOn(h)) == 0
				})
				c.targets.open(hosts)
				for _, h := range hosts[:20] { // so that the lists are not only as they were built
					c.targets.close(h)
					c.targets.reopen(h)
				}
				for v := int32(0); v < int32(len(in.VMs)); v += 5 {
					got, want := c.targets.byLoad.best(v), c.targets.scan(v)
					if got != want && !(math.Abs(got.watts-want.watts) <= 2*sameWatts) {
						t.Fatalf("%s, step %d: VM %d is offered %v, and by a scan %v", d.name, c.Step(), v, got, want)
					}
					if got != noOffer {
						found++
					}
				}
			})
			if found < 100 {
				t.Errorf("%s with %s: only %d VMs found a host", d.name, resources, found)
			}
		}
	}
}

func TestSelectors(t *testing.T) {
	// c and d rise and fall together. The host becomes overloaded in the last step but one.
	in := testkit.Parse(t, `{"power_curves": {"p": {"idle": 100, "max": 200}}, "timeline": {"interval": 100, "steps": 9},
		"hosts": [{"id": "h", "capacity": {"cpu": 400}, "power": "p"}], "vms": [
		{"id": "a", "demand": {"cpu": 100}, "trace": [10, 50, 20, 10, 60, 30, 20, 90, 0], "migration_seconds": 5},
		{"id": "b", "demand": {"cpu": 100}, "trace": [40, 10, 10, 50, 40, 70, 10, 70, 0]},
		{"id": "c", "demand": {"cpu": 100}, "trace": [20, 30, 60, 40, 10, 20, 50, 85, 0]},
		{"id": "d", "demand": {"cpu": 100}, "trace": [21, 32, 59, 41, 12, 20, 52, 86, 0]}]}`)
	for name, wanted := range map[string][]int32{"mmt": {0}, "mu": {1}, "mc": {2, 3}, "rs": {0, 1, 2, 3}} {
		var evicted []int32
		chosen := selectors[slices.IndexFunc(selectors, func(s selector) bool { return s.name == name })]
		probe(t, in, simulate.Model{}, detectors[0], chosen, func(c *classic) {
			if c.overloaded(0, none) {
				evicted = c.evict(evicted, 0)
			}
		})
		if len(evicted) != 1 || !slices.Contains(wanted, evicted[0]) {
			t.Errorf("%s evicts %v, want one of %v", name, evicted, wanted)
		}
	}
}

func TestOnlyCloudSimRegressesOnAConstantHistory(t *testing.T) {
	// a is constant and migrates fastest. c and d rise and fall together.
	in := testkit.Parse(t, `{"power_curves": {"p": {"idle": 100, "max": 200}}, "timeline": {"interval": 100, "steps": 9},
		"hosts": [{"id": "h", "capacity": {"cpu": 300}, "power": "p"}], "vms": [
		{"id": "a", "demand": {"cpu": 100}, "trace": [73, 73, 73, 73, 73, 73, 73, 73, 73], "migration_seconds": 5},
		{"id": "c", "demand": {"cpu": 100}, "trace": [20, 30, 60, 40, 10, 20, 50, 95, 0]},
		{"id": "d", "demand": {"cpu": 100}, "trace": [21, 32, 59, 41, 12, 20, 52, 96, 0]}]}`)
	for model, wanted := range map[simulate.Model][]int32{{}: {0}, {BlindCorrelation: true}: {1, 2}} {
		var evicted []int32
		probe(t, in, model, detectors[0], selectors[len(selectors)-1], func(c *classic) {
			if c.overloaded(0, none) {
				evicted = c.evict(evicted, 0)
			}
		})
		if len(evicted) != 1 || !slices.Contains(wanted, evicted[0]) {
			t.Errorf("%+v: mc evicts %v, want one of %v", model, evicted, wanted)
		}
	}
}
