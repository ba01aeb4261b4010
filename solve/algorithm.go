package solve

import "github.com/vmpack/vmpack/internal/param"

// Algorithm is a way to place VMs, with what a user needs to know about it.
type Algorithm struct {
	Name       string
	Summary    string // one line
	Citation   string // the published source, if it has one
	Iteration  string // what one iteration is; empty for an algorithm that makes a single pass
	Parameters []Parameter
	// Revision rises whenever the same parameters begin to give other results, so that sweeps do not mix the two.
	Revision int
	// HonorsLimits is true if it searches within max_migrations and failover. Others refuse instances that set them.
	HonorsLimits bool
	// FindsDeclined is true if a short second run, with cheap moves, is worth its time to fill in Result.Declined.
	FindsDeclined bool
	// CountsEvaluations is true if it calls Job.Evaluate for every candidate. Other searches refuse a limit on evaluations.
	CountsEvaluations bool
	// Patient is true if a pause between its offers is no sign that it has stalled.
	Patient bool
	// Solve offers placements to the job until it is done or the job is stopped.
	Solve func(*Job)
}

// Parameter declares a setting of an algorithm, with its range and its default.
type Parameter = param.Spec

// Parameters holds a value for each Parameter of an algorithm.
type Parameters = param.Values
