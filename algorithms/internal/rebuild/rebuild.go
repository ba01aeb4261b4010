// Package rebuild holds the steps shared by methods that take a placement apart and build it again.
package rebuild

import (
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// Blank returns the problem's start with every VM lifted that can be.
func Blank(p *placement.Problem) *placement.State {
	s := p.Start()
	for v := range int32(len(p.VMs)) {
		Lift(s, v)
	}
	return s
}

// Lift makes VM v absent, unless it is pinned or unplaced, and reports whether it did.
func Lift(s *placement.State, v int32) bool {
	if s.Host(v) == placement.None || s.Problem.VMs[v].Pinned {
		return false
	}
	s.Remove(v)
	return true
}

// Complete fills in the unplaced VMs among vms, in that order, and strands those that find no host.
// It reports whether the state is a result: not if the chooser was stopped, or a running VM has lost its room.
func Complete(s *placement.State, vms []int32, c placement.Chooser) bool {
	s.Fill(vms, c)
	if c.Stopped != nil && c.Stopped() {
		return false
	}
	for _, v := range vms {
		if s.Host(v) == placement.None && !s.Stranded(v) && s.CanStrand(v) {
			s.Strand(v)
		}
	}
	return s.Settled()
}

// Repaired returns the problem's start with its unplaced VMs put in by first fit decreasing,
// active hosts first. If that is stopped, some are still missing.
func Repaired(p *placement.Problem, stopped func() bool) *placement.State {
	s := p.Start()
	vms := s.Unplaced()
	p.SortLargestFirst(vms)
	s.Fill(vms, FirstFit(s, s.ActiveFirst(), stopped))
	return s
}

// ThenAsleep returns the given hosts followed by the state's sleeping ones in random order.
func ThenAsleep(hosts []int32, s *placement.State, random *rand.Rand) []int32 {
	order := slices.Concat(hosts, s.Asleep())
	Shuffle(order[len(hosts):], random)
	return order
}

// Shuffle puts VMs or hosts in random order.
func Shuffle(list []int32, random *rand.Rand) {
	random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}

// FirstFit picks the first of the hosts that fits. It keeps the list.
func FirstFit(s *placement.State, hosts []int32, stopped func() bool) placement.Chooser {
	return placement.NewIndex(s, hosts, nil).Hurry().Chooser(stopped)
}
