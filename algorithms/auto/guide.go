package auto

import (
	"math"

	"github.com/vmpack/vmpack/solve/bound"
)

// guide is the worker that raises the bound and builds placements from the relaxations.
type guide struct {
	*worker
	*routine
	floor float64
	// planning is true while a large instance waits for its first plan.
	planning bool
	// exhausted is true once the guide has shown that no placement is better than the best.
	exhausted bool
}

func (s *search) newGuide() *guide {
	g := &guide{worker: s.newWorker(), planning: s.large, floor: s.floor}
	g.routine = newRoutine(&g.worker.pace, func() {
		g.focus(s.hosts)
		if g.exhausted = g.enumerate(); g.exhausted {
			return
		}
		g.followPlans()
		for length := 20 * microsecond * len(s.Problem.VMs); s.large && g.proceed(0); g.planning = false {
			if g.restart(); !g.waiting(g.best) {
				break
			}
			g.admit(length)
			g.protect(length)
		}
		g.followPatterns()
		g.planning = false
	})
	return g
}

const (
	// mostPlanWork bounds the branching on host counts.
	mostPlanWork = 150 * millisecond
	// closeEnough is the gap to the bound, as a share of it, within which one plan is as good as another.
	closeEnough = 1e-4
)

// followPlans branches on the divisible LP, and tries out each plan that promises more than those before.
func (g *guide) followPlans() {
	if g.relaxation.Flat && len(g.relaxation.Classes) == 1 && !g.Problem.Running() {
		return // the volume bound is that LP
	}
	planner := g.relaxation.NewPlanner()
	if planner == nil {
		return
	}
	var best *bound.Plan
	nodes := 0
	for inTime := g.lasting(mostPlanWork); inTime() && g.proceed(0); nodes++ {
		cutoff := g.cutoff()
		if best != nil {
			cutoff = min(cutoff, best.Total)
		}
		plan, more := planner.Step(cutoff, g.proceed)
		if nodes == 0 && len(g.relaxation.Classes) > 1 {
			g.floor = max(g.floor, planner.Bound()-g.relaxation.Step)
		}
		if plan != nil {
			best = plan
			trace("plan", plan.Total, planner.Bound(), nodes)
		}
		if !more || (best != nil && best.Total <= planner.Bound()*(1+closeEnough)) {
			break
		}
	}
	trace("planned", planner.Bound(), nodes, g.work/millisecond)
	g.RaiseBound(planner.Bound())
	if best != nil && g.proceed(0) {
		g.follow(best)
	}
}

// cutoff returns the total that a placement of all VMs must stay under to be the best.
func (g *guide) cutoff() float64 {
	if !g.waiting(g.best) {
		return g.score.Total
	}
	return math.Inf(1)
}

func (g *guide) follow(plan *bound.Plan) {
	g.deal(plan)
	trace("dealt", g.state.Score(), len(g.state.Active()))
	g.Offer(g.state)
	if !g.large && g.state.Settled() && (!g.packing || g.rationed()) {
		g.polish(100 * microsecond * len(g.Problem.VMs))
		trace("polished", g.state.Score(), len(g.state.Active()))
	}
}
