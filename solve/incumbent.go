package solve

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// proofTolerance is the share of the total within which a bound proves it optimal.
// It is under the millionth of the result format, to leave room for recomputing the total.
const proofTolerance = 0.9e-6

// incumbent is the best placement that has a plan, and the best bound, that any worker has found.
type incumbent struct {
	movesPerHost int
	resolution   float64 // of the problem

	mutex     sync.Mutex
	now       Standing
	best      plan.Outcome
	iteration int64 // in which the placement was offered; −1 for the start, which ties never replace
	trace     []Standing
	// withheld is the best placement that was offered and had to be cut back, with what held it back.
	withheld plan.Outcome
}

func newIncumbent(start *placement.State, movesPerHost int) *incumbent {
	b := &incumbent{movesPerHost: movesPerHost, resolution: start.Problem.Resolution(), iteration: -1}
	b.best = b.realize(start, nil)
	b.now.Score, b.withheld = b.best.Score, plan.Outcome{Score: start.Score(), Setbacks: b.best.Setbacks}
	return b
}

func (b *incumbent) realize(s *placement.State, restarts []int32) plan.Outcome {
	if plan.Needed(s.Problem) {
		return plan.Realize(s, b.movesPerHost, restarts)
	}
	return plan.Outcome{Assignment: s.Assignment(nil), Score: s.Score()}
}

// offer takes a state and its outcome.
func (b *incumbent) offer(s *placement.State, outcome plan.Outcome, spent *budget) (improved bool) {
	iteration := spent.iteration.Load()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(outcome.Setbacks) > 0 && s.Score().Better(b.withheld.Score) {
		b.withheld = plan.Outcome{Score: s.Score(), Setbacks: outcome.Setbacks}
	}
	improved = outcome.Score.Better(b.now.Score)
	// A retreat that beats its own offer would count or not by the chance of the test in Job.Offer.
	if outcome.Score.Better(s.Score()) || (!improved && (b.iteration < 0 || b.now.Better(outcome.Score))) {
		return false
	}
	// Within an iteration, the order of two workers' offers must not decide a tie.
	if improved || iteration > b.iteration || slices.Compare(outcome.Assignment, b.best.Assignment) < 0 {
		b.best, b.iteration = outcome, iteration
	}
	if improved {
		b.now.Score, b.now.FoundAfter = outcome.Score, spent.elapsed()
		b.record(b.now.FoundAfter, spent.evaluations.made())
	}
	return improved
}

// record adds the standing to the trace. Points within a fiftieth of the time so far, or of the
// evaluations if they are counted, replace each other, which keeps the trace short and even on a logarithmic axis.
func (b *incumbent) record(at time.Duration, evaluations int) {
	b.now.At, b.now.Evaluations = at, evaluations
	position := func(s Standing) int64 { return cmp.Or(int64(s.Evaluations), int64(s.At)) }
	if n, now := len(b.trace), position(b.now); n >= 2 && now-position(b.trace[n-2]) < now/50 {
		b.trace = b.trace[:n-1]
	}
	b.trace = append(b.trace, b.now)
}

func (b *incumbent) outcome() plan.Outcome {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.best
}

func (b *incumbent) raise(bound float64, spent *budget) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if bound > b.now.Bound {
		b.now.Bound = bound
		b.record(spent.elapsed(), spent.evaluations.made())
	}
}

func (b *incumbent) standing() Standing {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.now
}

func (b *incumbent) proved() bool {
	now := b.standing()
	return now.Unplaced == 0 && now.Total-now.Bound <= min(proofTolerance*now.Total, 0.9*b.resolution)
}
