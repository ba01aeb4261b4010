package auto

import (
	"github.com/vmpack/vmpack/internal/lanes"
	"github.com/vmpack/vmpack/solve/placement"
)

// swap sends a VM from an overloaded bin to another, and brings one back unless take is None.
type swap struct {
	to         int
	give, take int32
	gain       float32
}

// bestSwap returns the swap that lowers the weighted overload most; its gain is 0 if none does.
// Nearly all candidates fail a test on packed words, which is where a packing search spends its time.
func (q *squeezer) bestSwap(from int) (best swap) {
	a := &q.bins[from]
	toll, wide := uint64(q.toll)+1, q.packer.Wide()
	least, scanned := leastGainShare*a.penalty, 0
	for n, to := 0, q.below(len(q.bins)); n < len(q.bins); n, to = n+1, to+1 {
		if to == len(q.bins) {
			to = 0
		}
		if to == from {
			continue
		}
		if scanned > longestScan || (scanned > contentedScan && best.gain > 0) {
			break
		}
		b := &q.bins[to]
		weightA, weightB, goal := a.lightest, b.lightest, a.penalty+b.penalty-least
		for i := 1; i < len(a.packed); i++ {
			if q.restsUntil[a.vms[i]] >= q.step {
				continue
			}
			lowA, lowB := a.strain.Low-a.packed[i].Low, b.strain.Low+a.packed[i].Low
			highA, highB := a.strain.High-a.packed[i].High, b.strain.High+a.packed[i].High
			for j, taken := range b.packed {
				overA, overB := lanes.Excess(lowA+taken.Low, toll), lanes.Excess(lowB-taken.Low, toll)
				if wide {
					overA, overB = overA+lanes.Excess(highA+taken.High, toll), overB+lanes.Excess(highB-taken.High, toll)
				}
				if weightA*float32(lanes.Sum(overA))+weightB*float32(lanes.Sum(overB)) >= goal {
					continue
				}
				if gain := q.gain(a, b, a.vms[i], b.vms[j], least); gain > least {
					best, least, goal = swap{to, a.vms[i], b.vms[j], gain}, gain, a.penalty+b.penalty-gain
				}
			}
		}
		scanned += len(a.packed) * len(b.packed)
	}
	q.work += 50 + 2*scanned
	return best
}

// gain returns exactly what a swap gains, or 0 if that is no more than least or a rule forbids it.
func (q *squeezer) gain(a, b *bin, give, take int32, least float32) float32 {
	if take != placement.None && q.restsUntil[take] >= q.step {
		return 0
	}
	q.work += 6 + 3*len(q.scales)
	gain := a.penalty + b.penalty - q.penalty(a, q.demand(take), q.demand(give)) - q.penalty(b, q.demand(give), q.demand(take))
	if gain <= least || !q.lawful(a.host, b.host, give, take) {
		return 0
	}
	return gain
}

// lawful reports whether every rule but capacity allows a swap.
func (q *squeezer) lawful(a, b, give, take int32) bool {
	s, p := q.state, q.Problem
	if take == placement.None {
		return s.Admits(give, b)
	}
	if len(p.RulesOf(give)) == 0 || len(p.RulesOf(take)) == 0 {
		return s.Admits(give, b) && s.Admits(take, a)
	}
	q.work += 300
	mark := s.Mark()
	defer s.Undo(mark)
	if s.Remove(take); !s.Admits(give, b) {
		return false
	}
	s.Move(give, b)
	return s.Admits(take, a)
}

func (q *squeezer) apply(from int, s swap) {
	if s.take != placement.None {
		q.state.Remove(s.take)
	}
	q.state.Move(s.give, q.bins[s.to].host)
	if s.take != placement.None {
		q.state.Move(s.take, q.bins[from].host)
	}
	q.restsUntil[s.give] = q.step + int32(q.below(mostRest+1))
	q.work += 100
	q.refresh(from)
	q.refresh(s.to)
}
