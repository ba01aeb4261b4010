package auto

import (
	"math"

	"github.com/vmpack/vmpack/solve/placement"
)

// oscillator searches on both sides of the limits (Glover's strategic oscillation). Loads, restarts and migrations
// may pass their limits at a price, which rises while they do and falls while they do not. Rules always hold.
type oscillator struct {
	*worker
	*penalties
	price       float64 // of a penalty of 1
	temperature float64
	repairRuns  int
	migrants    sparseSet
	loaded      placement.Score // the record when it last took up or set one

	// A trial is a run from one feasible placement to the best other that it meets.
	changed sparseSet  // the VMs that it has touched
	origin  []position // where those were
	found   []position // where they are in its best placement
	lowest  float64    // the total of that; +Inf without one

	rerouted   []position // the restarts that the move under way has replaced
	unfit      []*claim
	touched    []int32
	unrouted   []int32
	claimsAt   []*claim // per target: of the failure that is being routed
	give, take []int32
	pool       []int32
}

// position is the host and the restart of a VM.
type position struct{ vm, host, restart int32 }

func (w *worker) newOscillator() *oscillator {
	p := w.problem
	return &oscillator{
		worker: w, penalties: newPenalties(w.state, w.search.start), price: min(w.search.perVM, 50*w.search.hot),
		migrants: newSparseSet(len(p.VMs)), changed: newSparseSet(len(p.VMs)), claimsAt: make([]*claim, len(p.Hosts)),
	}
}

// oscillate searches for as long as carryOn allows. It ends on the best feasible placement that it has met,
// or reports false if there was none.
func (o *oscillator) oscillate(carryOn func() bool, temperature func() float64) bool {
	o.lowest = math.Inf(1)
	for o.noteIfBest(); o.proceed(20+o.effort) && carryOn(); o.noteIfBest() {
		o.effort, o.temperature = 0, temperature()
		if o.feasible() {
			o.price = max(o.price*priceFall, o.leastPrice())
		} else {
			o.price = min(o.price*priceRise, o.mostPrice())
			o.mend()
			o.noteIfBest()
		}
		if len(o.violated.members) <= mostViolated && o.lowest < math.Inf(1) {
			o.explore()
		}
	}
	if o.lowest == math.Inf(1) {
		return false
	}
	o.restore(o.origin)
	o.restore(o.found)
	return true
}

func (o *oscillator) leastPrice() float64 { return max(o.search.cold, 1e-12) }

func (o *oscillator) mostPrice() float64 {
	return max(o.search.perVM*float64(len(o.problem.VMs)), 1e6*o.leastPrice())
}

func (o *oscillator) noteIfBest() {
	if !o.feasible() {
		return
	}
	if total := o.trueScore().Total; total+1e-10*math.Abs(total) < o.lowest {
		o.lowest, o.found = total, o.found[:0]
		for _, v := range o.changed.members {
			o.found = append(o.found, o.positionOf(v))
		}
		o.effort += 3 * len(o.found)
	}
}

func (o *oscillator) positionOf(v int32) position {
	return position{v, o.state.Host(v), o.cover.restarts[v]}
}

// beginTrial makes the present placement the one that restore(origin) returns to.
func (o *oscillator) beginTrial() {
	o.changed.clear()
	o.origin = o.origin[:0]
	o.fadeWeights(0)
	o.refresh()
}

func (o *oscillator) remember(v int32) {
	if !o.changed.has(v) {
		o.changed.put(v, true)
		o.origin = append(o.origin, o.positionOf(v))
	}
}

// restore puts VMs back.
func (o *oscillator) restore(positions []position) {
	s := o.state
	for _, to := range positions {
		if o.positionOf(to.vm) != to || to.host == placement.None {
			o.lift(to.vm)
		}
	}
	for _, to := range positions {
		switch {
		case s.Host(to.vm) != placement.None:
		case to.host == placement.None:
			s.Strand(to.vm)
			o.markStale(o.problem.VMs[to.vm].Current)
		default:
			o.put(to.vm, to.host)
			o.setRestart(to.vm, to.restart)
		}
	}
	o.forgetMove()
	o.refresh()
}

func (o *oscillator) markStale(h int32) {
	if h != placement.None {
		o.stale.put(h, true)
		o.touched = append(o.touched, h)
	}
}

// lift takes VM v off its host, stranded or not, and takes its restart.
func (o *oscillator) lift(v int32) {
	s := o.state
	o.setRestart(v, placement.None)
	if s.Stranded(v) {
		o.markStale(o.problem.VMs[v].Current)
	}
	o.markStale(s.Host(v))
	s.Remove(v)
	o.migrants.put(v, false)
	o.effort += 40 + 30*len(o.problem.RulesOf(v))
}

// put places a lifted VM. It gets its restart in settle.
func (o *oscillator) put(v, h int32) {
	o.state.Move(v, h)
	o.markStale(h)
	o.migrants.put(v, o.problem.Migrates(v, h))
	if o.problem.Failover && !o.problem.VMs[v].Pinned {
		o.unrouted = append(o.unrouted, v)
	}
	o.effort += 40 + 30*len(o.problem.RulesOf(v))
}

func (o *oscillator) setRestart(v, target int32) {
	o.remember(v)
	o.rerouted = append(o.rerouted, o.positionOf(v))
	o.enter(v, o.state.Host(v), target)
}

func (o *oscillator) enter(v, host, target int32) {
	if was := o.cover.restarts[v]; was != placement.None {
		o.cover.remove(v)
		o.stale.put(was, true)
	}
	if target != placement.None {
		o.cover.add(v, host, target)
		o.stale.put(target, true)
	}
}

func (o *oscillator) forgetMove() {
	o.rerouted, o.touched, o.unrouted = o.rerouted[:0], o.touched[:0], o.unrouted[:0]
}

func (o *oscillator) cost() float64 { return o.trueScore().Total + o.price*o.penalty() }

// attempt keeps a move, and reports true, if it succeeds and adds less than a threshold to the penalized total.
func (o *oscillator) attempt(threshold float64, move func() bool) bool {
	s, before := o.state, o.cost()
	o.forgetMove()
	mark := s.Mark()
	if o.conclude(mark, move() && o.settle() && o.cost()-before < threshold) {
		return true
	}
	o.undoRoutes()
	return false
}

// follow finds restarts after the changes that another operator has made since a mark, and reports whether all fit.
// If that operator undoes them, it must call undoRoutes.
func (o *oscillator) follow(mark placement.Mark) bool {
	o.forgetMove()
	for v := range o.state.Moved(mark) {
		if c, to := o.cover.claimOf[v], o.state.Host(v); c != nil && c.failed != to {
			from := c.failed
			o.rerouted = append(o.rerouted, position{v, from, c.target})
			o.enter(v, to, placement.None)
			o.markStale(from)
			o.markStale(to)
			o.unrouted = append(o.unrouted, v)
		}
	}
	fits := o.settle() && len(o.violated.members) == 0
	o.work, o.effort = o.work+o.effort, 0
	return fits
}

func (o *oscillator) undoRoutes() {
	for i := len(o.rerouted) - 1; i >= 0; i-- {
		was := o.rerouted[i]
		o.enter(was.vm, was.host, was.restart)
		o.migrants.put(was.vm, o.problem.Migrates(was.vm, was.host))
	}
	for _, h := range o.touched {
		o.stale.put(h, true)
	}
	o.effort += 40 * len(o.touched)
	o.refresh()
}
