package greedy

import (
	"cmp"
	"math"

	"github.com/vmpack/vmpack/algorithms/internal/pricing"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// addedWatts returns what host h would draw more under a higher load, its idle draw included if it sleeps.
func addedWatts(s *placement.State, curve *instance.Curve, h int32, load []int64) float64 {
	p := s.Problem
	added := curve.Watts(p.CPUShare(p.Hosts[h].Type, load))
	if s.IsActive(h) {
		added -= curve.Watts(p.CPUShare(p.Hosts[h].Type, s.Load(h)))
	}
	return added
}

// leastAddedWatts is the floor of addedWatts for a step in the utilization of cpu, which is the given trait.
func leastAddedWatts(curve *instance.Curve, box *pricing.Box, trait int, step float64) float64 {
	watts := leastRise(curve, box.Low[trait], box.High[trait], step)
	if !box.Active {
		watts += curve.Points[0]
	}
	return watts
}

// leastRise returns the least by which a curve rises from a utilization between low and high to one that is higher by step.
// Across several pieces it goes by the flattest.
func leastRise(c *instance.Curve, low, high, step float64) float64 {
	pieces := float64(len(c.Points) - 1)
	high = max(low, min(high, 1-step)) // a fuller host has no room
	first, last := int(low*pieces), min(int((high+step)*pieces), len(c.Points)-2)
	if c.Exponent == 1 && (first == last || (high-low)*pieces > 1) {
		flattest := math.MaxFloat64
		for i := first; i <= last; i++ {
			if rise := c.Points[i+1] - c.Points[i]; rise < flattest {
				flattest = rise
			}
		}
		return flattest * pieces * min(step, 1-low)
	}
	// The rise is monotonic except where it begins or ends at a corner.
	least := min(c.Watts(low+step)-c.Watts(low), c.Watts(high+step)-c.Watts(high))
	for i := first + 1; i <= last; i++ {
		corner := float64(i) / pieces
		if corner < high {
			least = min(least, c.Watts(corner+step)-c.Points[i])
		}
		if corner-step > low {
			least = min(least, c.Points[i]-c.Watts(corner-step))
		}
	}
	return least
}

// largestPeak returns the most that any host draws, or 1 if that is nothing.
func largestPeak(p *placement.Problem) (peak float64) {
	for _, t := range p.HostTypes {
		peak = max(peak, t.Curve.Watts(1))
	}
	return cmp.Or(peak, 1)
}
