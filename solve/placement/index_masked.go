package placement

import (
	"iter"
	"slices"

	"github.com/vmpack/vmpack/instance"
)

const (
	// maxMaskedIndexes bounds the memory of an index, and the work of an Update.
	maxMaskedIndexes = 16
	// shortcutCost is what building a masked index or a sub-index costs per host, in refused VMs.
	shortcutCost = 4
)

// An obstacle keeps many VMs off hosts that have room for them. Unused fields are None.
type obstacle struct {
	filter        int32 // hosts that do not pass it
	capped        int32 // hosts in the domains where this rule leaves too little
	label, domain int32 // hosts outside this domain, to which a together rule is tied
}

// obstaclesOf lists what stands in the way of VM v at present, with or without its rules.
func (s *State) obstaclesOf(v int32, ruled bool) iter.Seq[obstacle] {
	return func(yield func(obstacle) bool) {
		p := s.Problem
		for _, rule := range p.RulesOf(v) {
			r, o := &p.Rules[rule], obstacle{None, rule, None, None}
			// A VM that is somewhere may be the very one that fills its domain.
			holds := r.Slack == 0 && (s.host[v] == None || (s.stranded[v] && r.Measure.Of != instance.Watts))
			if r.Ties {
				o = obstacle{None, None, r.Label, s.tiedDomain(rule, v)}
				holds = o.domain != None
			}
			if ruled && holds && !yield(o) {
				return
			}
		}
		if filter := p.VMs[v].Filter; filter != None {
			yield(obstacle{filter, None, None, None})
		}
	}
}

// bars reports whether a filter or a tie keeps VMs off host h.
func (o obstacle) bars(p *Problem, h int32) bool {
	if o.filter != None {
		return !p.passes(h, &p.Filters[o.filter])
	}
	return p.Labels[o.label].Domain[h] != o.domain
}

// A maskedIndex is a second roomFinder, in which hosts have only the room that one rule leaves.
// Without it, each VM of a giant rule would try the hosts of all those before it.
type maskedIndex struct {
	obstacle
	index *Index
	rooms roomFinder
	full  map[int32]int64 // per domain in which it has cut the room of hosts: the most that was taken then
	room  []int64
}

// shortcutFor returns a masked index or else a sub-index that keeps VM v from hosts which
// it cannot use, if there is either.
func (x *Index) shortcutFor(v int32, ruled bool) (_ *maskedIndex, narrowest *subIndex) {
	if len(x.maskedIndexes) == 0 && x.subIndexes.last == nil {
		return nil, nil
	}
	for o := range x.state.obstaclesOf(v, ruled) {
		if i := slices.IndexFunc(x.maskedIndexes, func(d *maskedIndex) bool { return d.obstacle == o }); i >= 0 {
			return x.maskedIndexes[i], nil
		}
		if e := x.subIndexes.byObstacle[o]; e != nil && (narrowest == nil || len(e.positions) < len(narrowest.positions)) {
			narrowest = e
		}
	}
	return nil, narrowest
}

// blame charges refusals of VM v to what bars it from host h, and builds a shortcut once that would have paid.
func (x *Index) blame(v int32, ruled bool, h int32, refusals int) {
	for o := range x.state.obstaclesOf(v, ruled) {
		bars := (o.capped == None && o.bars(x.state.Problem, h)) || (o.capped != None && !x.state.Keeps(o.capped, v, h))
		if !bars || x.subIndexes.byObstacle[o] != nil {
			continue
		}
		if x.refusals == nil {
			x.refusals = map[obstacle]int{}
		}
		x.refusals[o] += refusals
		switch {
		case o.capped == None && x.refusals[o] > shortcutCost*len(x.scope(o)):
			delete(x.refusals, o)
			x.addSubIndex(o)
		case o.capped != None && x.refusals[o] > shortcutCost*len(x.hosts):
			delete(x.refusals, o)
			x.maskedIndexes = append(x.maskedIndexes[max(0, len(x.maskedIndexes)+1-maxMaskedIndexes):], x.newMaskedIndex(o))
		}
		return
	}
}

func (x *Index) newMaskedIndex(o obstacle) *maskedIndex {
	d := &maskedIndex{obstacle: o, index: x, full: map[int32]int64{}}
	d.rooms = x.newFinder(d.vacancy)
	return d
}

func (d *maskedIndex) vacancy(h int32) vacancy {
	s := d.index.state
	d.room = append(d.room[:0], s.Free(h)...)
	open := s.cutRoom(d.capped, h, d.room)
	if !open || !slices.Equal(d.room, s.Free(h)) {
		domain := s.Problem.DomainOf(d.capped, h)
		d.full[domain] = max(d.full[domain], d.taken(domain))
	}
	if !open {
		return vacancy{position: d.index.position[h]}
	}
	return d.index.vacancyOf(h, d.room)
}

func (d *maskedIndex) taken(domain int32) int64 {
	return d.index.state.tallies[domainKey(d.capped, domain)].placed
}

// cutRoom cuts the room of host h to what a rule without slack may leave for one more of
// its VMs, or reports that it leaves none.
func (s *State) cutRoom(rule, h int32, room []int64) (open bool) {
	r, domain := &s.Problem.Rules[rule], s.Problem.DomainOf(rule, h)
	if domain == None {
		return r.Open
	}
	left := r.MaxIn(domain) - s.tallies[domainKey(rule, domain)].placed
	switch m := r.Measure; m.Of {
	case instance.Count:
		return left > 0
	case instance.Demand:
		if left <= room[m.Resource]>>m.Shift {
			room[m.Resource] = left << m.Shift
		}
		return left >= 0
	default:
		return s.cutCPU(m, h, left, room)
	}
}

// closes cuts the room of host h for later searches if the rule is what keeps VM v off it. It leaves the order as it is,
// so a search may call it.
func (d *maskedIndex) closes(v, h int32) bool {
	closed := !d.index.state.Keeps(d.capped, v, h)
	if closed {
		d.refresh(h)
	}
	return closed
}

func (d *maskedIndex) refresh(h int32) {
	if position := d.index.position[h]; position != None {
		d.rooms.set(d.vacancy(h), d.index.keys[position])
	}
}

func (d *maskedIndex) update(h int32) {
	s := d.index.state
	d.refresh(h)
	if domain := s.Problem.DomainOf(d.capped, h); d.taken(domain) < d.full[domain] {
		delete(d.full, domain)
		for _, neighbor := range s.Problem.HostsIn(s.Problem.Rules[d.capped].Label, domain) {
			d.refresh(neighbor)
		}
	}
}
