package auto

import (
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// regroup moves the whole group of each waiting VM to where there is much room, as it may be tied to a full domain.
func (o *oscillator) regroup(inTime func() bool) {
	p, s := o.problem, o.state
	running, fresh := o.queues()
	if len(running) > 0 {
		fresh = nil
	}
	for _, v := range slices.Concat(running, fresh) {
		if s.Host(v) != placement.None || !p.InGroup(v) || !inTime() || !o.proceed(0) {
			continue
		}
		listed := map[int32]bool{v: true}
		group := p.GrowGroup([]int32{v}, map[int32]bool{}, func(u int32) bool {
			joins := !listed[u] && len(listed) < mostShifts && !o.search.isHopeless(u)
			listed[u] = true
			return joins
		})
		o.trial(0, func() bool { return o.resettle(group) })
	}
}

// resettle places a group anew, in its order, from the roomiest of some hosts on.
func (o *oscillator) resettle(group []int32) bool {
	for _, v := range group {
		o.lift(v)
	}
	s, best := o.state, int32(placement.None)
	for range mostTargets {
		h := o.oneOf(o.scope.hosts)
		if s.Admits(group[0], h) && (best == placement.None || s.FreeRoom(h) > s.FreeRoom(best)) {
			best = h
		}
	}
	if best == placement.None {
		return false
	}
	o.put(group[0], best)
	o.pool = append(o.pool[:0], group[1:]...)
	slices.Reverse(o.pool)
	return o.insertPool()
}
