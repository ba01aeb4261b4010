package greedy

import (
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// FirstFit gives each VM, as listed, the first host that fits. The hosts that are active at the start come first.
var FirstFit = solve.Algorithm{
	Name:    "ff",
	Summary: "first fit: each VM, as listed, takes the first host with room",
	Solve:   onePass(asListed, firstFit),
}

// FirstFitDecreasing is FirstFit with the largest VMs first.
var FirstFitDecreasing = solve.Algorithm{
	Name:    "ffd",
	Summary: "first fit decreasing: first fit, with the largest VMs first",
	Solve:   onePass(largestFirst, firstFit),
}

// BestFitDecreasing gives each VM, largest first, the active host that it leaves with the least room,
// or else the smallest sleeping one.
var BestFitDecreasing = solve.Algorithm{
	Name:    "bfd",
	Summary: "best fit decreasing: each VM, largest first, takes the host with the least room that fits",
	Solve:   onePass(largestFirst, bestFit),
}

func firstFit(_ *solve.Job, s *placement.State) placement.Chooser {
	return placement.NewIndex(s, s.ActiveFirst(), nil).Chooser(nil)
}

func bestFit(_ *solve.Job, s *placement.State) placement.Chooser {
	return byKey(s, func(h int32) float64 {
		if s.IsActive(h) {
			// This rises with the room as well, but stays below the key of every sleeping host.
			return -1 / (1 + max(0, s.FreeRoom(h)))
		}
		return s.FreeRoom(h)
	})
}
