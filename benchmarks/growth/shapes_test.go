package growth_test

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/generate"
	"github.com/vmpack/vmpack/internal/testkit"
)

// shape is a kind of instance, with the most VMs that the limits allow it among the sizes.
type shape struct {
	name string
	most int
	spec func(tb testing.TB, vms int) *instance.Spec
}

const million = 1_000_000

var shapes = []shape{
	{"flavors", million, cloud(nil)},
	{"measured", million, measured},
	{"running", million, cloud(map[string]string{"running": "0.98", "rules": "0.2", "drain": "0.02"})},
	{"100-resources", million / 10, manyResources},
	{"giant-rule", million, giantRule},
	{"different-hosts", million, differentHosts},
	{"few-per-host", million, fewPerHost},
	{"clusters", million, clusters},
	{"overfull", million, overfull},
	{"dense-traffic", million, denseTraffic},
	{"large-graph", million, cloud(map[string]string{"traffic": "1"})}, // of over 100,000 nodes at a million VMs
}

func cloud(settings map[string]string) func(testing.TB, int) *instance.Spec {
	return func(tb testing.TB, vms int) *instance.Spec {
		tb.Helper()
		f, err := generate.Lookup("cloud")
		testkit.Check(tb, err)
		spec, err := f.Spec(vms, 9, settings)
		testkit.Check(tb, err)
		return spec
	}
}

var measured = cloud(map[string]string{"sizes": "measured"})

func listed[T any](n int, item func(i int, random *rand.Rand) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		random := rand.New(rand.NewPCG(uint64(n), 9))
		for i := range n {
			if !yield(item(i, random)) {
				return
			}
		}
	}
}

func vmID(v int) string { return "vm-" + strconv.Itoa(v+1) }

func manyResources(_ testing.TB, vms int) *instance.Spec {
	var amounts instance.Amounts
	for r := range 100 {
		amounts = append(amounts, instance.Amount{Resource: fmt.Sprint("r", r), Value: 100})
	}
	return &instance.Spec{
		Hosts: slices.Values([]instance.HostSpec{{ID: "host", Count: new(vms / 4), Capacity: slices.Clone(amounts)}}),
		VMs: listed(vms, func(v int, random *rand.Rand) instance.VMSpec {
			for r := range amounts {
				amounts[r].Value = float64(random.IntN(20))
			}
			return instance.VMSpec{ID: vmID(v), Demand: amounts}
		}),
	}
}

// giantRule lets no host have more than twelve VMs.
func giantRule(tb testing.TB, vms int) *instance.Spec {
	spec := measured(tb, vms)
	all := slices.Collect(listed(vms, func(v int, _ *rand.Rand) string { return vmID(v) }))
	spec.Rules = slices.Values([]instance.RuleSpec{{Kind: instance.Apart, VMs: all, Max: new(12.0)}})
	return spec
}

func differentHosts(tb testing.TB, vms int) *instance.Spec {
	spec := measured(tb, vms)
	spec.Hosts = listed(vms/8, func(h int, random *rand.Rand) instance.HostSpec {
		size := func(least float64) float64 { return math.Round(100*least*(1+3*random.Float64())) / 100 }
		return instance.HostSpec{
			ID: fmt.Sprint("host-", h), Power: spec.Curves[h%len(spec.Curves)].Name,
			Capacity: instance.Amounts{{Resource: "cpu", Value: size(20)},
				{Resource: "mem", Value: size(130)}, {Resource: "net", Value: size(15)}},
		}
	})
	return spec
}

// fewPerHost has eight host types of unlike shapes, each of which takes about four VMs.
func fewPerHost(_ testing.TB, vms int) *instance.Spec {
	amounts := func(random *rand.Rand, least, most int) (a instance.Amounts) {
		for _, resource := range []string{"cpu", "mem", "net"} {
			a = append(a, instance.Amount{Resource: resource, Value: float64(least + random.IntN(most-least))})
		}
		return a
	}
	return &instance.Spec{
		Hosts: listed(8, func(t int, random *rand.Rand) instance.HostSpec {
			capacity := amounts(random, 70, 180)
			cost := capacity[0].Value + capacity[1].Value + capacity[2].Value + float64(random.IntN(100))
			return instance.HostSpec{ID: fmt.Sprint("type", t), Count: new(vms / 10), Capacity: capacity, Cost: &cost}
		}),
		VMs: listed(vms, func(v int, random *rand.Rand) instance.VMSpec {
			return instance.VMSpec{ID: vmID(v), Demand: amounts(random, 5, 60)}
		}),
	}
}

// clusters binds each VM to one of up to a hundred clusters, some of which get twice as many as others.
func clusters(tb testing.TB, vms int) *instance.Spec {
	spec, n := measured(tb, vms), min(100, 2+vms/500)
	spec.Hosts = listed(n*len(spec.Curves), func(i int, _ *rand.Rand) instance.HostSpec {
		generation, size := i/n, float64(2+i/n)
		return instance.HostSpec{
			ID: fmt.Sprint("rack", i), Count: new(1 + vms/n/30), Power: spec.Curves[generation].Name,
			Labels: map[string]string{"cluster": strconv.Itoa(i % n)},
			Capacity: instance.Amounts{{Resource: "cpu", Value: 16 * size},
				{Resource: "mem", Value: 96 * size}, {Resource: "net", Value: 10 * size}},
		}
	})
	unbound := spec.VMs
	spec.VMs = func(yield func(instance.VMSpec) bool) {
		v := 0
		for vm := range unbound {
			vm.Requires = map[string][]string{"cluster": {strconv.Itoa(v % (n + n/2) % n)}}
			v++
			if !yield(vm) {
				return
			}
		}
	}
	return spec
}

func overfull(tb testing.TB, vms int) *instance.Spec {
	spec := measured(tb, vms)
	spec.Overcommit = instance.Amounts{{Resource: "cpu", Value: 0.4}}
	return spec
}

// denseTraffic has every VM talk to about thirty others.
func denseTraffic(tb testing.TB, vms int) *instance.Spec {
	spec := measured(tb, vms)
	spec.Objective = map[instance.Term]float64{instance.Power: 1, instance.Traffic: 1}
	spec.Traffic = listed(15*vms, func(i int, random *rand.Rand) instance.FlowSpec {
		return instance.FlowSpec{A: vmID(i % vms),
			B: vmID((i + random.IntN(200)) % vms), Rate: float64(1+random.IntN(9)) / 10}
	})
	return spec
}
