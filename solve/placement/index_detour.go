package placement

import (
	"iter"
	"slices"

	"github.com/vmpack/vmpack/instance"
)

const (
	// maxDetours bounds the memory of an index, and the work of an Update.
	maxDetours = 16
	// detourCost is what building a detour or an enclave costs per host, in refused VMs.
	detourCost = 4
)

// An obstacle keeps many VMs off hosts that have room for them. Unused fields are None.
type obstacle struct {
	filter        int32 // hosts that do not pass it
	apart         int32 // hosts in the domains where this rule is at its limit
	label, domain int32 // hosts outside this domain, to which a together rule is tied
}

// obstaclesOf lists what stands in the way of VM v at present, with or without its rules.
func (s *State) obstaclesOf(v int32, ruled bool) iter.Seq[obstacle] {
	return func(yield func(obstacle) bool) {
		p := s.Problem
		for _, rule := range p.RulesOf(v) {
			o := obstacle{None, rule, None, None}
			if p.Rules[rule].Kind == instance.Together {
				o = obstacle{None, None, p.Rules[rule].Label, s.tiedDomain(rule, v)}
			}
			// A VM that is somewhere may be the very one that fills its domain.
			holds := o.domain != None || (o.apart != None && s.Host(v) == None)
			if ruled && holds && !yield(o) {
				return
			}
		}
		if filter := p.VMs[v].Filter; filter != None {
			yield(obstacle{filter, None, None, None})
		}
	}
}

func (o obstacle) bars(s *State, h int32) bool {
	p := s.Problem
	switch {
	case o.filter != None:
		return !p.passes(h, &p.Filters[o.filter])
	case o.apart != None:
		domain := p.DomainOf(o.apart, h)
		return domain == None || s.apart[domainKey(o.apart, domain)].placed >= p.Rules[o.apart].Max
	}
	return p.Labels[o.label].Domain[h] != o.domain
}

// A detour is a second roomFinder, in which the hosts that one apart rule bars have no room.
// Without it, each VM of a giant apart rule would try the hosts of all those before it.
type detour struct {
	obstacle
	index *Index
	rooms roomFinder
	full  map[int32]bool // the domains in which it has closed hosts
}

// shortcutFor returns a detour or else an enclave that keeps VM v from hosts which it cannot use, if there is either.
func (x *Index) shortcutFor(v int32, ruled bool) (_ *detour, narrowest *enclave) {
	if len(x.detours) == 0 && x.enclaves.last == nil {
		return nil, nil
	}
	for o := range x.state.obstaclesOf(v, ruled) {
		if i := slices.IndexFunc(x.detours, func(d *detour) bool { return d.obstacle == o }); i >= 0 {
			return x.detours[i], nil
		}
		if e := x.enclaves.byObstacle[o]; e != nil && (narrowest == nil || len(e.positions) < len(narrowest.positions)) {
			narrowest = e
		}
	}
	return nil, narrowest
}

// blame charges refusals of VM v to what bars it from host h, and builds a shortcut once that would have paid.
func (x *Index) blame(v int32, ruled bool, h int32, refusals int) {
	for o := range x.state.obstaclesOf(v, ruled) {
		if !o.bars(x.state, h) || x.enclaves.byObstacle[o] != nil {
			continue
		}
		if x.refusals == nil {
			x.refusals = map[obstacle]int{}
		}
		switch x.refusals[o] += refusals; {
		case o.apart == None && x.refusals[o] > detourCost*len(x.scope(o)):
			delete(x.refusals, o)
			x.addEnclave(o)
		case o.apart != None && x.refusals[o] > detourCost*len(x.hosts):
			delete(x.refusals, o)
			x.detours = append(x.detours[max(0, len(x.detours)+1-maxDetours):], x.newDetour(o))
		}
		return
	}
}

func (x *Index) newDetour(o obstacle) *detour {
	d := &detour{obstacle: o, index: x, full: map[int32]bool{}}
	d.rooms = x.newFinder(d.vacancy)
	return d
}

func (d *detour) vacancy(h int32) vacancy {
	if !d.bars(d.index.state, h) {
		return d.index.vacancy(h)
	}
	d.full[d.index.state.Problem.DomainOf(d.apart, h)] = true
	return vacancy{position: d.index.position[h]}
}

// closes takes host h out of later searches if its domain has filled up. It leaves the order as it is,
// so a search may call it.
func (d *detour) closes(h int32) bool {
	closed := d.bars(d.index.state, h)
	if closed {
		d.refresh(h)
	}
	return closed
}

func (d *detour) refresh(h int32) {
	if position := d.index.position[h]; position != None {
		d.rooms.set(d.vacancy(h), d.index.keys[position])
	}
}

func (d *detour) update(h int32) {
	s := d.index.state
	d.refresh(h)
	if domain := s.Problem.DomainOf(d.apart, h); d.full[domain] && !d.bars(s, h) {
		delete(d.full, domain)
		for _, neighbor := range s.Problem.HostsIn(s.Problem.Rules[d.apart].Label, domain) {
			d.refresh(neighbor)
		}
	}
}
