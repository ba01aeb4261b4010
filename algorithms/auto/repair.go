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
	stranded := o.record().Stranded > o.search.hopelessRunning
	if stranded && o.repairRuns%2 == 0 {
		o.loadCurrent()
	} else {
		o.loadBest()
	}
	o.repairRuns++
	o.own(o.search.hosts)
	defer o.survey()
	if stranded {
		o.liftNewVMs()
	}
	o.relieveHosts()
	if running, fresh := o.queues(); len(running) == 0 {
		o.admitWhatFits(fresh)
	}
	o.regroup(o.lasting(work / 4))
	o.publish()
	for inTime := o.lasting(work / 2 / (1 + o.repairRuns/4)); inTime() && o.proceed(0); {
		running, fresh := o.queues()
		if len(running)+len(fresh) == 0 || (o.admitAll(slices.Concat(running, fresh)) && o.publish()) {
			return
		}
	}
	running, fresh := o.queues()
	o.admitInBatches(o.admitWhatFits(running), o.lasting(work/2))
	o.admitInBatches(o.admitWhatFits(fresh), o.lasting(work/4))
	o.publish()
}

func (o *oscillator) liftNewVMs() {
	for v, vm := range o.problem.VMs {
		if vm.Current == placement.None {
			o.lift(int32(v))
		}
	}
	o.refresh()
}

// queues returns the waiting VMs, the largest first.
func (o *oscillator) queues() (running, fresh []int32) {
	queue := slices.DeleteFunc(o.state.Unplaced(), o.search.isHopeless)
	o.problem.SortLargestFirst(queue)
	o.work += 100 * len(queue)
	for _, v := range queue {
		if o.problem.VMs[v].Current == placement.None {
			fresh = append(fresh, v)
		} else {
			running = append(running, v)
		}
	}
	return running, fresh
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

// admitAll places all the guests, or leaves everything as it was and reports false.
func (o *oscillator) admitAll(guests []int32) bool {
	return o.trial(0, func() bool {
		o.sendHome(guests)
		return o.insertPool()
	})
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
			o.exchange(&queue[o.below(len(queue))])
		}
	}
}

// exchange lets a waiting VM take the place of a like one that is hardly smaller, which then waits instead.
func (o *oscillator) exchange(waiting *int32) {
	p, s := o.problem, o.state
	v, u := *waiting, int32(o.below(len(p.VMs)))
	home := p.VMs[u].Current
	if s.Host(u) == placement.None || (home == placement.None) != (p.VMs[v].Current == placement.None) ||
		p.Size(u) < p.Size(v)*(1-0.2*o.exponential()) {
		return
	}
	if o.trial(0, func() bool {
		o.lift(u)
		if !s.CanStrand(u) {
			return false
		}
		s.Strand(u)
		o.markStale(home)
		o.sendHome([]int32{v})
		return o.insertPool()
	}) {
		*waiting = u
	}
}
