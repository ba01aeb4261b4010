package consolidate

import (
	"math"

	"github.com/vmpack/vmpack/solve/simulate"
)

// climb is a search for a host that takes a VM, within a range of load.
type climb struct {
	vm        int32
	need      vacancy
	low, high float64
	downwards bool
}

func (l *ladders) first(node int32, q *climb) int32 {
	for node != none && l.rungs[node].below.holds(q.need) {
		r := &l.rungs[node]
		switch near, far := r.left, r.right; {
		case r.load < q.low:
			node = r.right
		case r.load > q.high:
			node = r.left
		default:
			if q.downwards {
				near, far = far, near
			}
			if h := l.first(near, q); h != none {
				return h
			}
			if r.own.holds(q.need) && l.t.hasRoom(q.vm, node) && l.t.takes(q.vm, node) {
				return node
			}
			node = far
		}
	}
	return none
}

// lowest returns a load below which no host has the vacancy.
func (l *ladders) lowest(node int32, need vacancy) float64 {
	for {
		switch r := &l.rungs[node]; {
		case r.left != none && l.rungs[r.left].below.holds(need):
			node = r.left
		case r.own.holds(need) || r.right == none || !l.rungs[r.right].below.holds(need):
			return r.load
		default:
			node = r.right
		}
	}
}

// stretch is a range of load on one ladder, with the least that a VM adds to a host in it.
type stretch struct {
	climb
	root  int32
	watts float64
}

// improve returns the best offer of any open host for VM v, or the given one if that is better.
func (l *ladders) improve(v int32, best offer) offer {
	l.stretches = l.stretches[:0]
	for kind, root := range l.roots {
		if q := l.climbFor(v, l.machines[kind]); root != none && l.rungs[root].below.holds(q.need) {
			if q.low = l.lowest(root, q.need); q.low <= q.high {
				l.addStretches(root, l.machines[kind], q, best.watts)
			}
		}
	}
	for open := l.stretches; len(open) > 0; open = open[:len(open)-1] {
		next := &open[0]
		for i := range open {
			if open[i].watts < next.watts {
				next = &open[i]
			}
		}
		if next.watts > best.watts+sameWatts {
			break
		}
		if h := l.first(next.root, &next.climb); h != none && l.t.beats(l.t.offerOf(v, h), best) {
			best = l.t.offerOf(v, h)
		}
		*next = open[len(open)-1]
	}
	return best
}

// addStretches cuts the range of a climb wherever a host would start or end at a corner of the curve.
func (l *ladders) addStretches(root int32, m *simulate.Machine, q climb, most float64) {
	load, piece := l.t.c.vms[q.vm].load, m.Capacity/float64(len(m.Curve.Points)-1)
	rise := func(from float64) float64 { return m.Watts(from+load) - m.Watts(from) }
	bottom := q.low
	for atHigh := rise(q.high); ; q.high = q.low {
		q.low = max(bottom, cornerBelow(q.high, piece), cornerBelow(q.high+load, piece)-load)
		atLow := rise(q.low)
		if q.downwards = atHigh <= atLow+sameWatts; min(atLow, atHigh) <= most+sameWatts {
			l.stretches = append(l.stretches, stretch{q, root, min(atLow, atHigh)})
		}
		if atHigh = atLow; q.low == bottom {
			return
		}
	}
}

// cornerBelow returns the highest multiple of piece that is clearly below a load.
func cornerBelow(load, piece float64) float64 {
	if piece == 0 {
		return 0
	}
	return (math.Ceil(load/piece-1e-6) - 1) * piece
}

// climbFor rules out what the capacity and the detector surely refuse.
func (l *ladders) climbFor(v int32, m *simulate.Machine) climb {
	const rounding = 1 + 1e-9
	c := l.t.c
	q := climb{vm: v, need: vacancy{math.Inf(1), l.slots.of(c.Demand(v))}}
	threshold := 1.0
	switch d := &c.detector; {
	case c.Step() < d.least:
		threshold = fallbackThreshold
	case d.least == 0:
		threshold = c.setting
	case d.forecast && c.vms[v].span >= d.least:
		q.need.forecast = m.Capacity/c.setting*rounding - c.vms[v].forecast
	}
	q.high = min(m.Limit*rounding-c.vms[v].load, max(0, threshold*m.Capacity*rounding-c.vms[v].load))
	return q
}
