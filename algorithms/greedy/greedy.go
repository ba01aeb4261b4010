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
		fill(job, s, vms, pick)
		job.Offer(s)
	}
}

func fill(job *solve.Job, s *placement.State, vms []int32, pick rule) {
	if len(vms) == 0 {
		return
	}
	chooser := pick(job, s)
	chooser.Stopped = job.Stopped
	s.Fill(vms, chooser)
}

// byKey picks the host with the least key among those that fit, and of equal ones the first listed.
func byKey(s *placement.State, key func(h int32) float64) placement.Chooser {
	return placement.NewIndex(s, s.Problem.AllHosts(), key).Chooser(nil)
}
