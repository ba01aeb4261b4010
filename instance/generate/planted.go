package generate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/param"
)

const plantedCapacity = 1000

var planted = Family{
	Name:       "planted",
	Summary:    "full hosts cut into VMs, so the optimum is known: VMs ÷ per_host hosts, rounded up",
	DefaultVMs: 300,
	Params: []param.Spec{
		{Name: "per_host", Usage: "VMs that each host is cut into", Default: 5, Min: 1, Max: 50, Integer: true},
		{Name: "resources", Usage: "number of resources", Default: 3, Min: 1, Max: 32, Integer: true},
		{Name: "spare", Usage: "hosts beyond the optimum, as a share of it", Default: 1, Min: 0, Max: 10},
	},
	spec: plantedSpec,
}

func plantedSpec(r recipe) *instance.Spec {
	perHost := r.params.Int("per_host")
	resources := make([]string, r.params.Int("resources"))
	for i := range resources {
		resources[i] = numbered("r", i)
	}
	optimum := ceilDiv(r.vms, perHost)
	hosts := min(optimum+int(math.Ceil(float64(optimum)*r.params.Float("spare"))), r.vms)

	// pieces holds the size of every VM in every resource, with the VMs of a host side by side.
	pieces := make([][]uint16, len(resources))
	rng := r.random(hardware)
	for i := range pieces {
		pieces[i] = make([]uint16, r.vms)
		for host := range slices.Chunk(pieces[i], perHost) {
			cut(rng, host)
		}
	}
	shuffled := r.shuffledVMs()
	capacity := slices.Repeat([]float64{plantedCapacity}, len(resources))
	return &instance.Spec{
		Hosts: only(instance.HostSpec{ID: "host", Count: &hosts, Capacity: amounts(resources, capacity...)}),
		VMs: r.eachVM(resources, func(_ *rand.Rand, v int, demand []float64) {
			for i := range demand {
				demand[i] = float64(pieces[i][shuffled[v]])
			}
		}),
	}
}

// cut fills sizes with random numbers above 0 that sum to a host's capacity.
func cut(rng *rand.Rand, sizes []uint16) {
	spare := plantedCapacity - len(sizes) // once every piece has 1
	for i := range sizes {
		sizes[i] = uint16(rng.IntN(spare + 1))
	}
	sizes[0] = uint16(spare)
	slices.Sort(sizes)
	previous := uint16(0)
	for i, mark := range sizes {
		sizes[i], previous = mark-previous+1, mark
	}
}
