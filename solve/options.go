package solve

import (
	"fmt"
	"runtime"
	"time"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/param"
)

// MaxWorkers limits Options.Workers, since each worker may hold a placement of its own.
const MaxWorkers = 1024

// Options are the limits and settings of a run. The zero value searches on every core until the
// search stalls, for 10 s at most.
type Options struct {
	// Time limits the run, and leaves time to write the result. Only the first complete answer may overrun it.
	Time time.Duration
	// Began is when the clock started, so that Time can cover reading the instance. The default is the call of Run.
	Began time.Time
	// Iterations limits the rounds of the algorithm's main loop. A run that ends on this limit
	// gives the same assignment whenever its Seed and Workers are the same.
	Iterations int
	// Evaluations limits the candidate placements that the algorithm tests; see [Job.Evaluate].
	// Such a run has one worker, and repeats exactly, down to its trace.
	Evaluations int
	// Workers is the number of goroutines that search. The default is runtime.GOMAXPROCS.
	Workers int
	Seed    int
	// Settings replace defaults of the algorithm's parameters: name → value, as a user types it.
	Settings map[string]string
	// Weights replace single weights of the instance's objective.
	Weights map[instance.Term]float64
	// MovesPerHost limits the migrations to and from one host in a wave of the plan. The default is no limit.
	MovesPerHost int
	// Front, if set, makes the run a search for the trade-offs among some terms.
	Front *Front
	// Progress, if set, is called ten times a second from one goroutine, and never after Run has returned.
	Progress func(elapsed time.Duration, now Standing)
}

// Validate returns the error that Run would give for these options on any instance.
func (o Options) Validate(alg Algorithm) error {
	_, err := o.parameters(alg)
	return err
}

// parameters validates the options and returns the values that they give to the algorithm's parameters.
func (o Options) parameters(alg Algorithm) (Parameters, error) {
	switch {
	case alg.Solve == nil:
		return nil, fmt.Errorf("algorithm %q has no Solve function", alg.Name)
	case o.Time < 0:
		return nil, fmt.Errorf("the time limit %v is negative", o.Time)
	case o.Iterations < 0:
		return nil, fmt.Errorf("the iteration limit %d is negative", o.Iterations)
	case o.Evaluations < 0:
		return nil, fmt.Errorf("the evaluation limit %d is negative", o.Evaluations)
	case o.Evaluations > 0 && alg.Iteration != "" && !alg.CountsEvaluations:
		return nil, fmt.Errorf("algorithm %s does not count evaluations; limit its time or its iterations", alg.Name)
	case o.Evaluations > 0 && o.Workers > 1:
		return nil, fmt.Errorf("a limit on evaluations needs one worker, not %d", o.Workers)
	case o.MovesPerHost < 0:
		return nil, fmt.Errorf("the limit of %d moves per host is negative", o.MovesPerHost)
	case o.Workers < 0 || o.Workers > MaxWorkers:
		return nil, fmt.Errorf("the number of workers must be from 1 to %d, not %d", MaxWorkers, o.Workers)
	}
	values, err := param.Parse(alg.Parameters, o.Settings)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", alg.Name, err)
	}
	return values, nil
}

func (o Options) withDefaults() Options {
	if o.Began.IsZero() {
		o.Began = time.Now()
	}
	if o.Evaluations > 0 {
		o.Workers = 1
	}
	if o.Workers == 0 {
		o.Workers = runtime.GOMAXPROCS(0)
	}
	return o
}
