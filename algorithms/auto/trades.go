package auto

import (
	"math"

	"github.com/vmpack/vmpack/solve/placement"
)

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
		a.take[last] = u
		if last > 0 && u == a.take[0] {
			continue
		}
		if delta := a.tradeDelta(from, to); delta < math.MaxFloat64 {
			a.work += 25
			if delta < least {
				best, least = u, delta
			}
		}
	}
	a.take[last] = best
	if best == placement.None {
		a.take = a.take[:last]
	}
	a.work += 30 + 7*len(others)
	return a.accepts(least) && a.commit(from, to)
}

func (a *annealer) tradeDelta(from, to int32) float64 {
	delta := a.state.TradeDelta(from, to, a.give, a.take)
	if a.surcharge > 0 && delta < math.MaxFloat64 {
		delta += a.surchargeOn(from, to, a.give...) + a.surchargeOn(to, from, a.take...)
	}
	return delta
}

func (a *annealer) commit(from, to int32) bool {
	a.work += 80 * (len(a.give) + len(a.take))
	s := a.state
	if !a.allMovable(a.give) || !a.allMovable(a.take) {
		return false
	}
	mark, before, migrated, wakes := s.Mark(), s.Score().Total, s.Migrated(), !s.IsActive(to)
	made := s.Trade(from, to, a.give, a.take) && a.affords(migrated)
	return a.decide(mark, made, s.Score().Total-before) && wakes
}
