package consolidate

import (
	"math"
	"slices"
	"sort"

	"github.com/vmpack/vmpack/solve/simulate"
)

// ladders keeps the open hosts of each type in order of load. What a VM adds to a host's draw
// only rises or only falls between two corners of the power curve, so in each such range of load the best
// host is the first from one end that takes the VM.
type ladders struct {
	t         *targets
	ladders   []ladder // per type
	rungs     []rung   // per host, as it is on its ladder
	slots     *slots
	stretches []stretch
}

// ladder is cut into sections, so that a change moves few rungs and a search passes over most unseen.
// Unlike in a tree, the rungs that a search does look at lie side by side in memory.
type ladder struct {
	machine  *simulate.Machine
	sections []section // none is empty
	all      []rung
}

// sectionRungs is the size with which sections begin.
const sectionRungs = 24

type section struct {
	rungs []rung
	last  rung    // of rungs
	best  vacancy // of any of them
}

type rung struct {
	keyed // the host by its load
	vacancy
}

// vacancy is what rules a host out for most VMs.
type vacancy struct {
	forecast float64
	free     int64 // of the scarce resource
}

func (a vacancy) holds(need vacancy) bool { return a.forecast <= need.forecast && a.free >= need.free }

func newSection(rungs []rung) section {
	s := section{rungs: rungs, last: rungs[len(rungs)-1], best: rungs[0].vacancy}
	for i := range rungs {
		s.admit(rungs[i].vacancy)
	}
	return s
}

func (s *section) admit(v vacancy) {
	if s.best.free = max(s.best.free, v.free); v.forecast < s.best.forecast {
		s.best.forecast = v.forecast
	}
}

func newLadders(t *targets) *ladders {
	in := t.c.Instance
	l := &ladders{t: t, ladders: make([]ladder, len(in.HostTypes)), rungs: make([]rung, len(in.Hosts)), slots: newSlots(t.c.View)}
	for h, host := range in.Hosts {
		l.ladders[host.Type].machine = t.c.hosts[h].machine
	}
	return l
}

func (l *ladders) of(h int32) *ladder { return &l.ladders[l.t.c.Instance.Hosts[h].Type] }

// fill starts over with the given hosts.
func (l *ladders) fill(hosts []int32) {
	clear(l.slots.counts)
	for i := range l.ladders {
		l.ladders[i].all, l.ladders[i].sections = l.ladders[i].all[:0], l.ladders[i].sections[:0]
	}
	for _, h := range hosts {
		if l.measure(h) {
			l.of(h).all = append(l.of(h).all, l.rungs[h])
		}
	}
	for i := range l.ladders {
		d := &l.ladders[i]
		slices.SortFunc(d.all, func(a, b rung) int { return compareKeys(a.keyed, b.keyed) })
		for rungs := range slices.Chunk(d.all, sectionRungs) {
			d.sections = append(d.sections, newSection(rungs))
		}
	}
}

// measure sets the rung of host h, and reports whether it has room for any VM and so belongs on a ladder.
func (l *ladders) measure(h int32) bool {
	c, r := l.t.c, &l.rungs[h]
	if r.free = l.slots.of(c.Free(h)); r.free < l.slots.smallest {
		return false
	}
	if r.keyed, r.forecast = (keyed{c.hosts[h].allocated, h}), c.hosts[h].forecast; r.key == 0 {
		r.forecast = math.Inf(-1)
	}
	l.slots.count(r.free, 1)
	return true
}

// find returns the place of the first rung that is not below k, or else that after the last. The ladder must have a section.
func (d *ladder) find(k keyed) (section, index int) {
	section = sort.Search(len(d.sections)-1, func(i int) bool { return compareKeys(d.sections[i].last.keyed, k) >= 0 })
	rungs := d.sections[section].rungs
	return section, sort.Search(len(rungs), func(i int) bool { return compareKeys(rungs[i].keyed, k) >= 0 })
}

func (l *ladders) insert(h int32) {
	if !l.measure(h) {
		return
	}
	d, r := l.of(h), l.rungs[h]
	if len(d.sections) == 0 {
		d.sections = append(d.sections, newSection([]rung{r}))
		return
	}
	at, i := d.find(r.keyed)
	s := &d.sections[at]
	s.rungs = slices.Insert(s.rungs, i, r)
	s.last = s.rungs[len(s.rungs)-1]
	if s.admit(r.vacancy); len(s.rungs) == 2*sectionRungs {
		d.sections = slices.Replace(d.sections, at, at+1, newSection(s.rungs[:sectionRungs:sectionRungs]), newSection(s.rungs[sectionRungs:]))
	}
}

func (l *ladders) remove(h int32) {
	d, r := l.of(h), l.rungs[h]
	if r.free < l.slots.smallest {
		return
	}
	l.slots.count(r.free, -1)
	at, i := d.find(r.keyed)
	if rungs := slices.Delete(d.sections[at].rungs, i, i+1); len(rungs) > 0 {
		d.sections[at] = newSection(rungs)
	} else {
		d.sections = slices.Delete(d.sections, at, at+1)
	}
}
