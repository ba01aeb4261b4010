package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// The driver plans for every offer and cuts back what max_migrations or failover do not allow.
// This file steers the search to placements that need no cutting back.

// rationed reports whether max_migrations can bind.
func (s *search) rationed() bool {
	return s.Problem.Running() && s.Problem.MaxMigrations != instance.Unlimited
}

// ration sets the migrations that the worker may make, so that moves are left for the parking that a placement needs.
func (w *worker) ration(state *placement.State) {
	if w.rationed() && state.Settled() {
		parking := min(plan.Parkings(state), w.Problem.MaxMigrations/2)
		w.allowance = w.Problem.MaxMigrations - parking
		w.work += w.offerWork()
	}
}

// adjustToll raises the surcharge on migrations while the allowance is nearly used up, and lowers it
// otherwise. It settles at what the last migration gains, so that those that gain less are undone
// and leave room for better ones. That room shrinks as done, the share of the cooling, nears 1.
func (a *annealer) adjustToll(done float64) {
	const changePerSweep, roomShare, leastRoom = 0.01, 0.01, 6
	if a.toll == 0 {
		a.toll = a.perVM
	}
	change := 1 + changePerSweep*batch/float64(batch+a.scope.vms)
	room := (1 - done) * min(leastRoom+roomShare*float64(a.allowance), float64(a.allowance)/2)
	if float64(a.state.Migrated()) >= float64(a.allowance)-room {
		a.toll = min(a.toll*change, a.perVM*float64(len(a.Problem.VMs)))
	} else {
		a.toll = max(a.toll/change, a.cold)
	}
}

// affords reports whether the state, which had that many migrations before a move, may keep the move.
func (a *annealer) affords(before int) bool { return a.state.Migrated() <= max(a.allowance, before) }

// tollOn returns the surcharge on the migrations that VMs add, or take back, by changing hosts.
func (a *annealer) tollOn(from, to int32, vms ...int32) (toll float64) {
	for _, v := range vms {
		switch a.Problem.VMs[v].Current {
		case placement.None:
		case from:
			toll += a.toll
		case to:
			toll -= a.toll
		}
	}
	return toll
}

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

// spareMoves offers the placement without those migrations off hosts on standby that failover does not need.
// The search cannot see these savings, as it takes such hosts to be off.
func (w *worker) spareMoves(work int) {
	s := w.state
	if !w.Problem.Failover || s.Migrated() == 0 || s.Migrated() > w.allowance || !s.Settled() {
		return
	}
	inTime, best := w.lasting(work), plan.Realize(s, 0)
	standby := slices.DeleteFunc(slices.Clone(best.Restarts), func(h int32) bool { return h == placement.None || s.IsActive(h) })
	slices.Sort(standby)
	defer s.Undo(s.Mark())
	for _, h := range slices.Compact(standby) {
		for _, v := range w.start.VMsOn(h) {
			if !inTime() || !w.proceed(w.offerWork()) || !s.Fits(v, h) {
				continue
			}
			mark := s.Mark()
			s.Move(v, h)
			if outcome := plan.Realize(s, 0); w.conclude(mark, outcome.Score.Better(best.Score)) {
				best = outcome
			}
		}
	}
	w.offer()
}
