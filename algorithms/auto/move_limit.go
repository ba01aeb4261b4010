package auto

import (
	"math"

	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// The driver plans for every offer and cuts back what max_migrations does not allow.
// This file steers the search to placements that need no cutting back.

// ration sets the migrations that the worker may make, so that moves are left for the parking that a placement needs.
func (w *worker) ration(state *placement.State) {
	if w.search.rationed && state.Settled() {
		parking := min(plan.Parkings(state), w.problem.MaxMigrations/2)
		w.allowance = w.problem.MaxMigrations - parking
		w.work += w.search.offerWork()
	}
}

// adjustSurcharge raises the surcharge on migrations while the allowance is nearly used up, and lowers it
// otherwise. It settles at what the last migration gains, so that those that gain less are undone
// and leave room for better ones. That room shrinks as done, the share of the cooling, nears 1.
func (a *annealer) adjustSurcharge(done float64) {
	highest := a.search.perVM * float64(len(a.problem.VMs))
	if a.surcharge == 0 && a.search.scarce {
		a.surcharge = highest / float64(1+a.allowance) // coming from above, it lets the best moves go first
	} else if a.surcharge == 0 {
		a.surcharge = a.search.perVM
	}
	unused := float64(a.allowance - a.state.Migrated())
	unused -= (1 - done) * min(leastSpareMoves+spareMoveShare*float64(a.allowance), float64(a.allowance)/2)
	change := surchargePerSweep * batch / float64(batch+a.scope.vms)
	if a.search.scarce {
		change += surchargePerBatch * math.Abs(unused) / float64(1+a.allowance)
	}
	if unused <= 0 {
		a.surcharge = min(a.surcharge*(1+change), highest)
	} else {
		a.surcharge = max(a.surcharge/(1+change), a.search.cold)
	}
}

// affords reports whether the state, which had that many migrations before a move, may keep the move.
func (a *annealer) affords(before int) bool { return a.state.Migrated() <= max(a.allowance, before) }

// surchargeOn returns the surcharge on the migrations that VMs add, or take back, by changing hosts.
func (a *annealer) surchargeOn(from, to int32, vms ...int32) float64 {
	return a.surcharge * float64(a.search.migrations(from, to, vms))
}

// spendMove moves a VM that has migrated, or one whose leaving gains much, to the best of many hosts.
func (a *annealer) spendMove() bool {
	s, v := a.state, a.drawMigrant()
	if v == placement.None || a.below(2) == 0 {
		v = a.drawMisfit()
	} else if a.below(4) > 0 {
		return a.trade(v, s.Host(v))
	}
	if v == placement.None {
		return false
	}
	from := s.Host(v)
	a.give, a.take = append(a.give[:0], v), a.take[:0]
	best, least := from, math.Inf(1)
	for n, to := 0, a.problem.VMs[v].Current; n < aimedTargets; n, to = n+1, a.oneOf(a.scope.awake) {
		if to == from || to == placement.None || !a.scope.inside[to] {
			continue
		}
		if delta := a.tradeDelta(from, to); delta < least && s.Admits(v, to) {
			best, least = to, delta
		}
	}
	a.work += 40 * aimedTargets
	return a.accepts(least) && a.commit(from, best)
}

// drawMigrant returns a VM in the scope that has migrated, or None if a few hosts have none.
func (a *annealer) drawMigrant() int32 {
	for range mostMigrantDraws {
		h := a.oneOf(a.scope.awake)
		a.work += 10
		for vms, n := a.state.VMsOn(h), 0; a.state.HasArrivals(h) && n < 2*len(vms); n++ {
			v := a.oneOf(vms)
			if a.problem.Migrates(v, h) {
				return v
			}
			a.work += 8
		}
	}
	return placement.None
}

// drawMisfit returns the VM, of a sample, whose removal would lower the total most.
func (a *annealer) drawMisfit() int32 {
	v, least := int32(placement.None), math.Inf(1)
	for range 1 + a.below(mostMisfitDraws) {
		vms := a.state.VMsOn(a.oneOf(a.scope.awake))
		if len(vms) == 0 {
			continue
		}
		u := a.oneOf(vms)
		if delta := a.state.Delta(u, placement.None); delta < least && !a.state.Stranded(u) {
			v, least = u, delta
		}
		a.work += 40
	}
	return v
}
