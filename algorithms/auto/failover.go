package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// The driver finds restarts for every offer, and adds the hosts on standby that they need.
// This file steers the search to placements that survive a failure, on the best set of hosts.

// protect makes the placement survive a failure where it does not: it empties hosts on which the
// exposed VMs could restart, and keeps the worker off them from then on.
func (w *worker) protect(work int) {
	if !w.Problem.Failover {
		return
	}
	for inTime := w.lasting(work); inTime() && w.proceed(w.offerWork()); {
		exposures := plan.Exposures(w.state)
		if len(exposures) == 0 {
			w.offer()
			return
		}
		exposure := exposures[w.below(len(exposures))]
		spare := w.spareFor(exposure.VMs[0], exposure.Host)
		if spare == placement.None {
			w.own(w.hosts)
			return
		}
		others := slices.DeleteFunc(slices.Clone(w.scope.hosts), func(h int32) bool { return h == spare })
		if w.force(others, slices.Clone(w.state.VMsOn(spare)), w.lasting(work/4)) {
			w.own(others)
		}
	}
}

// spareFor draws an active host, other than its own, that VM v may run on; the emptier, the likelier.
func (w *worker) spareFor(v, own int32) int32 {
	best, least := int32(placement.None), math.Inf(1)
	for _, h := range w.scope.awake {
		vms := w.state.VMsOn(h)
		if load := float64(len(vms)) * w.exponential(); h != own && len(vms) > 0 && load < least && w.Problem.Allows(v, h) && w.allMovable(vms) {
			best, least = h, load
		}
	}
	return best
}

// standbyHosts returns the hosts, ascending, that the outcome of a placement keeps on only for restarts.
func standbyHosts(s *placement.State, outcome plan.Outcome) []int32 {
	hosts := slices.DeleteFunc(slices.Clone(outcome.Restarts), func(h int32) bool { return h == placement.None || s.IsActive(h) })
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// spareMoves offers the placement without those migrations off hosts on standby that failover does not need.
// Polishing cannot see these savings, as it takes such hosts to be off.
func (w *worker) spareMoves(work int) {
	s := w.state
	if !w.Problem.Failover || s.Migrated() == 0 || s.Migrated() > w.allowance || !s.Settled() {
		return
	}
	inTime, best := w.lasting(work), plan.Realize(s, 0, nil)
	defer s.Undo(s.Mark())
	for _, h := range standbyHosts(s, best) {
		for _, v := range w.start.VMsOn(h) {
			if !inTime() || !w.proceed(w.offerWork()) || !s.Fits(v, h) {
				continue
			}
			mark := s.Mark()
			s.Move(v, h)
			if outcome := plan.Realize(s, 0, nil); w.conclude(mark, outcome.Score.Better(best.Score)) {
				best = outcome
			}
		}
	}
	w.offer()
}

// useStandby anneals on the hosts that the best placement has on, standby included, and at times with one of them
// traded for another. All of them stay on meanwhile: else the search would pay moves to empty a host that failover keeps on anyway.
func (w *worker) useStandby(work int) {
	if !w.Problem.Failover || w.waiting(w.best) || !w.proceed(w.offerWork()) {
		return
	}
	s, scope := w.state, w.scope.hosts
	own := s.Assignment(nil)
	defer func() {
		s.KeepOn(nil)
		s.Assign(own)
		w.own(scope)
	}()
	s.CopyFrom(w.best)
	fleet := slices.Concat(s.Active(), standbyHosts(s, plan.Realize(s, 0, nil)))
	slices.Sort(fleet)
	if len(fleet) == 0 {
		return
	}
	if i, other := w.below(len(fleet)), w.oneOf(w.hosts); w.below(4) > 0 && !slices.Contains(fleet, other) && w.allMovable(s.VMsOn(fleet[i])) {
		leaving := slices.Clone(s.VMsOn(fleet[i]))
		if fleet[i] = other; !w.force(fleet, leaving, w.lasting(work/4)) {
			return
		}
	}
	s.KeepOn(fleet)
	w.own(fleet)
	start := w.work
	offer := func() {
		s.KeepOn(nil)
		w.offer()
		s.KeepOn(fleet)
	}
	w.annealer.anneal(func() float64 {
		if w.work >= w.nextOffer && s.Score().Better(w.score) {
			offer()
		}
		return float64(w.work-start) / float64(work)
	})
	offer()
}
