package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// These moves take several VMs off their hosts and place them anew.

// push forces VM v and its companions onto another host, and finds places for the VMs that this evicts.
func (a *annealer) push(v, from int32) bool {
	s, to := a.state, a.target(v)
	if to == from || !a.gather(v, from) || !a.problem.Allows(v, to) {
		return false
	}
	wakes := !s.IsActive(to)
	return a.attempt(func() bool {
		for _, u := range a.give {
			s.Remove(u)
		}
		a.pool = a.pool[:0]
		for i, u := range a.give {
			for !s.Fits(u, to) {
				// A companion that is tied to a wider domain than the host may go next door.
				if i > 0 && (len(a.pool) >= mostEvicted+i || !s.Admits(u, to)) {
					a.pool = append(a.pool, u)
					break
				}
				if !a.evict(to, i) {
					return false
				}
			}
			if s.Fits(u, to) {
				s.Move(u, to)
			}
		}
		return a.rehouse(from, 6)
	}) && wakes
}

// gather lists v and the VMs that move with it: those that rules tie to it and, at times, its peers on the host.
func (a *annealer) gather(v, from int32) bool {
	p, s := a.problem, a.state
	a.give = append(a.give[:0], v)
	enlist := func(u int32) {
		if h := s.Host(u); h != placement.None && len(a.give) <= mostCarried && !slices.Contains(a.give, u) {
			a.give = append(a.give, u)
		}
	}
	withPeers := len(p.Peers(v)) > 0 && a.below(3) > 0
	for i := 0; i < len(a.give) && len(a.give) <= mostCarried; i++ {
		u := a.give[i]
		if !a.movable(u) || !a.scope.inside[s.Host(u)] {
			return false
		}
		for _, rule := range p.RulesOf(u) {
			if r := &p.Rules[rule]; r.Ties && len(r.VMs) <= mostCarried &&
				(r.Local || i > 0 || a.below(2) == 0) {
				for _, mate := range r.VMs {
					enlist(mate)
				}
			}
		}
		if peers := p.Peers(u); withPeers {
			for _, peer := range peers[:min(len(peers), mostCarried)] {
				if s.Host(peer.VM) == from {
					enlist(peer.VM)
				}
			}
		}
	}
	return len(a.give) <= mostCarried
}

// evict moves a random VM, other than the last few to arrive, from a host to the pool.
func (a *annealer) evict(h int32, arrivals int) bool {
	vms := a.state.VMsOn(h)
	if len(vms) <= arrivals || len(a.pool) >= mostEvicted+arrivals {
		return false
	}
	u := a.oneOf(vms)
	for slices.Contains(a.give, u) {
		u = a.oneOf(vms)
	}
	if !a.movable(u) {
		return false
	}
	a.state.Remove(u)
	a.pool = append(a.pool, u)
	a.work += 80
	return true
}

// vacate empties a host, at times with the help of one that sleeps.
func (a *annealer) vacate(h int32) bool {
	s := a.state
	if len(s.VMsOn(h)) > 4*mostCarried || !a.allMovable(s.VMsOn(h)) {
		return false
	}
	a.pool = append(a.pool[:0], s.VMsOn(h)...)
	spare := int32(placement.None)
	if len(a.scope.asleep) > 0 && a.below(2) == 0 {
		spare = a.oneOf(a.scope.asleep)
	}
	return a.attempt(func() bool {
		for _, v := range a.pool {
			s.Remove(v)
		}
		return a.rehouse(spare, 24)
	})
}

// wake fills a sleeping host with the VMs that came from it, or with those of a sample that cost less there once it is on.
func (a *annealer) wake() bool {
	if len(a.scope.asleep) == 0 {
		return false
	}
	s, h := a.state, a.oneOf(a.scope.asleep)
	return a.attempt(func() bool {
		if former := a.search.start.VMsOn(h); len(former) > 0 && len(former) <= 4*mostCarried && a.below(2) == 0 {
			for _, v := range former {
				if at := s.Host(v); at != placement.None && a.scope.inside[at] && a.movable(v) && s.Fits(v, h) {
					s.Move(v, h)
				}
			}
			a.work += 100 * len(former)
			return true
		}
		for range wakeSample {
			from := a.oneOf(a.scope.awake)
			a.work += 40
			if len(s.VMsOn(from)) == 0 {
				continue
			}
			if v := a.oneOf(s.VMsOn(from)); a.movable(v) && s.Fits(v, h) && (len(s.VMsOn(h)) == 0 || s.Delta(v, h) < 0) {
				s.Move(v, h)
			}
		}
		return true
	})
}

// attempt keeps what a compound move does if that succeeds and is accepted.
func (a *annealer) attempt(move func() bool) bool {
	s := a.state
	mark, before, migrated := s.Mark(), s.Score().Total, s.Migrated()
	a.work += 150
	made := move() && a.affords(migrated)
	rise := s.Score().Total - before + a.surcharge*float64(s.Migrated()-migrated)
	return a.decide(mark, made && a.accepts(rise), rise)
}

// rehouse places the pool, largest first, each VM on the cheapest of a preferred host and a sample.
func (a *annealer) rehouse(preferred int32, sample int) bool {
	s, p := a.state, a.problem
	for len(a.pool) > 0 {
		largest := 0
		for i, v := range a.pool {
			if i > 0 && p.Size(v) > p.Size(a.pool[largest]) {
				largest = i
			}
		}
		v := a.pool[largest]
		a.pool = slices.Delete(a.pool, largest, largest+1)
		best, least := int32(placement.None), math.Inf(1)
		for i, h := 0, preferred; i <= sample; i, h = i+1, a.target(v) {
			if h != placement.None && s.Fits(v, h) {
				if delta := s.Delta(v, h) + a.surchargeOn(placement.None, h, v); delta < least {
					best, least = h, delta
				}
				a.work += 25
			}
		}
		a.work += 80 + 15*sample
		if best == placement.None {
			return false
		}
		s.Move(v, best)
	}
	return true
}
