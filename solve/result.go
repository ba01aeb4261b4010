package solve

import (
	"iter"
	"time"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/plan"
)

// tolerance is the share by which two figures may differ and still count as equal.
const tolerance = 1e-6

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
	Parameters  Parameters
	Seed        int
	Workers     int
	Iterations  int           // that were begun
	Elapsed     time.Duration // from Options.Began until the placement was verified
	FoundAfter  time.Duration // from Options.Began until its score was first reached; 0 for the current placement
	Interrupted bool          // the context ended before the search did
	// Trace holds the improvements of the score and the bound, thinned to about a hundred per tenfold time.
	Trace []Standing
	// Withheld is nil unless a better placement was found that has no safe plan.
	Withheld *Withheld
	// Declined is nil unless a cheaper placement was found that is not worth its migrations at their default price.
	Declined *Declined
}

// Evaluation is an assignment and all that follows from it.
type Evaluation struct {
	Instance *instance.Instance
	// Assignment holds, for each of Instance.VMs, an index into Instance.Hosts or instance.None.
	Assignment []int32
	Unplaced   []Unplaced // in the instance's order
	Plan       plan.Plan
	Objective  Objective
	Hosts      []HostUse // the active ones, in the instance's order
	Metrics    Metrics
	KeptOn     []KeptOn // the emptiest first, and a hundred at most
	Change     *Change  // nil unless VMs are running
}

// Objective is the price of an assignment.
type Objective struct {
	Total   float64
	Terms   instance.Terms // in their natural units; 0 where the instance cannot price one
	Weights instance.Terms

	Bounded    bool    // whether LowerBound and Gap are known
	LowerBound float64 // no placement of all VMs has a lower total
	Gap        float64 // (Total − LowerBound) ÷ Total
}

// Unplaced is a VM without a place. If it is running, it stays where it is.
type Unplaced struct {
	VM        int32 // index into Instance.VMs
	CannotFit bool  // no host would take it even alone, so no search can place it
	Reason    string
}

// HostUse is what an active host holds, counting unplaced VMs that run on it.
type HostUse struct {
	Host        int32 // index into Instance.Hosts
	VMs         int
	Utilization []float64 // per resource; 0 for one that the host lacks
	Watts       float64   // 0 without a power curve
}

// Placements yields the id of each placed VM and the id of its host, in the instance's order.
// maps.Collect turns it into a map.
func (e *Evaluation) Placements() iter.Seq2[string, string] {
	return func(yield func(vm, host string) bool) {
		for v, h := range e.Assignment {
			if h != instance.None && !yield(e.Instance.VMs[v].ID, e.Instance.Hosts[h].ID) {
				return
			}
		}
	}
}

// bound records a lower bound, which is at most the total.
func (r *Result) bound(lower, resolution float64) {
	o := &r.Objective
	o.Bounded, o.LowerBound, o.Gap = true, lower, Gap(o.Total, lower)
	if o.Gap <= tolerance && o.Total-lower < resolution {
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
