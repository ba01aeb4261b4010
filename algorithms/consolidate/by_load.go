package consolidate

import (
	"math"
	"slices"
	"sort"

	"github.com/vmpack/vmpack/solve/simulate"
)

// hostsByLoad keeps the open hosts of each type in order of load. What a VM adds to a host's draw
// only rises or only falls between two corners of the power curve, so in each such range of load the best
// host is the first from one end that takes the VM.
type hostsByLoad struct {
	t       *targets
	lists   []loadList // per type
	entries []entry    // per host, as it is in its list
	slots   *slots
	ranges  []loadRange
}

// loadList is cut into sections, so that a change moves few entries and a search passes over most unseen.
// Unlike in a tree, the entries that a search does look at lie side by side in memory.
type loadList struct {
	machine  *simulate.Machine
	sections []section // none is empty
	all      []entry
}

// sectionSize is the size with which sections begin.
const sectionSize = 24

type section struct {
	entries []entry
	last    entry   // of entries
	best    vacancy // of any of them
}

type entry struct {
	keyed // the host by its load
	vacancy
}

// vacancy is what rules a host out for most VMs.
type vacancy struct {
	forecast float64
	free     int64 // of the scarce resource
}

func (a vacancy) holds(need vacancy) bool { return a.forecast <= need.forecast && a.free >= need.free }

func newSection(entries []entry) section {
	s := section{entries: entries, last: entries[len(entries)-1], best: entries[0].vacancy}
	for i := range entries {
		s.admit(entries[i].vacancy)
	}
	return s
}

func (s *section) admit(v vacancy) {
	s.best.free = max(s.best.free, v.free)
	if v.forecast < s.best.forecast {
		s.best.forecast = v.forecast
	}
}

func newHostsByLoad(t *targets) *hostsByLoad {
	in := t.c.Instance
	l := &hostsByLoad{t: t, lists: make([]loadList, len(in.HostTypes)),
		entries: make([]entry, len(in.Hosts)), slots: newSlots(t.c.View)}
	for h, host := range in.Hosts {
		l.lists[host.Type].machine = t.c.hosts[h].machine
	}
	return l
}

func (l *hostsByLoad) of(h int32) *loadList { return &l.lists[l.t.c.Instance.Hosts[h].Type] }

// fill starts over with the given hosts.
func (l *hostsByLoad) fill(hosts []int32) {
	clear(l.slots.counts)
	for i := range l.lists {
		l.lists[i].all, l.lists[i].sections = l.lists[i].all[:0], l.lists[i].sections[:0]
	}
	for _, h := range hosts {
		if l.measure(h) {
			l.of(h).all = append(l.of(h).all, l.entries[h])
		}
	}
	for i := range l.lists {
		d := &l.lists[i]
		slices.SortFunc(d.all, func(a, b entry) int { return compareKeys(a.keyed, b.keyed) })
		for entries := range slices.Chunk(d.all, sectionSize) {
			d.sections = append(d.sections, newSection(entries))
		}
	}
}

// measure sets the entry of host h, and reports whether it has room for any VM and so belongs in a list.
func (l *hostsByLoad) measure(h int32) bool {
	c, r := l.t.c, &l.entries[h]
	r.free = l.slots.of(c.Free(h))
	if r.free < l.slots.smallest {
		return false
	}
	r.keyed, r.forecast = (keyed{c.hosts[h].allocated, h}), c.hosts[h].forecast
	if r.key == 0 {
		r.forecast = math.Inf(-1)
	}
	l.slots.count(r.free, 1)
	return true
}

// find returns the place of the first entry that is not below k, or else that after the last. The list must have a section.
func (d *loadList) find(k keyed) (section, index int) {
	section = sort.Search(len(d.sections)-1, func(i int) bool { return compareKeys(d.sections[i].last.keyed, k) >= 0 })
	entries := d.sections[section].entries
	return section, sort.Search(len(entries), func(i int) bool { return compareKeys(entries[i].keyed, k) >= 0 })
}

func (l *hostsByLoad) insert(h int32) {
	if !l.measure(h) {
		return
	}
	d, r := l.of(h), l.entries[h]
	if len(d.sections) == 0 {
		d.sections = append(d.sections, newSection([]entry{r}))
		return
	}
	at, i := d.find(r.keyed)
	s := &d.sections[at]
	s.entries = slices.Insert(s.entries, i, r)
	s.last = s.entries[len(s.entries)-1]
	s.admit(r.vacancy)
	if len(s.entries) == 2*sectionSize {
		d.sections = slices.Replace(d.sections, at, at+1,
			newSection(s.entries[:sectionSize:sectionSize]), newSection(s.entries[sectionSize:]))
	}
}

func (l *hostsByLoad) remove(h int32) {
	d, r := l.of(h), l.entries[h]
	if r.free < l.slots.smallest {
		return
	}
	l.slots.count(r.free, -1)
	at, i := d.find(r.keyed)
	if entries := slices.Delete(d.sections[at].entries, i, i+1); len(entries) > 0 {
		d.sections[at] = newSection(entries)
	} else {
		d.sections = slices.Delete(d.sections, at, at+1)
	}
}
