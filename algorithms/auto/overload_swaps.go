package auto

import (
	"github.com/vmpack/vmpack/internal/lanes"
	"github.com/vmpack/vmpack/solve/placement"
)

// swap sends an item from an overloaded bin to another, and brings one back unless take is None.
type swap struct {
	to         int
	give, take int32
	gain       float32
}

// bestSwap returns the swap that lowers the weighted overload most; its gain is 0 if none does.
// Nearly all candidates fail a test on packed words, which is where a packing search spends its time.
func (q *overloadRepair) bestSwap(from int) (best swap) {
	a := &q.bins[from]
	fixedCharge, wide := uint64(q.fixedCharge)+1, q.packer.Wide()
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
			if q.tabuUntil[a.items[i]] >= q.step {
				continue
			}
			lowA, lowB := a.strain.Low-a.packed[i].Low, b.strain.Low+a.packed[i].Low
			highA, highB := a.strain.High-a.packed[i].High, b.strain.High+a.packed[i].High
			for j, taken := range b.packed {
				overA, overB := lanes.Excess(lowA+taken.Low, fixedCharge), lanes.Excess(lowB-taken.Low, fixedCharge)
				if wide {
					overA, overB = overA+lanes.Excess(highA+taken.High, fixedCharge),
						overB+lanes.Excess(highB-taken.High, fixedCharge)
				}
				if weightA*float32(lanes.Sum(overA))+weightB*float32(lanes.Sum(overB)) >= goal {
					continue
				}
				if gain := q.gain(a, b, a.items[i], b.items[j], least); gain > least {
					best, least, goal = swap{to, a.items[i], b.items[j], gain}, gain, a.penalty+b.penalty-gain
				}
			}
		}
		scanned += len(a.packed) * len(b.packed)
	}
	q.work += 50 + 2*scanned
	return best
}

// gain returns exactly what a swap gains, or 0 if that is no more than least or a rule forbids it.
func (q *overloadRepair) gain(a, b *bin, give, take int32, least float32) float32 {
	if take != placement.None && q.tabuUntil[take] >= q.step {
		return 0
	}
	q.work += 6 + 3*len(q.scales)
	gain := a.penalty + b.penalty - q.penalty(a, q.demand(take),
		q.demand(give)) - q.penalty(b, q.demand(give), q.demand(take))
	if gain <= least || !q.lawful(a.host, b.host, give, take) {
		return 0
	}
	return gain
}

// lawful reports whether every rule but capacity allows a swap.
func (q *overloadRepair) lawful(a, b, give, take int32) bool {
	s, p := q.state, q.problem
	unruled := func(item int32) bool { return item == placement.None || len(p.RulesOf(item)) == 0 }
	if int(max(give, take)) < len(p.VMs) && (unruled(give) || unruled(take)) {
		return s.Admits(give, b) && (take == placement.None || s.Admits(take, a))
	}
	q.work += 400
	defer s.Undo(s.Mark())
	return q.exchange(a, b, give, take)
}

// exchange makes a swap, and reports false, leaving it half made, if a rule forbids it.
func (q *overloadRepair) exchange(a, b, give, take int32) bool {
	var room [2][1]int32
	sides := [2][]int32{q.members(give, &room[0]), q.members(take, &room[1])}
	for _, vms := range sides {
		for _, v := range vms {
			q.state.Remove(v)
		}
	}
	for side, h := range [2]int32{b, a} {
		for _, v := range sides[side] {
			if !q.state.Admits(v, h) {
				return false
			}
			q.state.Move(v, h)
		}
	}
	return true
}

func (q *overloadRepair) apply(from int, s swap) {
	mark := q.state.Mark()
	q.conclude(mark, q.exchange(q.bins[from].host, q.bins[s.to].host, s.give, s.take))
	q.tabuUntil[s.give] = q.step + int32(q.below(longestTabu+1))
	q.work += 150
	q.refresh(from)
	q.refresh(s.to)
}
