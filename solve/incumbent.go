package solve

import (
	"slices"
	"sync"
	"time"

	"github.com/vmpack/vmpack/solve/placement"
)

// proofTolerance is the share of the total within which a bound proves it optimal.
// It is under the millionth of the result format, to leave room for recomputing the total.
const proofTolerance = 0.9e-6

// Standing is where a run stands.
type Standing struct {
	placement.Score               // of the best placement so far
	Bound           float64       // no placement of all VMs has a lower total
	FoundAfter      time.Duration // when that score was first reached
}

// incumbent is the best placement and the best bound that any worker has found.
type incumbent struct {
	mutex      sync.Mutex
	now        Standing
	assignment []int32
	iteration  int64 // in which the assignment was offered; −1 for the start, which ties never replace
	scratch    []int32
}

func newIncumbent(start *placement.State) *incumbent {
	return &incumbent{now: Standing{Score: start.Score()}, assignment: start.Assignment(nil), iteration: -1}
}

func (b *incumbent) offer(s *placement.State, iteration int64, elapsed time.Duration) (improved bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	improved = s.Score().Better(b.now.Score)
	if !improved && (b.iteration < 0 || b.now.Better(s.Score())) {
		return false
	}
	b.scratch = s.Assignment(b.scratch)
	// Within an iteration, the order of two workers' offers must not decide a tie.
	if improved || iteration > b.iteration || slices.Compare(b.scratch, b.assignment) < 0 {
		b.assignment, b.scratch, b.iteration = b.scratch, b.assignment, iteration
	}
	if improved {
		b.now.Score, b.now.FoundAfter = s.Score(), elapsed
	}
	return improved
}

func (b *incumbent) load(s *placement.State) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	s.Assign(b.assignment)
}

func (b *incumbent) raise(bound float64) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if bound > b.now.Bound {
		b.now.Bound = bound
	}
}

func (b *incumbent) standing() Standing {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.now
}

func (b *incumbent) proved() bool {
	now := b.standing()
	return now.Unplaced == 0 && now.Total-now.Bound <= proofTolerance*now.Total
}
