package simulate

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
)

const resultVersion = 1

// Result is the accounts of a simulation. Shares are fractions.
type Result struct {
	Version    int              `json:"version"`
	Instance   string           `json:"instance"`
	Policy     string           `json:"policy"`
	Parameters solve.Parameters `json:"parameters"`
	Model      string           `json:"model"`
	Seed       int              `json:"seed"`
	Seconds    float64          `json:"seconds"` // that the run took
	// Status is Partial if a VM had to wait for a host or a task did not finish, and else Feasible.
	Status   solve.Status `json:"status"`
	Duration float64      `json:"simulated_seconds"`

	Energy     float64 `json:"energy_kwh"`
	LowerBound float64 `json:"lower_bound_kwh"` // no policy that serves all load uses less
	Migrations int     `json:"migrations"`
	Overload   float64 `json:"overload"` // share of active host time with demand above capacity
	SLATAH     float64 `json:"slatah"`
	PDM        float64 `json:"pdm"`
	SLAV       float64 `json:"slav"`
	ESV        float64 `json:"esv"`
	Withheld   float64 `json:"sla_violation"` // share of the requested CPU that VMs did not get
	MeanHosts  float64 `json:"mean_hosts"`
	Wakes      int     `json:"wakes"`
	Shutdowns  int     `json:"shutdowns"`
	Dropped    int     `json:"dropped_vms,omitzero"` // by Model.DropsIdleVMs

	Tasks    *TaskSummary `json:"tasks,omitzero"`
	Notes    []string     `json:"notes,omitempty"`
	Unplaced []Unplaced   `json:"unplaced"`
	Series   Series       `json:"series"`
}

// Unplaced is a VM that found no place when it needed one. It may have found one later.
type Unplaced struct {
	VM     string `json:"vm"`
	Step   int    `json:"step"`
	Reason string `json:"reason"`
}

// Series follows the run in periods of equal length.
type Series struct {
	Interval   float64   `json:"interval"`
	Watts      []float64 `json:"watts"`
	Bound      []float64 `json:"lower_bound_watts,omitzero"`
	Hosts      []float64 `json:"hosts"`
	Migrations []int     `json:"migrations"`
	Overload   []float64 `json:"overload"`
}

// WriteJSON writes the result.
func (r *Result) WriteJSON(w io.Writer) error {
	text, err := json.Marshal(r, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err == nil {
		_, err = w.Write(append(text, '\n'))
	}
	return err
}

// ReadResult reads what WriteJSON wrote of an instance, from a file that errors call name.
func ReadResult(source io.Reader, name string, in *instance.Instance) (*Result, error) {
	const maxBytes = 32 << 20
	var r Result
	limited := &io.LimitedReader{R: source, N: maxBytes}
	if err := json.UnmarshalRead(limited, &r); limited.N == 0 {
		return nil, fmt.Errorf("%s: the result is longer than the limit of %d MiB", name, maxBytes>>20)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	switch s := r.Series; {
	case r.Version != resultVersion:
		return nil, fmt.Errorf("%s: version: this vmpack reads version %d, not %d", name, resultVersion, r.Version)
	case r.Tasks != nil && (in.Workload == nil || r.Tasks.Finished+r.Tasks.Unfinished != len(in.Workload.Tasks)),
		r.Tasks == nil && (in.Timeline == nil || s.Interval != in.Timeline.Interval || len(s.Watts) > in.Timeline.Steps+1):
		return nil, fmt.Errorf("%s: this simulation of %.80q does not fit the tasks or the timeline of %.80q",
			name, r.Instance, in.Name)
	case !(s.Interval > 0) || len(s.Hosts) != len(s.Watts) ||
		len(s.Migrations) != len(s.Watts) || len(s.Overload) != len(s.Watts):
		return nil, fmt.Errorf("%s: series: it needs an interval above 0, and lists of one length", name)
	}
	return &r, nil
}
