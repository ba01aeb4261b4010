// Package simulate runs a policy on an instance over time, and accounts for energy and service.
//
// An instance with a timeline is replayed step by step: VMs arrive, use what their traces say and
// leave, and the policy migrates them through a View. An instance with tasks runs from event to
// event, and the policy hands tasks to VMs through a Cluster. Both keep their accounts in one
// accounts and give one kind of Result.
package simulate

import "github.com/vmpack/vmpack/solve"

// Policy is a way to run a fleet, with what a user needs to know about it.
type Policy struct {
	Name       string
	Summary    string // one line
	Citation   string // the published source, if it has one
	Parameters []solve.Parameter
	// Tasks is true for a policy that schedules tasks, and false for one that follows a timeline.
	Tasks bool
	// Prepare returns the behavior for one run.
	Prepare func(solve.Parameters, Model) Behavior
}

// Behavior is a policy during one run.
type Behavior struct {
	// Placer places the VMs that arrive.
	Placer solve.Algorithm
	// Revision is as in [solve.Algorithm], for these parameters and this model. That of the Placer counts in addition.
	Revision int
	// Overhead is the share of its CPU that a VM loses while it migrates, and that its target spends on it.
	Overhead float64
	// AlwaysPeak keeps every host at its peak draw.
	AlwaysPeak bool
	// Consolidate, if set, is called at the start of every step of a timeline but the first.
	Consolidate func(*View)
	// Finish, if set, is called when the run ends, with a nil result if it has none. Its error fails the run.
	Finish func(*Result) error
	// NewScheduler is called once, before the first task arrives.
	NewScheduler func(*Cluster) Scheduler
}
