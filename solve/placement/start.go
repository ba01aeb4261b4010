package placement

import (
	"slices"
)

// settle returns the current placement, with the VMs that break a rule in it stranded.
// Where only some can stay, pinned VMs do, and then large ones, which are the hardest to move.
func (p *Problem) settle() *State {
	s := p.empty()
	crowded := p.overloadedNow(s)
	var pinned, others []int32
	for v := range int32(len(p.VMs)) {
		switch vm := &p.VMs[v]; {
		case vm.Current == None:
		case !crowded[vm.Current] && len(p.RulesOf(v)) == 0: // it competes with no other
			s.stay(v)
		case vm.Pinned:
			pinned = append(pinned, v)
		default:
			others = append(others, v)
		}
	}
	// The smallest pinned VMs come first: those that cannot stay are lost.
	p.SortLargestFirst(pinned)
	slices.Reverse(pinned)
	p.SortLargestFirst(others)
	contested := slices.Concat(pinned, others)
	for _, v := range contested {
		s.Strand(v) // its host draws watts whether or not it may stay
	}
	for _, v := range contested {
		s.stay(v)
	}
	return s
}

func (s *State) stay(v int32) {
	if h := s.Problem.VMs[v].Current; s.Fits(v, h) {
		s.Move(v, h)
	} else {
		s.Strand(v)
	}
}

// overloadedNow reports, per host, whether its current VMs take more than it has free in an empty state.
func (p *Problem) overloadedNow(empty *State) []bool {
	if empty.running == 0 {
		return nil
	}
	overloaded, free := make([]bool, len(p.Hosts)), slices.Clone(empty.free)
	for v := range int32(len(p.VMs)) {
		if h := p.VMs[v].Current; h != None {
			room := empty.row(free, h)
			for r, amount := range p.Demand(v) {
				room[r] -= amount
				if room[r] < 0 {
					overloaded[h] = true
				}
			}
		}
	}
	return overloaded
}
