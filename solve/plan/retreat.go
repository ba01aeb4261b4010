package plan

import (
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// holdParked holds back as many VMs as there are moves too many, of those that move more than once.
func holdParked(s *placement.State, waves [][]Move, excess int, setbacks map[int32]Setback) {
	for _, move := range slices.Concat(waves...) {
		if excess > 0 && move.To != s.Host(move.VM) {
			setbacks[move.VM] = OverBudget
			excess -= 2
		}
	}
}

// holdExcess holds back that many migrations, first those of VMs that may stay where they are.
func holdExcess(s *placement.State, excess int, setbacks map[int32]Setback) {
	p, start := s.Problem, s.Problem.Start()
	for _, stranded := range []bool{false, true} {
		// Going by host leaves as many hosts as possible empty.
		for h := range int32(len(p.Hosts)) {
			for _, v := range start.VMsOn(h) {
				if to := s.Host(v); excess > 0 && to != none && to != h && start.Stranded(v) == stranded {
					setbacks[v] = OverBudget
					excess--
				}
			}
		}
	}
}

func holdAll(p *placement.Problem, wanted []int32, setbacks map[int32]Setback) {
	for v, vm := range p.VMs {
		if vm.Current != none && vm.Current != wanted[v] && setbacks[int32(v)] == 0 {
			setbacks[int32(v)] = Blocked
		}
	}
}

// retreat returns the wanted placement without the moves that have had a setback, nor those that then do not fit.
// New VMs whose room is gone take the first that there is.
func retreat(p *placement.Problem, wanted []int32, setbacks map[int32]Setback) *placement.State {
	// A chain of blocked moves can come to light one pass at a time.
	const mostPasses = 32
	s := p.Start()
	for pass := 0; !migrate(s, wanted, setbacks); pass++ {
		if pass == mostPasses {
			holdAll(p, wanted, setbacks)
		}
	}
	var late []int32
	for _, v := range s.Unplaced() {
		h := p.VMs[v].Current
		if h == none {
			h = wanted[v]
		}
		if h != none && s.Fits(v, h) {
			s.Move(v, h)
		} else if h != none && !s.Stranded(v) {
			late = append(late, v)
		}
	}
	if len(late) > 0 {
		s.Fill(late, placement.NewIndex(s, s.ActiveFirst(), nil).Chooser(nil))
	}
	return s
}

// migrate makes all wanted migrations that have had no setback. If one does not fit, it makes none,
// holds that one back, and reports false.
func migrate(s *placement.State, wanted []int32, setbacks map[int32]Setback) bool {
	p, mark := s.Problem, s.Mark()
	var movers []int32
	for v, h := range wanted {
		if current := p.VMs[v].Current; current != none && h != none && h != current && setbacks[int32(v)] == 0 {
			movers = append(movers, int32(v))
			s.Remove(int32(v))
		}
	}
	all := true
	for _, v := range movers {
		if s.Fits(v, wanted[v]) {
			s.Move(v, wanted[v])
			continue
		}
		// It is back at home at once, so that the moves that counted on its room fail in this pass too.
		setbacks[v], all = Blocked, false
		s.Strand(v)
	}
	if !all {
		s.Undo(mark)
		return false
	}
	s.Keep(mark)
	return true
}
