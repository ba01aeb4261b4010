package auto

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// enumerator tries every placement of a tiny instance, but for those that cannot beat the best.
type enumerator struct {
	*worker
	vms    []int32
	record placement.Score // of the best placement that has a plan
	lowest placement.Score // of the best placement
	inTime func() bool
	// rising is true if placing a VM never lowers the total, so that a part prices the whole from below.
	rising bool
	twin   []int32 // per host: the host before it that nothing tells it from, or None
}

// enumerate proves the best placement optimal, if it gets to see all.
func (g *lpWorker) enumerate(int) {
	p := g.problem
	e := enumerator{
		worker: g.worker, record: g.search.score, lowest: g.search.score,
		inTime: g.lasting(enumerationWork), twin: g.search.twins(),
		rising: p.Is(placement.Rising),
	}
	for v := range int32(len(p.VMs)) {
		g.state.Remove(v)
		e.vms = append(e.vms, v)
	}
	p.SortLargestFirst(e.vms)
	complete := e.extend(0, placement.Score{})
	g.state.CopyFrom(g.search.best)
	if complete && e.lowest.Unplaced == 0 {
		g.search.RaiseBound(e.lowest.Total)
	}
	// The planner is a heuristic, so a placement for which it has found nothing may yet have a plan.
	g.exhausted = complete && !e.lowest.Better(e.record)
}

func (s *search) twins() []int32 {
	p := s.Problem
	twin := slices.Repeat([]int32{placement.None}, len(p.Hosts))
	if s.anchored || len(p.Filters) > 0 || p.Running() ||
		slices.ContainsFunc(p.Rules, func(r instance.Rule) bool { return r.Label != instance.HostLabel }) {
		return twin
	}
	for i := 1; i < len(s.hosts); i++ {
		if a, b := &p.Hosts[s.hosts[i-1]], &p.Hosts[s.hosts[i]]; a.Type == b.Type &&
			a.State == b.State && a.AlwaysOn == b.AlwaysOn {
			twin[s.hosts[i]] = s.hosts[i-1]
		}
	}
	return twin
}

func (e *enumerator) consider() {
	score, whole := e.state.Score(), true
	if score.Better(e.lowest) {
		e.lowest = score
	}
	if plan.Needed(e.problem) {
		outcome := plan.Realize(e.state, 0, nil)
		score, whole = outcome.Score, len(outcome.Setbacks) == 0
		e.work += 5 * microsecond
	}
	if whole && score.Better(e.record) {
		e.record = score
	}
	e.offer()
}

// extend decides on the VMs from index next on, after some were left unplaced. It reports false if it ran out of time.
func (e *enumerator) extend(next int, left placement.Score) bool {
	s, hope := e.state, left
	if e.rising || next == len(e.vms) {
		hope.Total = s.Score().Total
	}
	if !hope.Better(e.record) || s.Migrated() > e.problem.MaxMigrations {
		return true
	}
	if next == len(e.vms) {
		e.consider()
		return true
	}
	if !e.proceed(100+10*len(e.search.hosts)) || !e.inTime() {
		return false
	}
	v := e.vms[next]
	try := func(left placement.Score, decide func()) bool {
		mark := s.Mark()
		defer s.Undo(mark)
		decide()
		return e.extend(next+1, left)
	}
	for _, h := range e.search.hosts {
		if twin := e.twin[h]; twin != placement.None && len(s.VMsOn(twin)) == 0 {
			continue
		}
		if s.Fits(v, h) && !try(left, func() { s.Move(v, h) }) {
			return false
		}
	}
	left.Unplaced++
	if e.problem.VMs[v].Current != placement.None {
		left.Stranded++
	}
	return !s.CanStrand(v) || try(left, func() { s.Strand(v) })
}
