package instance_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/instance"
)

// oneResource builds a host of each capacity and a VM of each demand. The first so many run on the first host.
func oneResource(t *testing.T, capacities, demands []float64, running int) *instance.Instance {
	t.Helper()
	var hosts []instance.HostSpec
	for h, capacity := range capacities {
		hosts = append(hosts, instance.HostSpec{ID: fmt.Sprint(h),
			Capacity: instance.Amounts{{Resource: "r", Value: capacity}}})
	}
	vms := make([]instance.VMSpec, len(demands))
	for v, demand := range demands {
		vms[v] = instance.VMSpec{ID: fmt.Sprint(v), Demand: instance.Amounts{{Resource: "r", Value: demand}}}
		if v < running {
			vms[v].Host = "0"
		}
	}
	in, err := (&instance.Spec{Hosts: slices.Values(hosts), VMs: slices.Values(vms)}).Build()
	if err != nil {
		t.Fatal(err)
	}
	return in
}

// fit returns how many of the VMs, in order, the first host takes.
func fit(in *instance.Instance) int {
	room := in.HostTypes[0].Limit[0]
	for v, demand := range in.Demands {
		room -= demand
		if room < 0 {
			return v
		}
	}
	return len(in.VMs)
}

// checkHeadroom checks that no load can come near to overflow.
func checkHeadroom(t *testing.T, in *instance.Instance) {
	t.Helper()
	const most = math.MaxInt64 / 60
	for r := range in.Resources {
		loads := map[int32]float64{}
		for v, vm := range in.VMs {
			demand := in.Demand(int32(v))[r]
			if vm.Current != none {
				loads[vm.Current] += float64(demand)
			}
			if demand < 0 || demand > most || loads[vm.Current] > most {
				t.Fatalf("VM %d: demand %d, load %g", v, demand, loads[vm.Current])
			}
		}
		for _, host := range in.HostTypes {
			if host.Largest[r] < 0 || host.Largest[r] > host.Limit[r] ||
				host.Limit[r] > most || math.IsInf(host.Full[r], 0) {
				t.Fatalf("host type %+v", host)
			}
		}
	}
}

func TestFit(t *testing.T) {
	const gib = 1 << 30
	sixths := slices.Repeat([]float64{0.16666666666666666}, 7)
	tests := []struct {
		name     string
		capacity float64
		demands  []float64
		want     int
	}{
		{"decimal fractions", 0.3, []float64{0.1, 0.2, 0.1}, 2},
		{"sixths", 1, sixths, 6},
		{"sixths that were rounded up", 1, slices.Repeat([]float64{0.1666666666666667}, 7), 6},
		{"a billionth too much", 1, []float64{0.5, 0.500000001}, 1},
		{"a billionth too much of sixths", 1, append(sixths[:6:6], 1e-9), 6},
		{"bytes", 1024 * gib, []float64{1000 * gib, 24*gib - 4096, 4096, 4096}, 3},
		{"sixths before a giant", 1, append(sixths[:6:6], 1e30), 6},
		{"endless capacity", 1e30, sixths, 7},
		{"no capacity", 0, []float64{0, 1e-300}, 1},
	}
	for _, test := range tests {
		in := oneResource(t, []float64{test.capacity}, test.demands, 0)
		if got := fit(in); got != test.want {
			t.Errorf("%s: %d VMs fit, want %d", test.name, got, test.want)
		}
		checkHeadroom(t, in)
	}
}

func TestUnitIsTheGreatestCommonDivisor(t *testing.T) {
	for _, test := range []struct {
		demands []float64
		unit    float64
		want    []int64
	}{
		{[]float64{3, 3, 11}, 1, []int64{3, 3, 11}},
		{[]float64{4, 0, 1.25, 0.5}, 0.25, []int64{16, 0, 5, 2}},
		{[]float64{6.68, 1.14}, 0.02, []int64{334, 57}},
		{[]float64{1 << 31, 3 << 30}, 1 << 30, []int64{2, 3}},
		{[]float64{2, 4, 1e25}, 2, []int64{1, 2, 1 << 57}},
		{[]float64{0}, 1, []int64{0}},
	} {
		in := oneResource(t, []float64{10 << 30}, test.demands, 0)
		if diff := cmp.Diff(test.unit, in.Resources[0].Unit) + cmp.Diff(test.want, in.Demands); diff != "" {
			t.Errorf("%v:\n%s", test.demands, diff)
		}
	}
}

func TestAmountKnowsOversizedDemands(t *testing.T) {
	demands := []float64{1e25, 2, 10.0 / 3 * 7, 4}
	in := oneResource(t, []float64{10}, demands, 0)
	for v, want := range demands {
		if got := in.Amount(int32(v), 0); got != want {
			t.Errorf("VM %d asks for %g, want %g", v, got, want)
		}
	}
}

func TestIntegersAgreeWithRealNumbers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		size, digits := math.Pow(10, float64(rng.IntN(30)-15)), math.Pow(10, float64(rng.IntN(20)))
		demands, total := make([]float64, 1+rng.IntN(20)), 0.0
		for v := range demands {
			demands[v] = math.Ceil(rng.Float64()*digits) / digits * size
			total += demands[v]
		}
		other, running := total*rng.Float64()*1000, rng.IntN(len(demands)+1)
		for share, want := range map[float64]bool{1e10: true, 1: true, 1 - 1e-10: false, 1e-10: false} {
			in := oneResource(t, []float64{total * share, other}, demands, running)
			if got := fit(in) == len(demands); got != want {
				t.Fatalf("%v on %g of their sum, beside a host of %g: fit is %t", demands, share, other, got)
			}
			checkHeadroom(t, in)
		}
	}
}
