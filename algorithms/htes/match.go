package htes

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// hMatch is the paper's formula (1): how far apart the free shares of host h's resources would be with VM v.
func hMatch(s *placement.State, v, h int32) float64 {
	demand, load := s.Problem.Demand(v), s.Load(h)
	lowest, highest := math.Inf(1), 0.0
	for r, full := range s.Problem.TypeOf(h).Full {
		if full > 0 {
			used := float64(load[r]+demand[r]) / full
			lowest, highest = min(lowest, used), max(highest, used)
		}
	}
	return max(0, highest-lowest)
}

// takesVMs reports whether a node of the tree is a host that is open to arrivals.
func takesVMs(p *placement.Problem, node int32) bool {
	return int(node) < len(p.Hosts) && p.Hosts[node].State == instance.On
}

// matcher finds the best match for a VM among the hosts of one subtree.
type matcher struct {
	state     *placement.State
	inUse     *shelves
	rule      int32    // the largest that keeps VMs apart
	saturated *shelves // the hosts in use that have their fill of it
	kinds     []kind
	members   map[int32]member
}

// kind holds the hosts of one type, in the tree's order. Those that are empty all match a VM equally well.
type kind struct {
	hosts []int32
	used  int // no host before this index is empty
}

type member struct{ kind, index int }

func newMatcher(s *placement.State, nodes []int32) *matcher {
	m, kindOf := &matcher{state: s, inUse: newShelves(s), rule: s.Problem.LargestApart(), saturated: newShelves(s), members: make(map[int32]member, len(nodes))}, map[int32]int{}
	for _, h := range nodes {
		if !takesVMs(s.Problem, h) {
			continue
		}
		k, known := kindOf[s.Problem.Hosts[h].Type]
		if !known {
			k, m.kinds = len(m.kinds), append(m.kinds, kind{})
			kindOf[s.Problem.Hosts[h].Type] = k
		}
		m.members[h] = member{k, len(m.kinds[k].hosts)}
		m.kinds[k].hosts = append(m.kinds[k].hosts, h)
		m.changed(h)
	}
	return m
}

func (m *matcher) changed(h int32) {
	at, isMember := m.members[h]
	if !isMember {
		return
	}
	m.inUse.remove(h)
	switch m.saturated.remove(h); {
	case m.state.Saturated(m.rule, h):
		m.saturated.add(h)
	case m.state.IsActive(h):
		m.inUse.add(h)
	default:
		m.kinds[at.kind].used = min(m.kinds[at.kind].used, at.index)
	}
}

// pick returns the host in use with the least HMatch for VM v, else the empty one, else None.
// Of equal matches it takes the first listed in the instance.
//
// The paper doubles an empty host's HMatch, and also fills the hosts in use first; the second rule
// leaves the first nothing to decide.
func (m *matcher) pick(v int32) int32 {
	s, demand := m.state, m.state.Problem.Demand(v)
	best, least := int32(placement.None), math.Inf(1)
	consider := func(h int32) {
		if match := hMatch(s, v, h); (match < least || (match == least && h < best)) && s.Fits(v, h) {
			best, least = h, match
		}
	}
	for h := range m.inUse.withRoom(demand) {
		consider(h)
	}
	if m.rule != placement.None && (s.Stranded(v) || !slices.Contains(s.Problem.RulesOf(v), m.rule)) {
		for h := range m.saturated.withRoom(demand) {
			consider(h)
		}
	}
	if best != placement.None {
		return best
	}
	for i := range m.kinds {
		if h := m.kinds[i].firstEmpty(s, v); h != placement.None {
			consider(h)
		}
	}
	return best
}

// firstEmpty returns the first empty host that VM v fits on, or None.
func (k *kind) firstEmpty(s *placement.State, v int32) int32 {
	if !placement.Within(s.Problem.Demand(v), s.Problem.TypeOf(k.hosts[0]).Largest) {
		return placement.None
	}
	for k.used < len(k.hosts) && s.IsActive(k.hosts[k.used]) {
		k.used++
	}
	for _, h := range k.hosts[k.used:] {
		if !s.IsActive(h) && s.Fits(v, h) {
			return h
		}
	}
	return placement.None
}
