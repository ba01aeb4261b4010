package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// relieveHosts mends host after host that has stranded VMs, by moves into free room
// alone. Those that need fewest come first.
func (o *oscillator) relieveHosts() {
	s, price := o.state, o.price
	o.price = o.mostPrice()
	hosts := slices.DeleteFunc(slices.Clone(s.Active()), func(h int32) bool { return !s.HasStranded(h) })
	// Where the moves do not last for all, they go to the hosts with most stranded VMs.
	placement.SortFalling(hosts, func(h int32) (stranded float64) {
		for _, v := range s.VMsOn(h) {
			if s.Stranded(v) {
				stranded++
			}
		}
		return stranded + o.uniform()
	})
	for _, moves := range []int{1, 2, 4, mostCarried} {
		hosts = slices.DeleteFunc(hosts, func(h int32) bool {
			return !o.proceed(0) || o.attempt(math.Inf(1), func() bool { return o.relieveWithin(h, moves) })
		})
	}
	o.price = price
}

func (o *oscillator) relieveWithin(h int32, moves int) bool {
	s := o.state
	o.sendHome(slices.DeleteFunc(slices.Clone(s.VMsOn(h)), func(v int32) bool {
		return !s.Stranded(v) || o.search.isHopeless(v)
	}))
	for len(o.pool) <= moves && s.Overloaded(h) {
		v := o.mostRelieving(h)
		if v == placement.None {
			return false
		}
		o.lift(v)
		o.pool = append(o.pool, v)
	}
	slices.Reverse(o.pool)
	return len(o.pool) <= moves && o.insertPool() && o.settle() && o.feasible()
}

// mostRelieving returns the smallest of the VMs whose leaving would leave host h least overloaded, or None.
func (o *oscillator) mostRelieving(h int32) int32 {
	best, least := int32(placement.None), math.Inf(1)
	for _, v := range o.state.VMsOn(h) {
		left := reliefSizeShare * o.problem.Size(v)
		for k, amount := range o.problem.Demand(v) {
			left += o.excess(k, -o.state.Free(h)[k]-amount)
		}
		if left < least && o.movable(v) {
			best, least = v, left
		}
		o.effort += 15
	}
	return best
}
