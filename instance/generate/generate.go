// Package generate makes synthetic instances. The same family, size, seed and settings always
// give the same instance.
//
// A family yields an instance.Spec, whose Build gives an instance to solve and whose WriteJSON
// gives a file. Its VMs are drawn while they are consumed, so even millions take little memory.
package generate

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/param"
	"github.com/vmpack/vmpack/internal/suggest"
)

// Family is one kind of synthetic instance.
type Family struct {
	Name       string
	Summary    string
	DefaultVMs int
	Params     []param.Spec

	spec func(recipe) *instance.Spec
}

// Families returns all families.
func Families() []Family {
	return []Family{cloud, ecrwm, gao, htes, planted, traces, deadline, mqlb, npfr, rsbp}
}

// Lookup returns the family with the given name.
func Lookup(name string) (Family, error) {
	return suggest.Find("family", name, Families(), func(f Family) string { return f.Name })
}

// Spec describes the family's instance with so many VMs. Settings give parameters by name, as text.
func (f Family) Spec(vms int, seed int, settings map[string]string) (*instance.Spec, error) {
	if vms < 1 || vms > instance.MaxVMs {
		return nil, fmt.Errorf("the number of VMs must be from 1 to %d, not %d", instance.MaxVMs, vms)
	}
	values, err := param.Parse(f.Params, settings)
	if err != nil {
		return nil, err
	}
	spec := f.spec(recipe{params: values, vms: vms, seed: seed})
	spec.Name = fmt.Sprintf("%s-%d-seed-%d", f.Name, vms, seed)
	return spec, nil
}

// recipe is all that an instance of a family depends on.
type recipe struct {
	params param.Values
	vms    int
	seed   int
}

// aspect is a part of an instance that has random numbers of its own. That lets each sequence of
// a Spec run alone and again, and keeps the VMs the same when only, say, traffic is switched on.
type aspect uint64

const (
	demands aspect = iota
	hardware
	network
	groups
	placement
	rules
	rates
	order
	loads
	lives
	arrivals
)

func (r recipe) random(of aspect) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], uint64(r.seed))
	binary.LittleEndian.PutUint64(key[8:], uint64(of))
	return rand.New(rand.NewChaCha8(key))
}

// shuffledVMs returns the numbers of all VMs in a random order.
func (r recipe) shuffledVMs() []int32 {
	vms := make([]int32, r.vms)
	for v := range vms {
		vms[v] = int32(v)
	}
	r.random(order).Shuffle(len(vms), func(i, j int) { vms[i], vms[j] = vms[j], vms[i] })
	return vms
}

// runs cuts the VMs into runs, from first up to end, of shortest to longest. The last may be shorter.
func (r recipe) runs(shortest, longest int) iter.Seq2[int, int] {
	return func(yield func(first, end int) bool) {
		rng := r.random(groups)
		for first := 0; first < r.vms; {
			end := min(first+shortest+rng.IntN(longest-shortest+1), r.vms)
			if !yield(first, end) {
				return
			}
			first = end
		}
	}
}

// eachVM yields the VMs vm-1, vm-2, and so on, with the demands that draw returns.
func (r recipe) eachVM(resources []string, draw func(rng *rand.Rand, v int, demand []float64)) iter.Seq[instance.VMSpec] {
	return func(yield func(instance.VMSpec) bool) {
		rng := r.random(demands)
		values, demand := make([]float64, len(resources)), instance.Amounts{}
		for v := range r.vms {
			draw(rng, v, values)
			demand = appendAmounts(demand[:0], resources, values)
			if !yield(instance.VMSpec{ID: vmID(v), Demand: demand}) {
				return
			}
		}
	}
}

var (
	cpuMem    = []string{"cpu", "mem"}
	cpuMemNet = []string{"cpu", "mem", "net"}
)

func amounts(resources []string, values ...float64) instance.Amounts {
	return appendAmounts(nil, resources, values)
}

func appendAmounts(list instance.Amounts, resources []string, values []float64) instance.Amounts {
	for r, resource := range resources {
		list = append(list, instance.Amount{Resource: resource, Value: values[r]})
	}
	return list
}

// numbered returns the id of the i-th of something, counting from 0 as ids count from 1.
func numbered(prefix string, i int) string { return prefix + strconv.Itoa(i+1) }

func vmID(v int) string { return numbered("vm-", v) }

func only[T any](item T) iter.Seq[T] { return slices.Values([]T{item}) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// hundredths rounds to two decimals, but not to 0.
func hundredths(x float64) float64 { return max(math.Round(x*100), 1) / 100 }
