package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// repair places waiting VMs by oscillation, for the given work: all at once if it can, and else as many as it can,
// running VMs before new ones.
func (o *oscillator) repair(work int) {
	// The best placement may have spent the moves, or given new VMs the room, that running VMs need.
	if o.repairRuns%2 == 0 && o.record().Stranded > o.search.hopelessRunning {
		o.loadCurrent()
	} else {
		o.loadBest()
	}
	o.repairRuns++
	o.own(o.search.hosts)
	defer o.survey()
	o.relieveHosts()
	o.publish()
	queue := o.queue()
	for inTime := o.lasting(work / 2); len(queue) > 0 && inTime() && o.proceed(0); {
		if !o.admitAll(queue) {
			continue
		}
		if o.publish() {
			return
		}
		queue = o.queue()
	}
	if len(queue) == 0 {
		return
	}
	running, fresh := []int32(nil), []int32(nil)
	for _, v := range o.queue() {
		if o.problem.VMs[v].Current == placement.None {
			fresh = append(fresh, v)
		} else {
			running = append(running, v)
		}
	}
	for _, queue := range [][]int32{running, fresh} {
		o.admitInBatches(o.admitWhatFits(queue), o.lasting(work/4))
	}
	o.publish()
}

// queue returns the waiting VMs, the largest first.
func (o *oscillator) queue() []int32 {
	queue := slices.DeleteFunc(o.state.Unplaced(), o.search.isHopeless)
	o.problem.SortLargestFirst(queue)
	o.work += 100 * len(queue)
	return queue
}

func (o *oscillator) loadCurrent() {
	o.state.CopyFrom(o.search.start)
	outcome := o.offerWith(nil)
	o.state.Assign(outcome.Assignment)
	o.load(outcome.Restarts)
}

// sendHome places those guests at home that rules let stay there, so that the search is free to choose which of
// a host's VMs leave. It lifts the others into the pool.
func (o *oscillator) sendHome(guests []int32) {
	o.pool = append(o.pool[:0], guests...)
	o.sortRoughly(o.pool)
	for _, v := range guests {
		o.lift(v)
	}
	o.pool = slices.DeleteFunc(o.pool, func(v int32) bool {
		home := o.problem.VMs[v].Current
		stays := home != placement.None && o.state.Admits(v, home)
		if stays {
			o.put(v, home)
		}
		return stays
	})
}

// relieveHosts mends host after host that has stranded VMs, by moves into free room
// alone. Those that need fewest come first.
func (o *oscillator) relieveHosts() {
	s, price := o.state, o.price
	o.price = o.mostPrice()
	hosts := slices.DeleteFunc(slices.Clone(s.Active()), func(h int32) bool { return !s.HasStranded(h) })
	// Where the moves do not last for all, they go to the hosts with most stranded VMs.
	placement.SortFalling(hosts, func(h int32) (stranded float64) {
		for _, v := range s.VMsOn(h) {
			if s.Stranded(v) {
				stranded++
			}
		}
		return stranded + o.uniform()
	})
	for _, moves := range []int{1, 2, 4, mostCarried} {
		hosts = slices.DeleteFunc(hosts, func(h int32) bool {
			return !o.proceed(0) || o.attempt(math.Inf(1), func() bool { return o.relieveWithin(h, moves) })
		})
	}
	o.price = price
}

func (o *oscillator) relieveWithin(h int32, moves int) bool {
	s := o.state
	o.sendHome(slices.DeleteFunc(slices.Clone(s.VMsOn(h)), func(v int32) bool {
		return !s.Stranded(v) || o.search.isHopeless(v)
	}))
	for len(o.pool) <= moves && s.Overloaded(h) {
		v := o.mostRelieving(h)
		if v == placement.None {
			return false
		}
		o.lift(v)
		o.pool = append(o.pool, v)
	}
	slices.Reverse(o.pool)
	return len(o.pool) <= moves && o.insertPool() && o.settle() && o.feasible()
}

// mostRelieving returns the smallest of the VMs whose leaving would leave host h least overloaded, or None.
func (o *oscillator) mostRelieving(h int32) int32 {
	best, least := int32(placement.None), math.Inf(1)
	for _, v := range o.state.VMsOn(h) {
		left := reliefSizeShare * o.problem.Size(v)
		for k, amount := range o.problem.Demand(v) {
			left += o.excess(k, -o.state.Free(h)[k]-amount)
		}
		if left < least && o.movable(v) {
			best, least = v, left
		}
		o.effort += 15
	}
	return best
}

// admitAll places all the guests, or leaves everything as it was and reports false.
func (o *oscillator) admitAll(guests []int32) bool {
	placed := o.trial(0, func() bool {
		o.sendHome(guests)
		return o.insertPool()
	})
	if !placed {
		o.restore(o.origin)
	}
	return placed
}

// admitWhatFits places the VMs for which there is room and a restart as things stand, the
// smallest first, and returns the rest.
func (o *oscillator) admitWhatFits(queue []int32) []int32 {
	price := o.price
	o.price = o.mostPrice()
	for i := len(queue) - 1; i >= 0 && o.proceed(0); i-- {
		o.attempt(math.Inf(1), func() bool {
			o.lift(queue[i])
			o.pool = append(o.pool[:0], queue[i])
			return o.insertPool() && o.settle() && o.feasible()
		})
	}
	o.price = price
	return slices.DeleteFunc(queue, func(v int32) bool { return o.state.Host(v) != placement.None })
}

// admitInBatches tries batches of the smallest VMs, which grow while they fit. The stranded VMs of a host go together.
func (o *oscillator) admitInBatches(queue []int32, inTime func() bool) {
	p, s := o.problem, o.state
	for batch := 1; len(queue) > 0 && inTime() && o.proceed(10*len(queue)); {
		last := len(queue) - min(int(2*o.exponential()*o.exponential()), len(queue)-1)
		guests := slices.Clone(queue[max(0, last-batch):last])
		for _, v := range guests {
			if home := p.VMs[v].Current; home != placement.None && o.below(2) == 0 {
				guests = append(guests, s.VMsOn(home)...)
			}
		}
		slices.Sort(guests)
		guests = slices.DeleteFunc(slices.Compact(guests), func(v int32) bool {
			return s.Host(v) != placement.None || o.search.isHopeless(v)
		})
		if o.admitAll(guests) {
			batch *= 2
			queue = slices.DeleteFunc(queue, func(v int32) bool { return s.Host(v) != placement.None })
		} else {
			batch = max(1, batch/4)
		}
	}
}
