// Package greedy holds the algorithms that place each VM once and never move it.
//
// Each is an order of the VMs and a rule that picks a host. All of them leave running VMs where
// they are, unless that breaks a rule.
package greedy

import (
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// An order sorts the VMs that are to be placed.
type order func(p *placement.Problem, vms []int32)

func asListed(*placement.Problem, []int32) {}

var largestFirst order = (*placement.Problem).SortLargestFirst

// A rule prepares to pick hosts in a state.
type rule func(job *solve.Job, s *placement.State) placement.Chooser

// onePass returns the algorithm that applies a rule to each unplaced VM in turn.
func onePass(sort order, pick rule) func(*solve.Job) {
	return func(job *solve.Job) {
		s := job.Problem.Start()
		vms := s.Unplaced()
		sort(job.Problem, vms)
		chooser := pick(job, s)
		chooser.Stopped = job.Stopped
		s.Fill(vms, chooser)
		job.Offer(s)
	}
}

// byKey picks the host with the least key among those that fit, and of equal ones the first listed.
func byKey(s *placement.State, key func(h int32) float64) placement.Chooser {
	index := placement.NewIndex(s, allHosts(s.Problem), key)
	return placement.Chooser{Pick: index.First, Changed: index.Update}
}

func allHosts(p *placement.Problem) []int32 {
	hosts := make([]int32, len(p.Hosts))
	for h := range hosts {
		hosts[h] = int32(h)
	}
	return hosts
}

// freeRoom returns the sum of what host h has left of each resource, as shares of the mean host's capacity.
func freeRoom(s *placement.State, h int32) float64 {
	room := 0.0
	for r, free := range s.Free(h) {
		room += float64(free) * s.Problem.PerMeanHost[r]
	}
	return room
}
