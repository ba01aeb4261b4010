package auto

import (
	"maps"
	"math"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// Iterated oscillation: each trial kicks the placement, most often onto another set of hosts, and oscillates from there.

// loadBest takes up the best placement that the worker knows to have a plan.
func (o *oscillator) loadBest() {
	s, restarts := o.state, o.search.restarts
	s.CopyFrom(o.search.best)
	if o.record() != o.search.score {
		s.Assign(o.planned.Assignment)
		restarts = o.planned.Restarts
	}
	o.load(restarts)
}

// load takes up the worker's placement with its restarts, which are nil without failover.
func (o *oscillator) load(restarts []int32) {
	s := o.state
	o.migrants.clear()
	for v := range int32(len(o.problem.VMs)) {
		h := s.Host(v)
		o.migrants.put(v, o.problem.Migrates(v, h))
		if restarts != nil {
			o.enter(v, h, restarts[v])
		}
	}
	o.direct.clear()
	for h := range int32(len(o.problem.Hosts)) {
		o.stale.put(h, true)
	}
	o.loaded = o.record()
	o.beginTrial()
	o.work += 60 * len(o.problem.VMs)
}

// findRestarts offers the worker's placement and takes it up with its restarts. If it has none, it changes it until it has,
// or reports false.
func (o *oscillator) findRestarts() bool {
	outcome := o.offerWith(nil)
	if len(outcome.Setbacks) == 0 {
		o.load(outcome.Restarts)
		return true
	}
	o.load(slices.Repeat([]int32{placement.None}, len(o.problem.VMs)))
	found := o.trial(o.search.firstEpisode()/4, func() bool {
		for _, h := range o.state.Active() {
			for _, v := range o.state.VMsOn(h) {
				if !o.problem.VMs[v].Pinned && !o.state.Stranded(v) {
					o.unrouted = append(o.unrouted, v)
				}
			}
		}
		o.problem.SortLargestFirst(o.unrouted)
		return true
	})
	return found && o.publish()
}

// iterate runs trials for the given work, in walks that start from the best placement.
func (o *oscillator) iterate(work int) {
	for inTime := o.lasting(work); inTime() && o.proceed(microsecond); {
		o.loadBest()
		o.walk(inTime)
		o.publish()
	}
	o.own(o.search.hosts)
}

// walk goes on from each trial that is not much worse than the one before, until another worker is ahead.
func (o *oscillator) walk(inTime func() bool) {
	hosts := max(1, len(o.state.Active()))
	tolerated := toleratedShare * math.Abs(o.trueScore().Total) / float64(hosts)
	if o.search.hot > 0 && o.search.hot < tolerated {
		tolerated = o.search.hot * math.Pow(tolerated/o.search.hot, o.uniform())
	}
	for n := 0; n < leastTrials+hosts && inTime() && o.proceed(microsecond) && !o.record().Better(o.loaded); n++ {
		bearable := o.trueScore().Total + tolerated*o.exponential()
		if !o.trial(0, func() bool { return o.kick(bearable) }) {
			continue
		}
		if o.trueScore().Total > bearable {
			o.restore(o.origin)
		} else if o.work >= o.nextOffer || !o.search.large {
			o.publish()
		}
	}
}

// trial kicks and oscillates, and spends at least the given work on a violation before it gives up.
// It then leaves everything as it was, and reports false.
func (o *oscillator) trial(patience int, kick func() bool) bool {
	o.beginTrial()
	o.forgetMove()
	price := o.price
	feasible := kick() && o.settle() && o.cool(patience)
	for _, h := range o.opened.members {
		o.stale.put(h, true)
	}
	o.opened.clear()
	o.refresh()
	if !feasible {
		o.price = price
		o.restore(o.origin)
	}
	return feasible
}

// cool oscillates at a falling temperature. Each doubling of its time is half as likely,
// and that time begins anew for as long as the violations get fewer.
func (o *oscillator) cool(patience int) bool {
	length := trialWorkPerVM*min(len(o.problem.VMs), mostTrialVMs) + 20*len(o.scope.hosts)
	length <<= min(int(o.exponential()/math.Ln2), mostDoublings)
	start, hot := o.work, o.search.hot*math.Pow(o.search.cold/o.search.hot, o.uniform())
	price, fewest := o.price, math.MaxInt
	// Many violations are worth a long wait for the last few.
	patience += 10 * trialWorkPerVM * o.violations()
	return o.oscillate(func() bool {
		if violations := o.violations(); violations < fewest {
			start, fewest = o.work, violations
			if violations == 0 {
				o.price, patience = min(o.price, price), 0
			}
		}
		return o.work < start+length+patience
	}, func() float64 {
		if o.search.hot == 0 {
			return 0
		}
		left := 1 - float64(o.work-start)/float64(length)
		return hot * left * left
	})
}

// publish offers the placement if it beats the record. While it has no plan, the search goes on with other hosts
// whose arrivals may not wait. If that fails, it returns to the best placement and reports false.
func (o *oscillator) publish() bool {
	tries := mostCutTries
	for tries > 0 && o.trueScore().Better(o.record()) {
		outcome := o.offerWith(o.cover.restarts)
		if len(outcome.Setbacks) == 0 {
			o.loaded = o.record()
			return true
		}
		for tries--; tries > 0 && !o.trial(0, func() bool { return o.cutCycle(outcome.Setbacks) }); tries -= 2 {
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
	shuffle(o.worker, vms)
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
