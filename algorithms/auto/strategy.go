package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// This file holds every choice that depends on the kind or the size of an instance.

// strategy is what the search has found out about its problem.
type strategy struct {
	anchored    bool // it matters which of two like hosts a VM is on
	packing     bool // the total depends only on which hosts are active
	countsHosts bool // and only on how many, so that annealing has nothing to offer
	rationed    bool // max_migrations can bind
	scarce      bool // so few VMs may migrate that random draws would seldom meet those that should
	limited     bool // by max_migrations or failover
	large       bool
	partitioned bool // the workers share one placement and divide its hosts, instead of racing

	perVM     float64 // the total of the first answer, per VM
	hot, cold float64 // the range of temperatures
}

func (s *search) chooseStrategy() (c strategy) {
	p := s.Problem
	c.anchored = !p.Is(placement.Anonymous)
	flat := s.relaxation.Flat && p.Is(placement.Rising)
	c.packing = s.relaxation.Flat && p.Is(placement.RunningCost)
	c.rationed = p.Running() && p.MaxMigrations != instance.Unlimited
	c.scarce = c.rationed && p.MaxMigrations < len(p.VMs)/8
	c.limited = c.rationed || p.Failover
	c.countsHosts = c.packing && len(s.relaxation.Classes) == 1 && !c.limited
	c.large = len(p.VMs) >= largePackingVMs || (len(p.VMs) >= largeVMs && !c.packing)
	// A restart ties two hosts that may be dealt to different workers.
	c.partitioned = c.large && !p.Failover
	c.perVM = math.Abs(s.best.Score().Total) / float64(max(1, len(p.VMs)))
	c.hot, c.cold = s.temperatures(c.perVM, flat)
	return c
}

// temperatures returns where annealing starts and ends. An assignment costs a migration,
// a remote site or a few hops of a flow.
func (s *search) temperatures(perVM float64, flat bool) (hot, cold float64) {
	p, w := s.Problem, s.Problem.Weights
	assignment := w[instance.Remote]
	if p.Running() {
		assignment = max(assignment, w[instance.Migrations])
	}
	rates := 0.0
	for _, flow := range p.Traffic {
		rates += flow.Rate
	}
	if rates > 0 {
		assignment = max(assignment, 4*w[instance.Traffic]*rates/float64(len(p.Traffic)))
	}
	hot, cold = hotShare*perVM, coldShare*perVM
	if assignment > 0 {
		hot, cold = max(hot, hotAssignment*assignment), min(50*cold, coldAssignment*assignment)
	}
	if assignment > 0 && flat {
		hot = min(hot, hottestAssignment*assignment)
	}
	return hot, max(cold, 1e-6*hot)
}

func (s *search) firstEpisode() int {
	length := 20 * microsecond * (10 + len(s.Problem.VMs))
	if s.countsHosts {
		return 5 * length
	}
	return length
}

func (s *search) turnLength() int {
	if !s.large {
		return 4 * millisecond
	}
	return min(max(15*millisecond, len(s.Problem.VMs)*2*microsecond)<<s.stretch, 200*millisecond)
}

func shareIf(applies bool, share int) int {
	if applies {
		return share
	}
	return 0
}

func (w *worker) hasWaiting() bool { return len(w.search.hosts) > 0 && w.search.waiting(w.record()) }

// Overload repair is much faster than oscillation, but heeds neither moves nor restarts, and cannot get round a rule.
func (w *worker) repairShare() int {
	return shareIf(w.hasWaiting() && (w.search.limited || w.problem.Running() || len(w.problem.Rules) > 0), 4)
}

func (w *worker) admitShare() int { return shareIf(w.hasWaiting() && !w.search.limited, 1) }

// Closing a host may cost more in other terms than it saves, so some episodes do without.
func (w *worker) closeShare() int {
	return shareIf(w.search.packing || (w.search.relaxation.Flat && w.episode%2 == 0) || w.episode%4 == 3, 1)
}

func (w *worker) annealShare() int { return shareIf(!w.search.countsHosts, 1) }

func (w *worker) shakeShare() int {
	return shareIf(w.problem.Failover && w.problem.Running() && len(w.problem.VMs) > smallVMs && !w.search.large, 3)
}

func (w *worker) oscillateShare() int {
	p := w.problem
	if len(p.VMs) <= smallVMs {
		return shareIf(len(p.VMs) > 0 && (!w.search.countsHosts || len(p.Rules) > 0), 8)
	}
	return shareIf(w.search.limited, 1)
}

// After each failure to close a host, a member sits out twice as many blocks, if it can anneal instead.
func (m *member) closeShare() int {
	return shareIf(m.episode >= m.idleUntil || m.search.countsHosts, 1)
}

func (m *member) annealShare() int {
	return shareIf(!m.search.countsHosts && (!m.search.packing || m.failures > 0), 1)
}

func (g *lpWorker) enumerateShare() int {
	return shareIf(len(g.problem.VMs) <= mostEnumeratedVMs && len(g.search.hosts) <= mostEnumeratedHosts, 1)
}

// With few VMs to a host on mixed hosts, rounding leaves many VMs over and the LPs take long.
func (g *lpWorker) correctValuesShare() int {
	return shareIf(!g.exhausted && !g.search.large && g.search.packing && !g.search.rationed && g.diver() != nil &&
		len(g.diver().lp.Sizes) > fewSizes && len(g.search.relaxation.Classes) > 1, 1)
}

// The members of a partitioned search wait for the constructions, and must not spend the moves that a repair needs.
func (g *lpWorker) firstRepairShare() int {
	return shareIf(g.search.partitioned && g.search.rationed, g.repairShare())
}

func (g *lpWorker) packDomainsShare() int {
	return shareIf(!g.exhausted && slices.ContainsFunc(g.problem.Rules, tiesToDomain), 1)
}

// On like hosts there is nothing to choose, and closing hosts finds their number.
func (g *lpWorker) roundShare() int {
	alike := g.search.relaxation.Flat && len(g.search.relaxation.Classes) == 1 && !g.problem.Running()
	return shareIf(!g.exhausted && (g.search.large || !alike), 1)
}

func (g *lpWorker) diveShare() int { return shareIf(!g.exhausted && g.diver() != nil, 1) }
