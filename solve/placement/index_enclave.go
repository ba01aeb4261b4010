package placement

import "slices"

// An enclave is a roomFinder for just the hosts that pass a filter or lie in one domain.
// Without it, each VM of a cluster would try the hosts of all clusters before its own.
type enclave struct {
	positions []int32 // of its hosts in the index, ascending
	rooms     roomFinder
}

// enclaves are those of an index, with a linked list for each position of the places that it has in them.
type enclaves struct {
	byObstacle map[obstacle]*enclave
	last       []int32 // per position: index into places, or None
	places     []place
}

type place struct {
	enclave      *enclave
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

func (x *Index) addEnclave(o obstacle) {
	all := &x.enclaves
	if all.last == nil || len(all.places) > maxDetours*len(x.hosts) {
		*all = enclaves{byObstacle: map[obstacle]*enclave{}, last: slices.Repeat([]int32{None}, len(x.hosts))}
	}
	e := &enclave{}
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

// set records a host's room and key in every enclave that has it.
func (all *enclaves) set(v vacancy, key float64) {
	if all.last == nil {
		return
	}
	for i := all.last[v.position]; i != None; i = all.places[i].previous {
		v.position = all.places[i].at
		all.places[i].enclave.rooms.set(v, key)
	}
}
