package auto

import (
	"math"
	"sync"

	"github.com/vmpack/vmpack/solve/bound"
)

// guide is the worker that raises the bound and builds placements from the relaxations.
type guide struct {
	*worker
	routine *routine
	// floor is the highest bound on the relaxations, before it is rounded to a possible total.
	floor float64
	// planning is true while a large instance waits for its first plan.
	planning bool
	// exhausted is true once the guide has shown that no placement is better than the best.
	exhausted bool
	diver     func() *diver // which is nil where patterns would tell little
}

func (s *search) newGuide() *guide {
	g := &guide{worker: s.newWorker(), planning: s.large, floor: s.relaxation.Volume()}
	g.diver = sync.OnceValue(g.newDiver)
	g.routine = newRoutine(g.worker, g.run)
	return g
}

func (g *guide) run() {
	g.own(g.search.hosts)
	length := g.search.firstEpisode()
	g.runEpisode(g.constructions(), length)
	// A team moves placed VMs only, so there the unplaced ones are the guide's.
	for g.search.partitioned && g.hasWaiting() && g.proceed(microsecond) {
		g.runEpisode(g.repairs(), length)
		g.planning = false
	}
	g.runEpisode(g.dives(), length)
	g.planning = false
}

const (
	// mostPlanWork bounds the branching on host counts.
	mostPlanWork = 150 * millisecond
	// closeEnough is the gap to a bound, as a share of it, that is not worth more work on an LP.
	closeEnough = 1e-4
)

// followPlan builds a placement on the hosts that the relaxations choose.
func (g *guide) followPlan() {
	plan := g.bestPlan()
	if plan == nil || !g.proceed(0) {
		return
	}
	g.deal(plan)
	if g.search.Offer(g.state) {
		g.gains++
	}
	if g.search.large && g.problem.Failover && g.state.Settled() {
		g.protect()
	}
	if !g.search.large && g.state.Settled() && !g.search.countsHosts {
		// Even if the deal is behind the best placement, it is on better hosts.
		if g.tightenWhileItPays(3 * millisecond) {
			g.offer()
		}
		g.polish(min(100*microsecond*len(g.problem.VMs), 100*millisecond))
	}
}

// bestPlan branches on the divisible LP and raises the bound. It returns nil if no plan promises to beat the best placement.
func (g *guide) bestPlan() (best *bound.Plan) {
	planner := g.search.relaxation.NewPlanner()
	if planner == nil {
		return g.search.relaxation.VolumePlan()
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
			g.search.RaiseBound(lowest)
			if root {
				g.floor = max(g.floor, lowest-g.search.relaxation.Step)
			}
		}
		if !more && patient() || (best != nil && best.Total <= planner.Bound()*(1+closeEnough)) {
			return best
		}
	}
	if best == nil {
		return g.search.relaxation.VolumePlan()
	}
	return best
}

// cutoff returns the total that a placement of all VMs must stay under to be the best.
func (g *guide) cutoff() float64 {
	if g.search.waiting(g.search.score) {
		return math.Inf(1)
	}
	return g.search.score.Total
}
