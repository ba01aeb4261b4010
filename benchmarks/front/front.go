// Package front finds the trade-offs among two or three terms: the placements that no other beats in all of them.
//
// Under the algorithm auto it has a search of its own. Of any other, it keeps the non-dominated offers.
package front

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/pareto"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
	"github.com/vmpack/vmpack/solve/result"
)

// The defaults of Options.
const (
	DefaultPoints = 100
	DefaultTime   = 3 * time.Second // of a run without any limit
)

// reservePerAssignment is what it takes to write the host of one VM in one point.
const reservePerAssignment = 200 * time.Nanosecond

// Options say which front to find.
type Options struct {
	Terms []instance.Term
	// Points limits their number. Of more, those are kept that spread best.
	Points int
	// Reference is the point from which the hypervolume is measured. The default lies a tenth of the
	// front's range beyond its worst values.
	Reference []float64
	// Search has the limits. Its weights price the points' results, and steer algorithms that have one objective.
	Search solve.Options
}

// Validate returns the error that Run would give for these options on any instance.
func (o Options) Validate(alg solve.Algorithm) error {
	switch n := len(o.Terms); {
	case n < 2 || n > 3 || len(slices.Compact(slices.Sorted(slices.Values(o.Terms)))) < n:
		return fmt.Errorf("a front needs two or three different terms, such as power,migrations, not %v", o.Terms)
	case o.Reference != nil && len(o.Reference) != n:
		return fmt.Errorf("the reference point needs a number for each of the %d terms, not %d", n, len(o.Reference))
	case o.Points < 0:
		return fmt.Errorf("the limit of %d points is negative", o.Points)
	}
	return o.Search.Validate(alg)
}

// Front is verified placements, none of which is as good as another in every term.
type Front struct {
	Terms []instance.Term
	// Points are in the order of their values. All leave as few VMs unplaced as any placement that was found.
	Points      []*Point
	Reference   []float64
	Hypervolume float64
	Unplaced    int  // VMs, in every point
	Complete    bool // every placement was tried, and no point was left out

	run     solve.Result // what the points' results share
	problem *placement.Problem
}

// Point is one placement of a front.
type Point struct {
	Values     []float64 // of the front's terms
	Assignment []int32
	Plan       plan.Plan
	total      float64
}

func (p *Point) covers(other *Point) bool { return pareto.Covers(p.Values, other.Values) }

// Run searches for a front. When ctx ends, it returns the one so far.
func Run(ctx context.Context, in *instance.Instance, alg solve.Algorithm, opts Options) (*Front, error) {
	if err := opts.Validate(alg); err != nil {
		return nil, err
	}
	for _, term := range opts.Terms {
		if err := in.CheckWeight(term, 1); err != nil {
			return nil, err
		}
	}
	problem, err := check.Price(in, opts.Search.Weights)
	if err != nil {
		return nil, err
	}
	opts = opts.withDefaults(in)
	f := &Front{Terms: opts.Terms, problem: problem}
	found := newArchive(problem, opts.Terms, opts.Search.MovesPerHost)
	if alg.Name == auto.Algorithm.Name {
		err = f.search(ctx, found, opts)
	} else {
		err = f.watch(ctx, found, alg, opts.Search)
	}
	if err != nil {
		return nil, err
	}
	f.Complete = f.Complete && len(found.points) <= opts.Points
	found.thin(opts.Points)
	f.Points, f.Reference, f.Unplaced = found.points, opts.Reference, found.shortfall.Unplaced
	if f.Reference == nil {
		f.Reference = pareto.BoxOf(f.Values()).Reference()
	}
	f.Hypervolume = pareto.Hypervolume(f.Values(), f.Reference)
	f.run.Algorithm, f.run.Seed, f.run.Interrupted = alg.Name, opts.Search.Seed, ctx.Err() != nil
	f.run.Elapsed = time.Since(opts.Search.Began)
	return f, nil
}

func (o Options) withDefaults(in *instance.Instance) Options {
	s := &o.Search
	o.Points = cmp.Or(o.Points, DefaultPoints)
	if s.Began.IsZero() {
		s.Began = time.Now()
	}
	if s.Time == 0 && s.Iterations == 0 && s.Evaluations == 0 {
		s.Time = DefaultTime
	}
	if s.Evaluations == 0 {
		s.Workers = cmp.Or(s.Workers, runtime.GOMAXPROCS(0))
	}
	writing := float64(reservePerAssignment) * float64(o.Points) * float64(len(in.VMs))
	s.Time -= time.Duration(min(writing, float64(s.Time/3)))
	return o
}

// watch runs an algorithm, and keeps the non-dominated ones of its offers.
func (f *Front) watch(ctx context.Context, found *archive, alg solve.Algorithm, opts solve.Options) error {
	opts.Front = &solve.Front{Terms: f.Terms, Offer: found.offer}
	r, err := solve.Run(ctx, f.problem.Instance, alg, opts)
	if err != nil {
		return err
	}
	found.add(r.Assignment, r.Plan)
	f.run = solve.Result{Parameters: r.Parameters, Workers: r.Workers, Iterations: r.Iterations, Evaluations: r.Evaluations}
	return nil
}

// Values returns those of every point.
func (f *Front) Values() [][]float64 { return valuesOf(f.Points) }

func valuesOf(points []*Point) [][]float64 {
	values := make([][]float64, len(points))
	for i, point := range points {
		values[i] = point.Values
	}
	return values
}

// Result returns a point as solve would have, with its plan.
func (f *Front) Result(point *Point) *solve.Result {
	r := f.run
	r.Evaluation, r.Status = result.Evaluate(f.problem, point.Assignment, point.Plan, r.Interrupted).Evaluation,
		solve.Feasible
	if len(r.Unplaced) > 0 {
		r.Status = solve.Partial
	}
	return &r
}

// Best returns the result of the point with the lowest weighted total.
func (f *Front) Best() *solve.Result {
	return f.Result(slices.MinFunc(f.Points, func(a, b *Point) int { return cmp.Compare(a.total, b.total) }))
}
