package greedy

import (
	"iter"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// survey serves the rules that must price every host that fits. It spares them the hosts that are
// full, and all but the first of the sleeping hosts that are alike.
type survey struct {
	state  *placement.State
	index  *placement.Index // active hosts first
	kinds  [][]int32        // the sleeping hosts of each type and site, in ascending order
	kindOf []int32          // per host
	after  []int64
	priced int // calls of loadWith
}

func newSurvey(s *placement.State) *survey {
	p := s.Problem
	u := &survey{state: s, index: placement.NewIndex(s, p.AllHosts(), activeFirst(s)), kindOf: make([]int32, len(p.Hosts))}
	kinds := map[[2]int32]int32{}
	for h, host := range p.Hosts {
		key := [2]int32{host.Type, host.Site}
		if _, known := kinds[key]; !known {
			kinds[key], u.kinds = int32(len(u.kinds)), append(u.kinds, nil)
		}
		u.kindOf[h] = kinds[key]
		u.file(int32(h))
	}
	return u
}

func activeFirst(s *placement.State) func(h int32) float64 {
	return func(h int32) float64 {
		if s.IsActive(h) {
			return 0
		}
		return 1
	}
}

func (u *survey) chooser(pick func(v int32) int32) placement.Chooser {
	return placement.Chooser{Pick: pick, Changed: func(h int32) {
		u.index.Update(h)
		u.file(h)
	}}
}

// file lists host h with its kind if it can be woken, and takes it off the list otherwise.
func (u *survey) file(h int32) {
	kind := &u.kinds[u.kindOf[h]]
	asleep := !u.state.IsActive(h) && u.state.Problem.Hosts[h].State == instance.On
	switch i, listed := slices.BinarySearch(*kind, h); {
	case asleep && !listed:
		*kind = slices.Insert(*kind, i, h)
	case !asleep && listed:
		// Hosts wake from the front, so closing the gap from there moves the fewest.
		copy((*kind)[1:], (*kind)[:i])
		*kind = (*kind)[1:]
	}
}

// active returns the active hosts on which VM v fits.
func (u *survey) active(v int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for h := range u.index.Fitting(v) {
			if !u.state.IsActive(h) || !yield(h) {
				return
			}
		}
	}
}

// all returns the active hosts on which VM v fits, and then the first such sleeping host of each kind.
func (u *survey) all(v int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		s := u.state
		for h := range u.active(v) {
			if !yield(h) {
				return
			}
		}
		for _, kind := range u.kinds {
			if len(kind) == 0 || !placement.Within(s.Problem.Demand(v), s.Problem.TypeOf(kind[0]).Largest) {
				continue
			}
			if i := slices.IndexFunc(kind, func(h int32) bool { return s.Fits(v, h) }); i >= 0 && !yield(kind[i]) {
				return
			}
		}
	}
}

// loadWith returns the load of host h with VM v on it. The view lasts until the next call.
func (u *survey) loadWith(v, h int32) []int64 {
	s := u.state
	u.priced++
	u.after = append(u.after[:0], s.Load(h)...)
	if !s.Stranded(v) || s.Problem.VMs[v].Current != h {
		for r, amount := range s.Problem.Demand(v) {
			u.after[r] += amount
		}
	}
	return u.after
}

// addedWatts returns what host h would draw more under a higher load, its idle draw included if it sleeps.
func addedWatts(s *placement.State, h int32, load []int64) float64 {
	hostType := s.Problem.Hosts[h].Type
	added := s.Problem.Watts(hostType, load)
	if s.IsActive(h) {
		added -= s.Problem.Watts(hostType, s.Load(h))
	}
	return added
}

// cheapest returns the host with the least price, or None. Of prices that differ only by rounding,
// the first stands unless prefer, if set, favors a later host.
func cheapest(hosts iter.Seq[int32], price func(h int32) float64, prefer func(h, over int32) bool) int32 {
	const rounding = 1e-9
	best, least := int32(placement.None), 0.0
	for h := range hosts {
		cost, margin := price(h), rounding*(math.Abs(least)+1e-3)
		if best == placement.None || cost < least-margin || (cost <= least+margin && prefer != nil && prefer(h, best)) {
			best, least = h, cost
		}
	}
	return best
}
