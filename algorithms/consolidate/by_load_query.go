package consolidate

import (
	"math"

	"github.com/vmpack/vmpack/solve/simulate"
)

// query is a search for a host that takes a VM, within a range of load.
type query struct {
	vm        int32
	need      vacancy
	low, high float64
	downwards bool
}

// first returns the first host in the range and the direction of a query that takes its VM, or none.
func (l *hostsByLoad) first(d *loadList, q *query) int32 {
	from, step := keyed{q.low, none}, 1
	if q.downwards {
		from, step = keyed{q.high, math.MaxInt32 - 1}, -1
	}
	at, i := d.find(from)
	for i += min(0, step); ; {
		s := &d.sections[at]
		for ; s.best.holds(q.need) && i >= 0 && i < len(s.entries); i += step {
			r := &s.entries[i]
			if r.key < q.low || r.key > q.high {
				return none
			}
			if r.holds(q.need) && l.t.hasRoom(q.vm, r.item) && l.t.takes(q.vm, r.item) {
				return r.item
			}
		}
		at += step
		if at < 0 || at == len(d.sections) || q.downwards && d.sections[at].last.key < q.low ||
			!q.downwards && s.last.key > q.high {
			return none
		}
		i = 0
		if q.downwards {
			i = len(d.sections[at].entries) - 1
		}
	}
}

// narrow cuts from a query the sections at either end that hold no host for its VM, and reports whether any range is left.
func (d *loadList) narrow(q *query) bool {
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
	q.low, q.high = sections[0].entries[0].key, min(q.high, sections[len(sections)-1].last.key)
	return q.low <= q.high
}

// loadRange is a range of load in one list, with the least that a VM adds to a host in it.
type loadRange struct {
	query
	list  *loadList
	watts float64
}

// best returns the best offer of any open host for VM v.
func (l *hostsByLoad) best(v int32) offer {
	best := noOffer
	l.ranges = l.ranges[:0]
	for i := range l.lists {
		d := &l.lists[i]
		if q := l.queryFor(v, d.machine); d.narrow(&q) {
			l.addRanges(d, q)
		}
	}
	for open := l.ranges; len(open) > 0; open = open[:len(open)-1] {
		next := &open[0]
		for i := range open {
			if open[i].watts < next.watts {
				next = &open[i]
			}
		}
		if next.watts > best.watts+sameWatts {
			break
		}
		if h := l.first(next.list, &next.query); h != none && l.t.beats(l.t.offerOf(v, h), best) {
			best = l.t.offerOf(v, h)
		}
		*next = open[len(open)-1]
	}
	return best
}

// addRanges cuts the range of a query wherever a host would start or end at a corner of the curve.
func (l *hostsByLoad) addRanges(d *loadList, q query) {
	m := d.machine
	load, piece := l.t.c.vms[q.vm].load, m.Capacity/float64(len(m.Curve.Points)-1)
	rise := func(from float64) float64 { return m.Watts(from+load) - m.Watts(from) }
	bottom := q.low
	for atHigh := rise(q.high); ; q.high = q.low {
		q.low = max(bottom, cornerBelow(q.high, piece), cornerBelow(q.high+load, piece)-load)
		atLow := rise(q.low)
		q.downwards = atHigh <= atLow+sameWatts
		l.ranges = append(l.ranges, loadRange{q, d, min(atLow, atHigh)})
		atHigh = atLow
		if q.low == bottom {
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

// queryFor rules out what the capacity and the detector surely refuse.
func (l *hostsByLoad) queryFor(v int32, m *simulate.Machine) query {
	const rounding = 1 + 1e-9
	c := l.t.c
	q := query{vm: v, need: vacancy{math.Inf(1), l.slots.of(c.Demand(v))}}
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
