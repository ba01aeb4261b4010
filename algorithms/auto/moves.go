package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// Every move reports whether it may have woken a host.

const (
	mostTakes   = 24 // VMs of the other host that a trade looks at
	mostEvicted = 4
	mostCarried = 64 // VMs that one move takes along
)

// target draws a host for VM v: where it came from, where its peers are or near them, or any.
func (a *annealer) target(v int32) int32 {
	if h := a.attraction(v); h != placement.None && a.scope.inside[h] {
		return h
	}
	if len(a.scope.asleep) > 0 && a.below(64) == 0 {
		return a.oneOf(a.scope.asleep)
	}
	return a.oneOf(a.scope.awake)
}

func (a *annealer) attraction(v int32) int32 {
	p, at := a.Problem, a.state.Host(v)
	if p.VMs[v].Filter != placement.None || len(p.RulesOf(v)) > 0 {
		if hosts, _ := a.state.Candidates(v); len(hosts) > 0 && a.below(4) > 0 {
			return a.oneOf(hosts)
		}
	}
	if !a.anchored {
		return placement.None
	}
	if home := p.VMs[v].Current; home != placement.None && home != at && a.below(3) == 0 {
		return home
	}
	if site := p.VMs[v].Site; a.sites != nil && site != placement.None && len(a.sites[site]) > 0 && a.below(2) == 0 {
		return a.oneOf(a.sites[site])
	}
	if peers := p.Peers(v); len(peers) > 0 && a.below(8) > 0 {
		h := a.state.Host(peers[a.below(len(peers))].VM)
		if h != placement.None && (h == at || a.below(3) == 0) {
			return a.near(h)
		}
		return h
	}
	return placement.None
}

// near draws a host that is close to h in the network.
func (a *annealer) near(h int32) int32 {
	const reach = 6
	if a.proximity == nil {
		return placement.None
	}
	return a.proximity[min(max(0, int(a.rank[h])-reach+a.below(2*reach+1)), len(a.proximity)-1)]
}

// trade gives VM v, alone or with a second, to another host, for the best return of up to two VMs.
func (a *annealer) trade(v, from int32) bool {
	s, to := a.state, a.target(v)
	if to == from {
		return false
	}
	a.give, a.take = append(a.give[:0], v), a.take[:0]
	others := s.VMsOn(to)
	if len(others) > mostTakes {
		others = others[a.below(len(others)-mostTakes+1):][:mostTakes]
	}
	switch a.below(4) {
	case 0:
		if second := a.oneOf(s.VMsOn(from)); second != v {
			a.give = append(a.give, second)
		}
	case 1:
		if len(others) > 0 {
			a.take = append(a.take, a.oneOf(others))
		}
	}
	best, least := int32(placement.None), a.tradeDelta(from, to)
	a.take = append(a.take, placement.None)
	last := len(a.take) - 1
	for _, u := range others {
		if a.take[last] = u; last > 0 && u == a.take[0] {
			continue
		}
		if delta := a.tradeDelta(from, to); delta < math.MaxFloat64 {
			if a.work += 25; delta < least {
				best, least = u, delta
			}
		}
	}
	if a.take[last] = best; best == placement.None {
		a.take = a.take[:last]
	}
	a.work += 30 + 7*len(others)
	return a.accepts(least) && a.commit(from, to)
}

func (a *annealer) tradeDelta(from, to int32) float64 {
	delta := a.state.TradeDelta(from, to, a.give, a.take)
	if a.toll > 0 && delta < math.MaxFloat64 {
		delta += a.tollOn(from, to, a.give...) + a.tollOn(to, from, a.take...)
	}
	return delta
}

func (a *annealer) commit(from, to int32) bool {
	a.work += 80 * (len(a.give) + len(a.take))
	wakes := !a.state.IsActive(to)
	return a.allMovable(a.give) && a.allMovable(a.take) && a.state.Trade(from, to, a.give, a.take) && wakes
}

// tradeAll swaps the contents of two hosts, or moves those of one to a host that sleeps.
func (a *annealer) tradeAll(from, to int32) bool {
	if len(a.scope.asleep) > 0 && a.below(3) == 0 {
		to = a.oneOf(a.scope.asleep)
	}
	s := a.state
	if to == from || len(s.VMsOn(from))+len(s.VMsOn(to)) > 2*mostCarried ||
		(!a.anchored && a.Problem.Hosts[from].Type == a.Problem.Hosts[to].Type) {
		return false
	}
	a.give, a.take = append(a.give[:0], s.VMsOn(from)...), append(a.take[:0], s.VMsOn(to)...)
	a.work += 30 * (len(a.give) + len(a.take))
	return a.accepts(a.tradeDelta(from, to)) && a.commit(from, to)
}

// push forces VM v and its companions onto another host, and finds places for the VMs that this evicts.
func (a *annealer) push(v, from int32) bool {
	s, to := a.state, a.target(v)
	if to == from || !a.gather(v, from) || !a.Problem.Allows(v, to) {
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
	p, s := a.Problem, a.state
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
			if r := &p.Rules[rule]; r.Kind == instance.Together && len(r.VMs) <= mostCarried &&
				(r.Label == instance.HostLabel || i > 0 || a.below(2) == 0) {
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
	const sample = 48
	if len(a.scope.asleep) == 0 {
		return false
	}
	s, h := a.state, a.oneOf(a.scope.asleep)
	return a.attempt(func() bool {
		if former := a.start.VMsOn(h); len(former) > 0 && len(former) <= 4*mostCarried && a.below(2) == 0 {
			for _, v := range former {
				if at := s.Host(v); at != placement.None && a.scope.inside[at] && a.movable(v) && s.Fits(v, h) {
					s.Move(v, h)
				}
			}
			a.work += 100 * len(former)
			return true
		}
		for range sample {
			from := a.oneOf(a.scope.awake)
			if a.work += 40; len(s.VMsOn(from)) == 0 {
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
	if a.work += 150; move() && a.accepts(s.Score().Total-before+a.toll*float64(s.Migrated()-migrated)) {
		s.Keep(mark)
		return true
	}
	s.Undo(mark)
	return false
}

// rehouse places the pool, largest first, each VM on the cheapest of a preferred host and a sample.
func (a *annealer) rehouse(preferred int32, sample int) bool {
	s, p := a.state, a.Problem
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
				if delta := s.Delta(v, h) + a.tollOn(placement.None, h, v); delta < least {
					best, least = h, delta
				}
				a.work += 25
			}
		}
		if a.work += 80 + 15*sample; best == placement.None {
			return false
		}
		s.Move(v, best)
	}
	return true
}
