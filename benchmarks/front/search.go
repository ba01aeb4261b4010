package front

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/pareto"
	"github.com/vmpack/vmpack/internal/seeds"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

const (
	// Shares of the time limit for one run of auto, and for the walks after it.
	extremeShare = 0.12
	probeShare   = 0.05
	walkShare    = 0.04
	// A shorter run of auto finds nothing, so on a large instance there are fewer.
	probePerVM   = 20 * time.Microsecond
	largestShare = 0.4
	// Their lengths under a limit on iterations.
	probeIterations = 12
	walksPerRound   = 20

	// workingRoom is how many times the wanted points the search keeps.
	workingRoom = 3
)

// search alternates two steps on every worker. Auto minimizes one weighted sum, which gives a few very good
// points. Walks then spread from them into the gaps, also where the front is not convex.
type search struct {
	found   *archive
	opts    solve.Options
	walkers []*walker
	probes  int // runs of auto so far
}

func (f *Front) search(ctx context.Context, found *archive, opts Options) error {
	limits := opts.Search
	f.run.Workers = limits.Workers
	singles, err := singleTerms(f.problem.Instance, f.Terms)
	if err != nil {
		return err
	}
	s := &search{found: found, opts: limits}
	for worker := range limits.Workers {
		s.walkers = append(s.walkers, newWalker(singles, seeds.Stream(limits.Seed, worker)))
	}
	// Only the first answer may overrun the time limit.
	err = s.probe(ctx)
	if limits.Time > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, limits.Began.Add(limits.Time))
		defer cancel()
	}
	if isTiny(f.problem) {
		f.Complete = enumerate(ctx, found)
		return err
	}
	for err == nil && ctx.Err() == nil {
		s.walk(ctx)
		found.thin(workingRoom * min(opts.Points, math.MaxInt32))
		f.run.Iterations++
		if f.run.Iterations == limits.Iterations {
			break
		}
		err = s.probe(ctx)
	}
	return err
}

// singleTerms returns, for each term, the problem whose total it is.
func singleTerms(in *instance.Instance, terms []instance.Term) (problems []*placement.Problem, err error) {
	for _, term := range terms {
		p, err := placement.NewProblem(in, only([]instance.Term{term}, []float64{1}))
		if err != nil {
			return nil, err
		}
		problems = append(problems, p)
	}
	return problems, nil
}

// only returns weights for some terms, and 0 for all others.
func only(terms []instance.Term, weights []float64) map[instance.Term]float64 {
	all := map[instance.Term]float64{}
	for term := range instance.TermCount {
		all[term] = 0
	}
	for i, term := range terms {
		all[term] = weights[i]
	}
	return all
}

// probe runs auto once on each worker.
func (s *search) probe(ctx context.Context) error {
	var group errgroup.Group
	for range s.walkers {
		in, opts := s.nextProbe()
		group.Go(func() error {
			r, err := solve.Run(ctx, in, auto.Algorithm, opts)
			if err == nil {
				s.found.add(r.Assignment, r.Plan)
			}
			return err
		})
		s.probes++
	}
	return group.Wait()
}

// nextProbe aims at each term alone, and then at sums whose weights fill their range ever more finely.
// Every other time it limits the migrations instead of weighing them, which reaches any point of the front.
func (s *search) nextProbe() (*instance.Instance, solve.Options) {
	terms, in := s.found.terms, s.found.problem.Instance
	weights, share := make([]float64, len(terms)), extremeShare
	moves := slices.Index(terms, instance.Migrations)
	if s.probes < len(terms) {
		weights[s.probes] = 1
	} else {
		box := pareto.BoxOf(valuesOf(s.found.points))
		share = probeShare
		for i := range weights {
			weights[i] = math.Exp(4*scattered(s.probes, i)) * box.Range[0] / box.Range[i]
		}
		if moves >= 0 && s.probes%2 == 0 {
			limited, at := *in, scattered(s.probes/2, 1)
			limited.MaxMigrations = min(in.MaxMigrations, int(math.Ceil(box.Ideal[moves]+at*at*box.Range[moves])))
			in, weights[moves] = &limited, weights[moves]/1000
		}
	}
	opts := solve.Options{
		Workers: 1, Seed: s.opts.Seed + s.probes<<20, Weights: only(terms, weights), MovesPerHost: s.opts.MovesPerHost,
	}
	if s.opts.Iterations > 0 {
		opts.Iterations = probeIterations
	} else {
		opts.Time = max(s.share(share), min(probePerVM*time.Duration(len(in.VMs)), s.share(largestShare)))
	}
	return in, opts
}

// scattered returns the nth number of a sequence that covers the range from 0 to 1 evenly. Each axis has its own.
func scattered(n, axis int) float64 {
	steps := [...]float64{math.Sqrt2, math.Phi, math.E}
	_, fraction := math.Modf(float64(n) * steps[axis])
	return fraction
}

func (s *search) share(ofLimit float64) time.Duration {
	return max(time.Duration(ofLimit*float64(s.opts.Time)), 1)
}

// walk lets every worker explore from the points so far, and then verifies what they have found.
func (s *search) walk(ctx context.Context) {
	points := slices.Clone(s.found.points)
	timed, until := s.opts.Iterations == 0, time.Now().Add(s.share(walkShare))
	stopped := func() bool { return ctx.Err() != nil || (timed && time.Now().After(until)) }
	var group sync.WaitGroup
	for _, w := range s.walkers {
		group.Go(func() {
			w.begin(points)
			for n := 0; !stopped() && (timed || n < walksPerRound); n++ {
				w.walk(stopped)
			}
			for _, assignment := range w.finds() {
				if ctx.Err() == nil {
					s.found.offer(assignment)
				}
			}
		})
	}
	group.Wait()
}
