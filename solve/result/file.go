package result

import "time"

// formatVersion is the version of the result format.
const formatVersion = 1

// file is the JSON of a result, for both writing and reading. Package jsonstream explains the tags and the slots.
type file struct {
	Version       any    `key:"version"`
	Instance      any    `key:"instance"`
	Algorithm     any    `key:"algorithm"`
	Parameters    any    `key:"parameters"`
	Seed          any    `key:"seed"`
	Workers       any    `key:"workers"`
	Iterations    any    `key:"iterations"`
	Seconds       any    `key:"seconds"`
	SecondsToBest any    `key:"seconds_to_best"`
	Interrupted   any    `key:"interrupted,omitempty"`
	Status        Status `key:"status"`
	Withheld      any    `key:"withheld,omitempty"`
	Declined      any    `key:"declined,omitempty"`
	figures
	Change     any `key:"change,omitempty,lines"`
	Standby    any `key:"standby,omitempty"`
	KeptOn     any `key:"kept_on,omitempty"`
	Assignment any `key:"assignment,required"`
	Unplaced   any `key:"unplaced"`
	Hosts      any `key:"hosts"`
	Plan       any `key:"plan,omitempty"`
	Failover   any `key:"failover,omitempty"`
	Trace      any `key:"trace,lines"`
}

// bindRun points the slots for what only the run can know at the fields of r.
func (f *file) bindRun(r *Result) {
	f.Algorithm, f.Seed, f.Workers, f.Iterations = &r.Algorithm, &r.Seed, &r.Workers, &r.Iterations
	f.Seconds, f.SecondsToBest, f.Interrupted = &r.Elapsed, &r.FoundAfter, &r.Interrupted
	f.Withheld, f.Declined, f.Trace = &r.Withheld, &r.Declined, &r.Trace
}

// Indices into the instance, which the file gives as names.
type (
	vmID       int32
	hostID     int32
	unplacedID int32 // of a VM that is listed once
	activeID   int32 // of a host that is listed once
)

// Lists in the instance's order, which the file gives as objects. NaN stands for a number that is left out.
type (
	byResource []float64
	byHostType []float64
	byTerm     []termEntry
)

type figures struct {
	Objective struct {
		Total      float64  `key:"total"`
		LowerBound *float64 `key:"lower_bound,omitempty"`
		Gap        *float64 `key:"gap,omitempty"`
		Terms      byTerm   `key:"terms"`
	} `key:"objective,lines"`
	Metrics struct {
		Balance         float64    `key:"balance"`
		Evenness        float64    `key:"evenness"`
		Waste           float64    `key:"waste"`
		MeanUtilization float64    `key:"mean_utilization"`
		Utilization     byResource `key:"utilization"`
		HostsByType     byHostType `key:"hosts_by_type"`
	} `key:"metrics,lines"`
}

type termEntry struct {
	Value  float64 `key:"value"`
	Weight float64 `key:"weight"`
}

// reason is skipped unless the run is read too, since another solver may put anything there.
type reason string

type unplacedEntry struct {
	VM     unplacedID `key:"vm,required"`
	Reason reason     `key:"reason"`
}

type hostEntry struct {
	ID          activeID   `key:"id,required"`
	VMs         float64    `key:"vms"`
	Utilization byResource `key:"utilization"`
	Watts       *float64   `key:"watts,omitempty"`
}

type moveEntry struct {
	VM   vmID   `key:"vm,required"`
	From hostID `key:"from,required"`
	To   hostID `key:"to,required"`
}

type traceEntry struct {
	At       time.Duration `key:"seconds,required"`
	Unplaced int           `key:"unplaced,omitempty"`
	Total    float64       `key:"total,required"`
	Bound    float64       `key:"lower_bound,omitempty"`
}
