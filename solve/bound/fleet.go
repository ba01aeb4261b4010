package bound

import (
	"cmp"
	"math"
	"slices"
)

// FleetCost returns a running cost that given numbers of active hosts, per host type, cannot beat with a demand for
// each resource. It is +Inf if they cannot hold it, after the failure of any one where the problem asks for that.
func (r *Relaxation) FleetCost(counts []int, demand []float64) (cost float64) {
	p := r.Problem
	for k, amount := range demand {
		room, lost := 0.0, 0.0
		for t, hosts := range counts {
			if limit := float64(p.HostTypes[t].Limit[k]); hosts > 0 {
				room, lost = room+float64(hosts)*limit, max(lost, limit)
			}
		}
		if p.Failover {
			room -= max(0, lost-r.mostPinned[k])
		}
		if amount > room {
			return math.Inf(1)
		}
	}
	// The load goes first to the stretches of the hosts' convex hulls that cost least per unit.
	type stretch struct{ load, slope float64 }
	var stretches []stretch
	for i := range r.Classes {
		class := &r.Classes[i]
		hosts := float64(counts[class.Type])
		cost += hosts * class.idle()
		for j := 1; hosts > 0 && j < len(class.hull); j++ {
			from, to := class.hull[j-1], class.hull[j]
			stretches = append(stretches,
				stretch{hosts * (to.Load - from.Load), (to.Cost - from.Cost) / (to.Load - from.Load)})
		}
	}
	if p.CPU < 0 {
		return cost
	}
	slices.SortFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.slope, b.slope) })
	left := demand[p.CPU]
	for _, s := range stretches {
		cost += min(left, s.load) * s.slope
		left -= min(left, s.load)
	}
	return cost + r.commonSlope*demand[p.CPU]
}
