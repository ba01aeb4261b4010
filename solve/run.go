package solve

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/explain"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/result"
)

const progressInterval = 100 * time.Millisecond

// Run places the VMs of an instance with an algorithm, and checks the placement from scratch.
//
// When ctx ends, Run returns the best result so far. Neither that nor unplaced VMs are an error:
// errors come from wrong options, and from an algorithm that breaks a rule or misprices its placement.
func Run(ctx context.Context, in *instance.Instance, alg Algorithm, opts Options) (*Result, error) {
	parameters, err := opts.parameters(alg)
	if err != nil {
		return nil, err
	}
	opts = opts.withDefaults()
	if alg.Patient && opts.Time == 0 && opts.Iterations == 0 && opts.Evaluations == 0 {
		opts.Time = longestOpenRun
	}
	problem, err := check.Price(in, opts.Weights)
	if err != nil {
		return nil, err
	}
	if limit := explain.HardLimit(problem); limit != "" && !alg.HonorsLimits {
		return nil, fmt.Errorf("algorithm %s cannot honor the instance's %s; auto can", alg.Name, limit)
	}
	job, probes := newJob(problem, parameters, opts), mayDecline(problem, alg, opts)
	if probes {
		job.budget.keepForProbe(probeReserve(problem, opts.Time))
	}
	job.search(ctx, alg, opts.Progress)
	if cause := job.failure.Load(); cause != nil {
		return nil, fmt.Errorf("algorithm %s: %w", alg.Name, *cause)
	}
	var declined *result.Declined
	if probes && ctx.Err() == nil {
		declined = job.probe(ctx, alg, opts)
	}
	r, err := job.result(ctx.Err() != nil)
	if err != nil {
		return nil, fmt.Errorf("algorithm %s is at fault: %w", alg.Name, err)
	}
	r.Algorithm, r.Declined = alg.Name, declined
	return r, nil
}

func newJob(p *placement.Problem, parameters Parameters, opts Options) *Job {
	return &Job{
		Problem: p, Parameters: parameters, Workers: opts.Workers, front: opts.Front, failure: new(atomic.Pointer[error]),
		counts: &operatorCounts{byName: map[string]OperatorCount{}},
		seed:   opts.Seed, budget: newBudget(p.Instance, opts), incumbent: newIncumbent(p.Start(), opts.MovesPerHost),
	}
}

// search runs the algorithm until it returns, and leaves no timer or goroutine behind.
func (j *Job) search(ctx context.Context, alg Algorithm, progress func(time.Duration, Standing)) {
	var reporter sync.WaitGroup
	defer reporter.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, j.budget.stop)
	if progress != nil {
		reporter.Go(func() { j.report(ctx, progress) })
	}
	if ctx.Err() == nil {
		alg.Solve(j)
	}
}

func (j *Job) report(ctx context.Context, progress func(time.Duration, Standing)) {
	for ticks := time.Tick(progressInterval); ; {
		select {
		case <-ticks:
			progress(j.budget.elapsed(), j.incumbent.standing())
		case <-ctx.Done():
			return
		}
	}
}

// result verifies the best placement of a finished search.
func (j *Job) result(interrupted bool) (*Result, error) {
	best := j.incumbent.standing()
	verdict := result.Evaluate(j.Problem, j.incumbent.best.Assignment, j.incumbent.best.Plan, interrupted)
	if err := verdict.Faults.Err(); err != nil {
		return nil, err
	}
	total := verdict.Objective.Total
	slack := result.Tolerance*total + drift(j.Problem)
	if !(math.Abs(total-best.Total) <= slack) {
		return nil, fmt.Errorf("it priced its placement at %g, but the total is %g", best.Total, total)
	}
	r := &Result{
		Evaluation: verdict.Evaluation, Status: Feasible,
		Parameters: j.Parameters, Seed: j.seed, Workers: j.Workers, Interrupted: interrupted, Trace: j.incumbent.trace,
		Operators:  j.counts.sorted(),
		Iterations: int(j.budget.iteration.Load()), FoundAfter: best.FoundAfter, Elapsed: j.budget.elapsed(),
	}
	r.Evaluations = j.budget.evaluations.made()
	withheld := j.incumbent.withheld
	explain.Setbacks(r.Unplaced, j.incumbent.best, withheld)
	if reason := explain.Withheld(withheld); reason != "" && withheld.Score.Better(j.incumbent.best.Score) {
		r.Withheld = &result.Withheld{Unplaced: withheld.Score.Unplaced, Total: withheld.Score.Total, Reason: reason}
	}
	switch {
	case len(r.Unplaced) > 0:
		r.Status = Partial
	case total == 0:
		r.SetBound(0, j.incumbent.resolution)
	case best.Bound > 0 && best.Bound <= total+slack: // a bound that the placement itself refutes proves nothing
		r.SetBound(min(best.Bound, total), j.incumbent.resolution)
	}
	return r, nil
}

// drift returns how far a total that is kept up move by move may stray through rounding. That
// depends on the largest amounts that have passed through it, however small it is in the end.
func drift(p *placement.Problem) float64 {
	const share = 1e-9
	var largest instance.Terms
	for term := range largest {
		largest[term] = 1
	}
	for _, t := range p.HostTypes {
		largest[instance.Cost] = max(largest[instance.Cost], t.Cost)
		if t.Curve != nil {
			largest[instance.Power] = max(largest[instance.Power], t.Curve.Watts(1))
		}
	}
	for _, flow := range p.Traffic {
		largest[instance.Traffic] += flow.Rate
	}
	return share * largest.Dot(p.Weights)
}
