package greedy

import (
	"cmp"
	"math"
	"slices"

	"github.com/vmpack/vmpack/algorithms/internal/pricing"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// MBFD gives each VM, by falling CPU demand, the host whose draw it raises least.
// Unless every host has a power curve, it takes the host that raises the total least.
var MBFD = solve.Algorithm{
	Name:     "mbfd",
	Summary:  "modified best fit decreasing: each VM takes the host where it adds the least power",
	Citation: "after Beloglazov, Abawajy and Buyya, Future Generation Computer Systems 28 (5), 2012",
	Solve:    onePass(mostCPUFirst, leastAddedPower),
}

func mostCPUFirst(p *placement.Problem, vms []int32) {
	p.SortLargestFirst(vms)
	if p.CPU != instance.None {
		placement.SortFalling(vms, func(v int32) float64 { return float64(p.Demand(v)[p.CPU]) })
	}
}

func leastAddedPower(_ *solve.Job, s *placement.State) placement.Chooser {
	rule := addedTotal
	if s.Problem.CanPrice(instance.Power) {
		rule = addedPower
	}
	hosts := pricing.NewIndex(s, s.Problem.AllHosts(), rule(s))
	return hosts.Chooser(hosts.Cheapest, nil)
}

// addedPower has two traits: the utilization of cpu, and what a unit adds to it.
func addedPower(s *placement.State) pricing.Rule {
	p, unit := s.Problem, slices.Repeat([]int64{1}, len(s.Problem.Resources))
	cpuOf, typical := func(int32) float64 { return 0 }, 0.0
	if p.CPU != instance.None {
		cpuOf, typical = func(v int32) float64 { return float64(p.Demand(v)[p.CPU]) }, p.Asked.Mean[p.CPU]
	}
	return pricing.Rule{
		Price: func(_, h int32, load []int64) float64 { return addedWatts(s, p.TypeOf(h).Curve, h, load) },
		Grain: 1e-10 * largestPeak(p), Scales: []float64{1, pricing.PerUnitScale * typical},
		Describe: func(h int32, traits []float64) {
			traits[0], traits[1] = p.CPUShare(p.Hosts[h].Type, s.Load(h)), p.CPUShare(p.Hosts[h].Type, unit)
		},
		Floor: func(v int32, box *pricing.Box) float64 {
			return leastAddedWatts(p.HostTypes[box.Type].Curve, box, 0, cpuOf(v)*box.Low[1])
		},
	}
}

// addedTotal has one trait: what waking the host costs.
func addedTotal(s *placement.State) pricing.Rule {
	p, w, rising := s.Problem, s.Problem.Weights, s.Problem.Is(placement.Rising)
	return pricing.Rule{
		Price: func(v, h int32, _ []int64) float64 { return s.Delta(v, h) }, Grain: 1e-10 * cmp.Or(slices.Max(w[:]), 1),
		Scales: []float64{1},
		Describe: func(h int32, traits []float64) {
			traits[0] = 0
			if !s.IsActive(h) {
				traits[0] = p.RunningCost(p.Hosts[h].Type, s.Load(h))
			}
		},
		Floor: func(v int32, box *pricing.Box) float64 {
			if !rising {
				return math.Inf(-1)
			}
			if p.VMs[v].Current == placement.None {
				return box.Low[0]
			}
			return box.Low[0] + w[instance.Migrations] + s.Delta(v, placement.None)
		},
		Unalike: p.Graph != nil && w[instance.Traffic] > 0,
	}
}
