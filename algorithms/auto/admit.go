package auto

import (
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// hopelessVMs returns those of the unplaced VMs that no host would take even if it were empty.
func (s *search) hopelessVMs(state *placement.State) (hopeless []int32) {
	p := s.Problem
	largest := make([]int64, len(p.Resources))
	for _, t := range p.HostTypes {
		for k, amount := range t.Largest {
			largest[k] = max(largest[k], amount)
		}
	}
	witness := int32(0)
	for _, v := range state.Unplaced() {
		hosts := s.hosts
		if candidates, narrowed := s.start.Candidates(v); narrowed && len(p.RulesOf(v)) == 0 {
			hosts = candidates
		}
		if len(s.hosts) == 0 || !placement.Within(p.Demand(v), largest) {
			hopeless = append(hopeless, v)
		} else if len(hosts) <= mostAskedHosts && !p.Allows(v, witness) {
			if at := slices.IndexFunc(hosts, func(h int32) bool { return p.Allows(v, h) }); at >= 0 {
				witness = hosts[at]
			} else {
				hopeless = append(hopeless, v)
			}
		}
	}
	return hopeless
}

func (s *search) isHopeless(v int32) bool {
	_, found := slices.BinarySearch(s.hopeless, v)
	return found
}

// waiting reports whether a placement leaves out VMs that might have a place.
func (s *search) waiting(score placement.Score) bool {
	return score.Unplaced > len(s.hopeless)
}

// admit tries to place more VMs, for the given work, and offers what it achieves.
func (w *worker) admit(work int) {
	if !w.search.waiting(w.state.Score()) {
		return
	}
	p, inTime := w.problem, w.lasting(work)
	queue := slices.DeleteFunc(w.state.Unplaced(), w.search.isHopeless)
	for batch := len(queue); len(queue) > 0 && inTime() && w.proceed(len(p.VMs)+100*len(queue)); {
		w.tradeDown(queue)
		p.SortLargestFirst(queue)
		// The smallest are likeliest to find room, but a single one may be held out by a rule.
		guests := queue[len(queue)-min(batch, len(queue)):]
		if batch == 1 {
			guests = []int32{queue[max(0, len(queue)-1-int(2*w.exponential()))]}
		}
		if w.forceIn(guests, w.lasting(work/8)) {
			batch *= 2
		} else {
			batch = max(1, batch/4)
		}
		queue = slices.DeleteFunc(queue, func(v int32) bool { return w.state.Host(v) != placement.None })
		batch = min(batch, len(queue))
		w.submit()
	}
	w.survey()
}

// tradeDown lets waiting VMs take free room, or the place of a larger VM, which then waits in the queue instead.
func (w *worker) tradeDown(queue []int32) {
	p, s := w.problem, w.state
	for range min(8*len(queue), 1<<16) {
		i, h := w.below(len(queue)), w.oneOf(w.search.hosts)
		v := queue[i]
		w.work += 100
		if s.Host(v) != placement.None {
			continue
		}
		if s.Fits(v, h) {
			s.Move(v, h)
			continue
		}
		if len(s.VMsOn(h)) == 0 {
			continue
		}
		u := w.oneOf(s.VMsOn(h))
		if p.VMs[u].Current != placement.None || p.Size(u) < p.Size(v)*(1-0.1*w.exponential()) {
			continue
		}
		s.Remove(u)
		if s.Fits(v, h) {
			s.Move(v, h)
			queue[i] = u
		} else {
			s.Move(u, h)
		}
	}
}

// forceIn forces unplaced VMs into the fleet or a part of it. The VMs that share a small rule with a
// single guest are placed anew with it.
func (w *worker) forceIn(guests []int32, carryOn func() bool) bool {
	p, s := w.problem, w.state
	pool, hosts := slices.Clone(guests), w.search.hosts
	for _, rule := range p.RulesOf(guests[0]) {
		if mates := p.Rules[rule].VMs; len(guests) == 1 && len(mates) <= mostCarried {
			pool = append(pool, slices.DeleteFunc(slices.Clone(mates),
				func(u int32) bool { return s.Host(u) == placement.None })...)
		}
	}
	if len(hosts) > blockHosts {
		hosts = nil
		for range blockHosts {
			hosts = append(hosts, w.oneOf(w.search.hosts))
		}
		candidates, _ := s.Candidates(guests[0])
		hosts = append(hosts, candidates[:min(len(candidates), blockHosts)]...)
		slices.Sort(hosts)
		hosts = slices.Compact(hosts)
	}
	slices.Sort(pool)
	pool = slices.Compact(pool)
	return w.hasVolumeFor(hosts, guests) && w.force(hosts, pool, carryOn)
}

func (w *worker) hasVolumeFor(hosts, vms []int32) bool {
	for k := range w.problem.Resources {
		room := 0.0
		for _, h := range hosts {
			room += float64(w.state.Free(h)[k])
		}
		for _, v := range vms {
			room -= float64(w.problem.Demand(v)[k])
		}
		if room < 0 && !slices.ContainsFunc(hosts, w.state.HasStranded) {
			return false
		}
	}
	return true
}
