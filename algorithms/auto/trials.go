package auto

import (
	"maps"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// Iterated oscillation: each trial kicks the placement, most often onto another set of hosts, and oscillates from there.

// loadBest takes up the best placement that the worker knows to have a plan.
func (o *oscillator) loadBest() {
	s, restarts := o.state, o.restarts
	s.CopyFrom(o.best)
	if o.planned.Assignment != nil && o.planned.Score.Better(o.score) {
		s.Assign(o.planned.Assignment)
		restarts = o.planned.Restarts
	}
	o.load(restarts)
}

// load takes up the worker's placement with its restarts, which are nil without failover.
func (o *oscillator) load(restarts []int32) {
	s := o.state
	o.migrants.clear()
	for v, vm := range o.Problem.VMs {
		h := s.Host(int32(v))
		o.migrants.put(int32(v), h != placement.None && vm.Current != placement.None && vm.Current != h)
		if restarts != nil {
			o.enter(int32(v), h, restarts[v])
		}
	}
	o.direct.clear()
	for h := range int32(len(o.Problem.Hosts)) {
		o.stale.put(h, true)
	}
	o.loaded = o.record()
	o.beginTrial()
	o.work += 60 * len(o.Problem.VMs)
}

// iterate runs trials for the given work. It goes on from each that is not much worse than the one before.
func (o *oscillator) iterate(work int) {
	idle, patience, tolerated := 0, 0, 0.0
	for inTime := o.lasting(work); inTime() && o.proceed(microsecond); idle++ {
		if idle >= patience || o.record().Better(o.loaded) {
			if patience > 0 { o.publish() }
			o.loadBest()
			hostCost := math.Abs(o.trueScore().Total) / float64(max(1, len(o.state.Active())))
			idle, patience = 0, int(Knob(9,50))+len(o.state.Active())
			tolerated = Knob(0,0.1)*hostCost
			if o.hot > 0 && o.hot < tolerated {
			tolerated = o.hot * math.Pow(tolerated/o.hot, o.uniform())
			}
		}
		bearable := o.trueScore().Total + tolerated*o.exponential()
		if !o.trial(func() bool { return o.kick(bearable) }) || o.trueScore().Total > bearable {
			o.restore(o.origin)
		} else if o.work >= o.nextOffer || !o.large {
			o.publish()
		}
	}
	if patience > 0 { o.publish() }
}

// trial kicks and oscillates. If it reports false, the caller must restore the origin.
func (o *oscillator) trial(kick func() bool) bool {
	o.beginTrial()
	o.forgetMove()
	Trials++
	price := o.price
	feasible := kick() && o.settle() && o.cool()
	for _, h := range o.opened.members {
		o.stale.put(h, true)
	}
	o.opened.clear()
	o.refresh()
	if !feasible {
		o.price = price
 Fails++
	}
	return feasible
}

// cool oscillates at a falling temperature, for a time that suits the violations. Each doubling of it is half as likely.
func (o *oscillator) cool() bool {
	perVM, mostVMs, mostDoublings := int(Knob(3,2) * microsecond), 60, 6
	length := perVM*(min(len(o.Problem.VMs), mostVMs)+4*len(o.violated.members)) + 20*len(o.scope.hosts)
	length <<= min(int(o.exponential()/math.Ln2), mostDoublings)
	start, hot, found := o.work, Knob(5,1)*o.hot*math.Pow(o.cold/o.hot, o.uniform()), false
	price := o.price
	return o.oscillate(func() bool {
		// The time begins anew with the first feasible placement.
		if !found && o.lowest < math.Inf(1) {
			start, found = o.work, true
o.price = min(o.price, price)
		}
		return o.work < start+length
	}, func() float64 {
		if o.hot == 0 {
			return 0
		}
		left := 1 - float64(o.work-start)/float64(length)
		return hot * left * left
	})
}

// publish offers the placement if it beats the record. While it has no plan, the search goes on with other hosts
// whose arrivals may not wait. If that fails, it returns to the best placement and reports false.
func (o *oscillator) publish() bool {
	tries := 12
	for tries > 0 && o.trueScore().Better(o.record()) {
		outcome := o.offerWith(o.cover.restarts)
		if len(outcome.Setbacks) == 0 {
			o.loaded = o.record()
			return true
		}
		Blocked++
		for tries--; tries > 0 && !o.trial(func() bool { return o.cutCycle(outcome.Setbacks) }); tries -= 2 {
			o.restore(o.origin)
			o.liftCuts()
		}
	}
	if tries <= 0 {
		o.loadBest()
	}
	return tries > 0
}

// cutCycle forbids waiting on the target of a VM that had a setback; on several if many had.
func (o *oscillator) cutCycle(setbacks map[int32]plan.Setback) (cut bool) {
	vms := slices.Sorted(maps.Keys(setbacks))
	shuffle(&o.dice, vms)
	for _, v := range vms {
		h := o.state.Host(v)
		if h != placement.None && o.waitPenalty(h) > 0 && (!cut || o.below(8) == 0) {
			o.setDirect(h, true)
			cut = true
		}
	}
	return cut
}

// liftCuts lets arrivals wait again where the placement needs that, and on one more host.
func (o *oscillator) liftCuts() {
	for _, h := range slices.Clone(o.violated.members) {
		o.setDirect(h, false)
	}
	if len(o.direct.members) > 0 {
		o.setDirect(o.oneOf(o.direct.members), false)
	}
	o.refresh()
}

func (n *penalties) setDirect(h int32, direct bool) {
	n.direct.put(h, direct)
	n.stale.put(h, true)
}

// kick chooses the hosts of a trial, and places anew the VMs of those that close, or of some others.
func (o *oscillator) kick(bearable float64) bool {
	s := o.state
	if hosts := o.direct.members; len(hosts) > 0 && o.below(4) == 0 {
		o.setDirect(o.oneOf(hosts), false)
	}
	var on, off []int32
	for _, h := range o.hosts {
		if o.isOn(h) {
			on = append(on, h)
		} else {
			off = append(off, h)
		}
	}
	o.work += 8 * len(o.hosts)
	if len(on) == 0 {
		return false
	}
	var c change
	if o.shaking || o.uniform() < Knob(4,0.6) {
		c = o.promisingChange(on, off, bearable)
	}
	on = slices.DeleteFunc(append(on, c.opens...), func(h int32) bool { return slices.Contains(c.closes, h) })
	o.own(on)
	for _, h := range c.opens {
		o.opened.put(h, true)
		o.stale.put(h, true)
	}
	emptied := slices.Clone(c.closes)
	for len(c.closes)+len(c.opens) == 0 && len(emptied) < 3 && o.below(3) > 0 {
		emptied = append(emptied, o.oneOf(on))
	}
	for _, h := range c.opens {
		for _, v := range o.start.VMsOn(h) {
			if s.Host(v) != placement.None && s.Admits(v, h) {
				o.lift(v)
				o.put(v, h)
			}
		}
	}
	o.pool = o.pool[:0]
	for _, h := range emptied {
		for _, v := range slices.Clone(s.VMsOn(h)) {
			if o.movable(v) {
				o.lift(v)
				o.pool = append(o.pool, v)
			}
		}
		for claims := &o.cover.into[h]; len(*claims) > 0; {
			v := (*claims)[0].vms[0]
			o.setRestart(v, placement.None)
			o.unrouted = append(o.unrouted, v)
		}
	}
	o.sortRoughly(o.pool)
	return o.insertPool()
}

// promisingChange draws changes of the hosts that are on, until one may hold the VMs at a bearable total. Else it changes nothing.
func (o *oscillator) promisingChange(on, off []int32, bearable float64) change {
	draws, keen := 12, o.below(2) == 0 || o.shaking
 if o.shaking {draws = 200}
 best := change{}
	p, s := o.Problem, o.state
	fleet := o.newFleet(on)
	for range draws {
		var c change
		for range [...]int{0, 1, 1, 1, 1, 2, 2, 3}[o.below(8)] {
			h := o.oneOf(on)
			if other := o.oneOf(on); len(on) > mostTargets && len(s.VMsOn(other)) < len(s.VMsOn(h)) {
				h = other
			}
			if !p.Hosts[h].AlwaysOn && o.allMovable(s.VMsOn(h)) && !slices.Contains(c.closes, h) {
				c.closes = append(c.closes, h)
			}
		}
		for i := [...]int{0, 0, 0, 1, 1, 1, 2, 3}[o.below(8)]; i > 0 && len(off) > 0; i-- {
			if h := o.oneOf(off); !slices.Contains(c.opens, h) {
				c.opens = append(c.opens, h)
			}
		}
		o.work += 300
		if total := o.leastTotal(fleet, c); len(c.closes)+len(c.opens) > 0 && total < bearable && (!o.shaking || len(c.opens) > 0) {
			best, bearable = c, total
			if !keen { break }
		}
	}
	return best
}

// fleet sums up the hosts that are on, to tell quickly which changes cannot pay.
type fleet struct {
	counts []int // per host type
	demand []float64
	moves  int // of the VMs that ran on the other hosts
}

func (o *oscillator) newFleet(on []int32) fleet {
	p := o.Problem
	f := fleet{counts: make([]int, len(p.HostTypes)), demand: make([]float64, len(p.Resources))}
	for _, h := range on {
		f.counts[p.Hosts[h].Type]++
		for k, load := range o.state.Load(h) {
			f.demand[k] += float64(load)
		}
	}
	for _, h := range o.start.Active() {
		if !o.isOn(h) {
			f.moves += len(o.start.VMsOn(h))
		}
	}
	o.work += 15 * len(on)
	return f
}

// leastTotal returns a total that a fleet cannot beat after a change; +Inf if it lacks the room or the moves.
func (s *search) leastTotal(f fleet, c change) float64 {
	p, counts := s.Problem, slices.Clone(f.counts)
	for _, h := range c.closes {
		counts[p.Hosts[h].Type]--
		f.moves += len(s.start.VMsOn(h))
	}
	for _, h := range c.opens {
		counts[p.Hosts[h].Type]++
		f.moves -= len(s.start.VMsOn(h))
	}
	if f.moves > p.MaxMigrations {
		return math.Inf(1)
	}
	return s.relaxation.FleetCost(counts, f.demand) + float64(f.moves)*p.Weights[instance.Migrations]
}

func (o *oscillator) shake(work int) {
	o.loadBest()
	o.shaking = true
	for inTime := o.lasting(work); inTime() && o.proceed(0) && !o.trial(func() bool { return o.kick(math.Inf(1)) }); {
		o.restore(o.origin)
	}
	o.shaking = false
	o.direct.clear()
	o.own(o.hosts)
}
