package greedy

import (
	"cmp"
	"slices"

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
		slices.SortStableFunc(vms, func(a, b int32) int { return cmp.Compare(p.Demand(b)[p.CPU], p.Demand(a)[p.CPU]) })
	}
}

func leastAddedPower(_ *solve.Job, s *placement.State) placement.Chooser {
	p, hosts := s.Problem, newSurvey(s)
	if p.CanPrice(instance.Power) {
		added, asleep, steps := func(v, h int32) float64 { return addedWatts(s, h, hosts.loadWith(v, h)) }, activeFirst(s), 1e10/largestPeak(p)
		return hosts.ranked(p.CPU,
			func(v, h int32) float64 { return grade(added(v, h), steps, asleep(h)/2) },
			func(v int32) int32 { return cheapest(hosts.all(v), func(h int32) float64 { return added(v, h) }, nil) })
	}
	return hosts.chooser(func(v int32) int32 {
		added := func(h int32) float64 { return s.Delta(v, h) }
		if p.Graph != nil && len(p.Peers(v)) > 0 {
			// Sleeping hosts of one kind differ in how far they are from the peers.
			return cheapest(hosts.index.Fitting(v), added, nil)
		}
		return cheapest(hosts.all(v), added, nil)
	})
}
