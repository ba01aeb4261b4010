package placement

import "slices"

// A subIndex is a roomFinder for just the hosts that pass a filter or lie in one domain.
// Without it, each VM of a cluster would try the hosts of all clusters before its own.
type subIndex struct {
	positions []int32 // of its hosts in the index, ascending
	rooms     roomFinder
}

// subIndexes are those of an index, with a linked list for each position of the places that it has in them.
type subIndexes struct {
	byObstacle map[obstacle]*subIndex
	last       []int32 // per position: index into places, or None
	places     []place
}

type place struct {
	subIndex     *subIndex
	at, previous int32
}

// scope returns a list that has all hosts of the index which a filter or a tie does not bar.
func (x *Index) scope(o obstacle) []int32 {
	p := x.state.Problem
	if o.filter == None {
		return p.HostsIn(o.label, o.domain)
	}
	if hosts, narrowed := p.required(o.filter); narrowed {
		return hosts
	}
	return x.hosts
}

func (x *Index) addSubIndex(o obstacle) {
	all := &x.subIndexes
	if all.last == nil || len(all.places) > maxMaskedIndexes*len(x.hosts) {
		*all = subIndexes{byObstacle: map[obstacle]*subIndex{}, last: slices.Repeat([]int32{None}, len(x.hosts))}
	}
	e := &subIndex{}
	for _, h := range x.scope(o) {
		if x.position[h] != None && !o.bars(x.state.Problem, h) {
			e.positions = append(e.positions, x.position[h])
		}
	}
	slices.Sort(e.positions)
	vacancies, keys := make([]vacancy, len(e.positions)), make([]float64, len(e.positions))
	for i, position := range e.positions {
		vacancies[i], keys[i] = x.vacancy(x.hosts[position]), x.keys[position]
		vacancies[i].position = int32(i)
		all.places = append(all.places, place{e, int32(i), all.last[position]})
		all.last[position] = int32(len(all.places) - 1)
	}
	e.rooms, all.byObstacle[o] = x.finderOf(vacancies, keys), e
}

// set records a host's room and key in every sub-index that has it.
func (all *subIndexes) set(v vacancy, key float64) {
	if all.last == nil {
		return
	}
	for i := all.last[v.position]; i != None; i = all.places[i].previous {
		v.position = all.places[i].at
		all.places[i].subIndex.rooms.set(v, key)
	}
}
