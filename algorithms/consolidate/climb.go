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

// first returns the first host in the range and the direction of a climb that takes its VM, or none.
func (l *ladders) first(d *ladder, q *climb) int32 {
	from, step := keyed{q.low, none}, 1
	if q.downwards {
		from, step = keyed{q.high, math.MaxInt32 - 1}, -1
	}
	at, i := d.find(from)
	for i += min(0, step); ; {
		s := &d.sections[at]
		for ; s.best.holds(q.need) && i >= 0 && i < len(s.rungs); i += step {
			r := &s.rungs[i]
			if r.key < q.low || r.key > q.high {
				return none
			}
			if r.holds(q.need) && l.t.hasRoom(q.vm, r.item) && l.t.takes(q.vm, r.item) {
				return r.item
			}
		}
		if at += step; at < 0 || at == len(d.sections) || q.downwards && d.sections[at].last.key < q.low || !q.downwards && s.last.key > q.high {
			return none
		}
		if i = 0; q.downwards {
			i = len(d.sections[at].rungs) - 1
		}
	}
}

// narrow cuts from a climb the sections at either end that hold no host for its VM, and reports whether any range is left.
func (d *ladder) narrow(q *climb) bool {
	sections := d.sections
	for len(sections) > 0 && !sections[0].best.holds(q.need) {
		sections = sections[1:]
	}
	for len(sections) > 0 && !sections[len(sections)-1].best.holds(q.need) {
		sections = sections[:len(sections)-1]
	}
	if len(sections) == 0 {
		return false
	}
	q.low, q.high = sections[0].rungs[0].key, min(q.high, sections[len(sections)-1].last.key)
	return q.low <= q.high
}

// stretch is a range of load on one ladder, with the least that a VM adds to a host in it.
type stretch struct {
	climb
	ladder *ladder
	watts  float64
}

// best returns the best offer of any open host for VM v.
func (l *ladders) best(v int32) offer {
	best := noOffer
	l.stretches = l.stretches[:0]
	for i := range l.ladders {
		d := &l.ladders[i]
		if q := l.climbFor(v, d.machine); d.narrow(&q) {
			l.addStretches(d, q)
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
		if h := l.first(next.ladder, &next.climb); h != none && l.t.beats(l.t.offerOf(v, h), best) {
			best = l.t.offerOf(v, h)
		}
		*next = open[len(open)-1]
	}
	return best
}

// addStretches cuts the range of a climb wherever a host would start or end at a corner of the curve.
func (l *ladders) addStretches(d *ladder, q climb) {
	m := d.machine
	load, piece := l.t.c.vms[q.vm].load, m.Capacity/float64(len(m.Curve.Points)-1)
	rise := func(from float64) float64 { return m.Watts(from+load) - m.Watts(from) }
	bottom := q.low
	for atHigh := rise(q.high); ; q.high = q.low {
		q.low = max(bottom, cornerBelow(q.high, piece), cornerBelow(q.high+load, piece)-load)
		atLow := rise(q.low)
		q.downwards = atHigh <= atLow+sameWatts
		l.stretches = append(l.stretches, stretch{q, d, min(atLow, atHigh)})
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
