package result

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/jsonstream"
)

var (
	resultAndRunShape = openShape(1, slices.Concat(resultShape.Fields, []string{
		"algorithm", "seed", "workers", "iterations", "seconds", "seconds_to_best", "interrupted", "trace", "withheld", "declined",
	})...)
	standingShape = openShape(2, "seconds", "total", "unplaced", "lower_bound")
	declinedShape = openShape(3, "saving", "migrations", "weight")
	withheldShape = openShape(2, "total", "reason", "unplaced")
)

// Read is ReadClaim and Verify for a result that is to be shown, so a fault is an error.
// The evaluation is recomputed. What only the run can know is taken from the file, where it is
// stated: its settings but for the parameters, its times, its bound and why it left VMs unplaced.
func Read(r io.Reader, name string, in *instance.Instance, weights map[instance.Term]float64) (*Result, error) {
	run := &runClaim{reasons: map[int32]string{}}
	claim, err := readClaim(r, name, in, run)
	if err != nil {
		return nil, err
	}
	problem, err := claim.problem(weights)
	if err != nil {
		return nil, err
	}
	verdict := claim.verify(problem)
	if err := verdict.Faults.Err(); err != nil {
		return nil, fmt.Errorf("%s fails its check: %w", name, err)
	}
	result := &run.Result
	result.Evaluation, result.Status = verdict.Evaluation, Feasible
	for i, u := range result.Unplaced {
		if reason := run.reasons[u.VM]; reason != "" && !u.CannotFit {
			result.Unplaced[i].Reason = reason
		}
	}
	if len(result.Unplaced) > 0 {
		result.Status = Partial
	} else if claim.bound != nil {
		result.SetBound(max(0, min(*claim.bound, result.Objective.Total)), problem.Resolution())
	}
	return result, nil
}

// runClaim is what a file states of the run that wrote it.
type runClaim struct {
	Result
	reasons map[int32]string // per unplaced VM
}

func (r claimReader) runField(field string) {
	switch run := r.run; field {
	case "algorithm":
		run.Algorithm = r.String()
	case "seed":
		run.Seed = r.Int()
	case "workers":
		run.Workers = r.Int()
	case "iterations":
		run.Iterations = r.Int()
	case "seconds":
		run.Elapsed = r.duration()
	case "seconds_to_best":
		run.FoundAfter = r.duration()
	case "interrupted":
		run.Interrupted = r.Bool()
	case "trace":
		run.Trace = jsonstream.List(r.Decoder, r.standing)
	case "withheld":
		run.Withheld = r.withheld()
	case "declined":
		run.Declined = r.declined()
	}
}

func (r claimReader) duration() time.Duration {
	const longest = 1e9 // seconds, of which a Duration holds 9e9
	seconds := r.Float()
	if seconds < 0 || seconds > longest {
		r.Failf("a run cannot take %g seconds", seconds)
	}
	return time.Duration(seconds * float64(time.Second))
}

func (r claimReader) standing() (s Standing) {
	for o := r.Object(standingShape); o.Next(); {
		switch o.Field {
		case "seconds":
			s.At = r.duration()
		case "total":
			s.Total = r.Float()
		case "unplaced":
			s.Unplaced = r.Int()
		case "lower_bound":
			s.Bound = r.Float()
		}
	}
	return s
}

func (r claimReader) withheld() *Withheld {
	better := &Withheld{}
	for o := r.Object(withheldShape); o.Next(); {
		switch o.Field {
		case "total":
			better.Total = r.Float()
		case "unplaced":
			better.Unplaced = r.Int()
		case "reason":
			better.Reason = r.String()
		}
	}
	return better
}

func (r claimReader) declined() *Declined {
	cheaper := &Declined{}
	for o := r.Object(declinedShape); o.Next(); {
		switch o.Field {
		case "saving":
			cheaper.Saving = r.Float()
		case "migrations":
			cheaper.Migrations = r.Int()
		case "weight":
			cheaper.Weight = r.Float()
		}
	}
	return cheaper
}
