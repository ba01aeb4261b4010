package auto

import (
	"math"
	"sync"

	"github.com/vmpack/vmpack/solve/bound"
)

// lpWorker is the worker that raises the bound and builds placements from the relaxations.
type lpWorker struct {
	*worker
	routine *routine
	// floor is the highest bound on the relaxations, before it is rounded to a possible total.
	floor float64
	// rounding is true while a large instance waits for its first allocation.
	rounding bool
	// exhausted is true once the LP worker has shown that no placement is better than the best.
	exhausted bool
	diver     func() *diver // which is nil where patterns would tell little
}

func (s *search) newLPWorker() *lpWorker {
	g := &lpWorker{worker: s.newWorker(), rounding: s.large, floor: s.relaxation.Volume()}
	g.diver = sync.OnceValue(g.newDiver)
	g.routine = newRoutine(g.worker, g.run)
	return g
}

func (g *lpWorker) run() {
	g.own(g.search.hosts)
	length := g.search.firstEpisode()
	g.runEpisode(g.constructions(), length)
	// A partition moves placed VMs only, so there the unplaced ones are the LP worker's.
	for g.search.partitioned && g.hasWaiting() && g.proceed(microsecond) {
		g.runEpisode(g.repairs(), length)
		g.rounding = false
	}
	g.runEpisode(g.dives(), length)
	g.rounding = false
}

// roundLP builds a placement on the hosts that the relaxations choose.
func (g *lpWorker) roundLP() {
	allocation := g.bestAllocation()
	if allocation == nil || !g.proceed(0) {
		return
	}
	g.roundOff(allocation)
	g.submit()
	if g.search.large && g.problem.Failover && g.state.Settled() {
		g.protect()
	}
	if !g.search.large && g.state.Settled() && !g.search.countsHosts {
		// Even if this is behind the best placement, it is on better hosts.
		if g.closeWhileItPays(3 * millisecond) {
			g.offer()
		}
		g.polish(min(100*microsecond*len(g.problem.VMs), 100*millisecond))
	}
}

// bestAllocation branches on the divisible LP and raises the bound. It returns nil if no
// allocation promises to beat the best placement.
func (g *lpWorker) bestAllocation() (best *bound.Allocation) {
	brancher := g.search.relaxation.NewBrancher()
	if brancher == nil {
		return g.search.relaxation.VolumeAllocation()
	}
	inTime := g.lasting(mostBranchWork)
	// One node of a large LP can take longer than all of them should.
	patient := g.lasting(4 * mostBranchWork)
	for root := true; inTime() && g.proceed(0); root = false {
		cutoff := g.cutoff()
		if best != nil {
			cutoff = min(cutoff, best.Total)
		}
		allocation, more := brancher.Step(cutoff, func(work int) bool { return g.proceed(work) && patient() })
		if allocation != nil {
			best = allocation
		}
		if lowest := brancher.Bound(); !math.IsInf(lowest, 0) {
			g.search.RaiseBound(lowest)
			if root {
				g.floor = max(g.floor, lowest-g.search.relaxation.Step)
			}
		}
		if !more && patient() || (best != nil && best.Total <= brancher.Bound()*(1+closeEnough)) {
			return best
		}
	}
	if best == nil {
		return g.search.relaxation.VolumeAllocation()
	}
	return best
}

// cutoff returns the total that a placement of all VMs must stay under to be the best.
func (g *lpWorker) cutoff() float64 {
	if g.search.waiting(g.search.score) {
		return math.Inf(1)
	}
	return g.search.score.Total
}
