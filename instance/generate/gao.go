package generate

import (
	"math/rand/v2"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/param"
)

// strongestCorrelation is reached when memory is always in the same half of its range as CPU.
const strongestCorrelation = 0.75

var gao = Family{
	Name:       "gao",
	Summary:    "identical hosts; CPU and memory demands with a chosen correlation",
	DefaultVMs: 200,
	Params: []param.Spec{
		{Name: "correlation", Usage: "of CPU and memory demand", Min: -strongestCorrelation, Max: strongestCorrelation},
		{Name: "mean", Usage: "mean demand, in percent of a host", Default: 25, Min: 1, Max: 45},
	},
	spec: gaoSpec,
}

func gaoSpec(r recipe) *instance.Spec {
	mean := r.params.Float("mean")
	sameHalf := (1 + r.params.Float("correlation")/strongestCorrelation) / 2
	return &instance.Spec{
		Header: instance.Header{
			Curves:     []instance.Curve{{Name: "server", Points: []float64{162, 215}}},
			Overcommit: amounts(cpuMem, 0.9, 0.9),
		},
		Hosts: only(instance.HostSpec{ID: "host", Count: &r.vms, Capacity: amounts(cpuMem, 100, 100), Power: "server"}),
		VMs: r.eachVM(cpuMem, func(rng *rand.Rand, _ int, demand []float64) {
			cpu, mem := 2*rng.Float64(), rng.Float64()
			if (cpu >= 1) == (rng.Float64() < sameHalf) {
				mem++
			}
			demand[0], demand[1] = hundredths(cpu*mean), hundredths(mem*mean)
		}),
	}
}
