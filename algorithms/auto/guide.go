package auto

import (
	"math"
	"sync"

	"github.com/vmpack/vmpack/solve/bound"
)

// guide is the worker that raises the bound and builds placements from the relaxations.
type guide struct {
	*worker
	*routine
	// floor is the highest bound on the relaxations, before it is rounded to a possible total.
	floor float64
	// planning is true while a large instance waits for its first plan.
	planning bool
	// exhausted is true once the guide has shown that no placement is better than the best.
	exhausted bool
}

func (s *search) newGuide() *guide {
	g := &guide{worker: s.newWorker(), planning: s.large, floor: s.relaxation.Volume()}
	g.routine = newRoutine(&g.worker.pace, g.run)
	return g
}

func (g *guide) run() {
	defer func() { g.planning = false }()
	g.own(g.hosts)
	if g.exhausted = g.enumerate(); g.exhausted {
		return
	}
	diver := sync.OnceValue(g.newDiver)
	if !g.large && diver() != nil {
		diver().sketch()
	}
	if g.partitioned && g.rationed() && g.waiting(g.best) {
		g.placeWaiting(20 * microsecond * len(g.Problem.VMs))
	}
	g.packDomains()
	g.followPlan()
	// A team moves placed VMs only, so on a large instance the unplaced ones are the guide's.
	for length := 20 * microsecond * len(g.Problem.VMs); g.partitioned && g.waiting(g.best) && g.proceed(microsecond); g.planning = false {
		g.placeWaiting(length)
	}
	if diver() != nil {
		diver().followPatterns()
	}
}

const (
	// mostPlanWork bounds the branching on host counts.
	mostPlanWork = 150 * millisecond
	// closeEnough is the gap to a bound, as a share of it, that is not worth more work on an LP.
	closeEnough = 1e-4
)

// followPlan builds a placement on the hosts that the relaxations choose.
func (g *guide) followPlan() {
	if g.relaxation.Flat && len(g.relaxation.Classes) == 1 && !g.Problem.Running() && !g.large {
		return // there is nothing to choose, and squeezing finds the number of hosts
	}
	plan := g.bestPlan()
	if plan == nil || !g.proceed(0) {
		return
	}
	g.deal(plan)
	g.Offer(g.state)
	if !g.large && g.state.Settled() && !g.onlySqueezes() {
		// Even if the deal is behind the best placement, it is on better hosts.
		if g.tightenWhileItPays(3 * millisecond) {
			g.offer()
		}
		g.polish(min(100*microsecond*len(g.Problem.VMs), 100*millisecond))
	}
}

// bestPlan branches on the divisible LP and raises the bound. It returns nil if no plan promises to beat the best placement.
func (g *guide) bestPlan() (best *bound.Plan) {
	planner := g.relaxation.NewPlanner()
	if planner == nil {
		return g.relaxation.VolumePlan()
	}
	inTime := g.lasting(mostPlanWork)
	// One node of a large LP can take longer than all of them should.
	patient := g.lasting(4 * mostPlanWork)
	for root := true; inTime() && g.proceed(0); root = false {
		cutoff := g.cutoff()
		if best != nil {
			cutoff = min(cutoff, best.Total)
		}
		plan, more := planner.Step(cutoff, func(work int) bool { return g.proceed(work) && patient() })
		if plan != nil {
			best = plan
		}
		if lowest := planner.Bound(); !math.IsInf(lowest, 0) {
			g.RaiseBound(lowest)
			if root {
				g.floor = max(g.floor, lowest-g.relaxation.Step)
			}
		}
		if !more && patient() || (best != nil && best.Total <= planner.Bound()*(1+closeEnough)) {
			return best
		}
	}
	if best == nil {
		return g.relaxation.VolumePlan()
	}
	return best
}

// cutoff returns the total that a placement of all VMs must stay under to be the best.
func (g *guide) cutoff() float64 {
	if g.waiting(g.best) {
		return math.Inf(1)
	}
	return g.score.Total
}
