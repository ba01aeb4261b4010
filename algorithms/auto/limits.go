package auto

import (
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// The driver plans for every offer and cuts back what max_migrations does not allow.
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
