package placement

import (
	"slices"
)

// settle returns the current placement, with the VMs that break a rule in it stranded.
// Where only some can stay, pinned VMs do, and then large ones, which are the hardest to move.
func (p *Problem) settle() *State {
	s := p.empty()
	var pinned, others []int32
	for v, vm := range p.VMs {
		if vm.Pinned {
			pinned = append(pinned, int32(v))
		} else if vm.Current != None {
			others = append(others, int32(v))
		}
	}
	// The smallest pinned VMs come first: those that cannot stay are lost.
	p.SortLargestFirst(pinned)
	slices.Reverse(pinned)
	p.SortLargestFirst(others)
	for _, v := range append(pinned, others...) {
		if h := p.VMs[v].Current; s.Fits(v, h) {
			s.Move(v, h)
		} else {
			s.Strand(v)
		}
	}
	return s
}
