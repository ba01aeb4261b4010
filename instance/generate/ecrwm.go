package generate

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/param"
)

var ecrwm = Family{
	Name:       "ecrwm",
	Summary:    "an overcommitted OpenStack cluster: three host types, five VM sizes",
	DefaultVMs: 600,
	Params: []param.Spec{
		hostsParam("30 and one for every 20 VMs"),
		{Name: "spread", Usage: "standard deviation of the VM size, in steps", Default: 1, Min: 0, Max: 10},
		{Name: "fleet", Usage: "three sizes of host, the smallest first; or in turn, and equal in all or in cores",
			Choices: []string{"mixed", "equal", "equal-cores"}},
	},
	spec: ecrwmSpec,
}

var (
	// Cores, GB and Mb/s. Each idles at 70 % of its peak.
	ecrwmServers = []server{
		{"small", []float64{8, 64, 1000}, 175, 250},
		{"medium", []float64{8, 128, 2000}, 210, 300},
		{"large", []float64{12, 128, 2000}, 280, 400},
	}
	ecrwmSizes = [][]float64{{1, 0.5, 10}, {2, 2, 20}, {4, 4, 40}, {6, 8, 60}, {8, 16, 100}}
)

func ecrwmSpec(r recipe) *instance.Spec {
	count, spread := cmp.Or(r.params.Int("hosts"), max(30, ceilDiv(r.vms, 20))), r.params.Float("spread")
	hosts := ecrwmMixed(count)
	switch r.params.Choice("fleet") {
	case "equal":
		hosts = ecrwmInTurn(count, 0)
	case "equal-cores":
		hosts = ecrwmInTurn(count, 1)
	}
	return &instance.Spec{
		Header: instance.Header{
			Curves:     curvesOf(ecrwmServers),
			Overcommit: amounts(cpuMem, 16, 1.5),
			// The paper's 0.8 × power ÷ largest peak + 0.2 × wastage, scaled to watts.
			Objective: map[instance.Term]float64{instance.Power: 1, instance.Wastage: 100},
		},
		Hosts: hosts,
		VMs: r.eachVM(cpuMemNet, func(rng *rand.Rand, _ int, demand []float64) {
			size := len(ecrwmSizes)/2 + int(math.Round(rng.NormFloat64()*spread))
			copy(demand, ecrwmSizes[min(max(size, 0), len(ecrwmSizes)-1)])
		}),
	}
}

func ecrwmMixed(count int) iter.Seq[instance.HostSpec] {
	return each(len(ecrwmServers), func(i int) instance.HostSpec {
		s, share := ecrwmServers[i], ceilDiv(count-i, len(ecrwmServers))
		return instance.HostSpec{ID: s.name, Count: &share, Capacity: amounts(cpuMemNet, s.capacity...), Power: s.name}
	})
}

// ecrwmInTurn gives all hosts the cores of the medium size, so that those with the least power hold as many VMs as any.
// From one type to the next, memory and bandwidth grow by a share of the medium size.
func ecrwmInTurn(count int, growth float64) iter.Seq[instance.HostSpec] {
	medium := ecrwmServers[1].capacity
	return each(count, func(h int) instance.HostSpec {
		kind := h % len(ecrwmServers)
		factor := 1 + growth*float64(kind)
		return instance.HostSpec{
			ID: numbered("host-", h), Power: ecrwmServers[kind].name,
			Capacity: amounts(cpuMemNet, medium[0], factor*medium[1], factor*medium[2]),
		}
	})
}
