// Package result holds the outcome of a run, writes it as JSON, and reads and verifies such files.
// Package solve gives its main types their public names.
package result

import (
	"time"

	"github.com/vmpack/vmpack/internal/param"
	"github.com/vmpack/vmpack/solve/placement"
)

// Tolerance is the share by which two figures may differ and still count as equal.
const Tolerance = 1e-6

// Status says how good a result is known to be.
type Status string

// The statuses of a result.
const (
	Optimal  Status = "optimal"  // all VMs are placed, and the lower bound leaves no weighted term a step to gain
	Feasible Status = "feasible" // all VMs are placed
	Partial  Status = "partial"  // some VMs are unplaced
)

// Result is a verified placement, with the run that found it.
type Result struct {
	Evaluation
	Status Status

	Algorithm   string
	Parameters  param.Values
	Seed        int
	Workers     int
	Iterations  int           // that were begun
	Evaluations int           // counted only under a limit on them
	Elapsed     time.Duration // from Options.Began until the placement was verified
	FoundAfter  time.Duration // from Options.Began until its score was first reached; 0 for the current placement
	Interrupted bool          // the context ended before the search did
	// Trace holds the improvements of the score and the bound, thinned to about a hundred per tenfold time.
	Trace []Standing
	// Withheld is nil unless a better placement was found that has no safe plan.
	Withheld *Withheld
	// Declined is nil unless a cheaper placement was found that is not worth its migrations at their default price.
	Declined *Declined
	// Operators is what the parts of the search have done, by name, if the algorithm counts that. No file holds it.
	Operators []OperatorCount
}

// OperatorCount is what one part of a search has done.
type OperatorCount struct {
	Name         string
	Tries, Gains int
	Work         int // in units of about a nanosecond
}

// SetBound records a lower bound, which is at most the total.
func (r *Result) SetBound(lower, resolution float64) {
	o := &r.Objective
	o.Bounded, o.LowerBound, o.Gap = true, lower, Gap(o.Total, lower)
	if o.Gap <= Tolerance && o.Total-lower < resolution {
		r.Status = Optimal
	}
}

// Gap returns the share of a total that a lower bound leaves open.
func Gap(total, bound float64) float64 {
	if total <= bound {
		return 0
	}
	return (total - bound) / total
}

// Standing is where a run stands.
type Standing struct {
	placement.Score               // of the best placement so far
	Bound           float64       // no placement of all VMs has a lower total
	At              time.Duration // when the score or the bound last changed
	FoundAfter      time.Duration // when the score was first reached
	Evaluations     int           // made by then, if they are counted
}

// Declined tells of a placement that costs less to run than the result, but not by the default price of its migrations.
type Declined struct {
	Saving     float64 `key:"saving,required"` // share of the result's running cost
	Migrations int     `key:"migrations,required"`
	Weight     float64 `key:"weight,required"` // of migrations, at which it beats the result
}

// Withheld tells of a placement that scores better than the result, but cannot be acted on safely.
type Withheld struct {
	Unplaced int     `key:"unplaced"`
	Total    float64 `key:"total,required"`
	Reason   string  `key:"reason,required"`
}
