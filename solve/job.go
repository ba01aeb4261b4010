package solve

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vmpack/vmpack/internal/seeds"
	"github.com/vmpack/vmpack/solve/placement"
	"github.com/vmpack/vmpack/solve/plan"
)

// Job is one run as an algorithm sees it. The driver behind it keeps the budget and the best placement.
//
// A search has this shape, and repeats run after run if each task draws from its own stream:
//
//	for job.Next() {
//		job.Parallel(tasks, func(worker, task int) { …; job.Offer(state) })
//	}
//
// Next belongs to the goroutine that runs Algorithm.Solve. Workers may call every other method.
type Job struct {
	Problem    *placement.Problem
	Parameters Parameters
	Workers    int

	seed      int
	front     *Front
	failure   *atomic.Pointer[error]
	budget    *budget
	incumbent *incumbent
	counts    *operatorCounts
	isPart    bool // it spends the budget of another, and has no say in it
}

// Next begins an iteration, or reports false if the budget is spent or the best placement is proved optimal.
func (j *Job) Next() bool {
	if j.Proved() {
		j.budget.stop()
	}
	return j.budget.next()
}

// Stopped reports whether to return now. It is cheap enough for an inner loop.
// The time limit never stops a job that has not yet made an Offer; an interrupt does.
func (j *Job) Stopped() bool { return j.budget.stopped.Load() }

// Progress returns the share of the budget that is spent, from 0 to 1: of the iterations if they are
// limited, else of the time. With neither limit it falls back whenever an improvement extends the run.
func (j *Job) Progress() float64 { return j.budget.progress() }

// Repeatable reports whether the run is limited by iterations or evaluations, so that no decision may depend on the clock.
func (j *Job) Repeatable() bool { return j.budget.repeatable() }

// Seed returns that of the run.
func (j *Job) Seed() int { return j.seed }

// Rand returns a generator that depends only on the run's seed and the stream's number.
func (j *Job) Rand(stream int) *rand.Rand { return seeds.Stream(j.seed, stream) }

// Offer keeps a copy of the placement if it is the best so far, and reports whether it improved the score.
// Of equal placements the one from the latest iteration is kept. A state that is not Settled is ignored.
//
// Where VMs are running or the instance asks for failover, the placement counts as far as it has a plan.
func (j *Job) Offer(s *placement.State) bool {
	if !s.Settled() {
		return false
	}
	j.observe(s)
	if j.Best().Better(s.Score()) {
		j.answered(false, s)
		return false
	}
	return j.accept(s, j.incumbent.realize(s, nil))
}

// OfferWithRestarts is Offer for a settled state, and for where its VMs could restart, which may be nil. It always
// makes a plan, and returns it. The plan takes the restarts of each failure if they all hold, and else searches.
func (j *Job) OfferWithRestarts(s *placement.State, restarts []int32) plan.Outcome {
	j.observe(s)
	outcome := j.incumbent.realize(s, restarts)
	j.accept(s, outcome)
	return outcome
}

func (j *Job) accept(s *placement.State, outcome plan.Outcome) (improved bool) {
	improved = j.incumbent.offer(s, outcome, j.budget)
	j.answered(improved, s)
	return improved
}

func (j *Job) answered(improved bool, s *placement.State) {
	if !j.isPart {
		j.budget.answered(improved, s.Score().Unplaced)
	}
	j.stopIfProved()
}

// Best returns the score of the best placement so far; at first that is the problem's Start.
func (j *Job) Best() placement.Score { return j.incumbent.standing().Score }

// LoadBest changes a state to the best placement so far.
func (j *Job) LoadBest(s *placement.State) { s.Assign(j.incumbent.outcome().Assignment) }

// BestRestarts returns a view of the [plan.Plan] Restarts of the best placement so far.
func (j *Job) BestRestarts() []int32 { return j.incumbent.outcome().Restarts }

// RaiseBound states that no placement of all VMs has a total below bound.
func (j *Job) RaiseBound(bound float64) {
	j.incumbent.raise(bound, j.budget)
	j.stopIfProved()
}

// Bound returns the highest lower bound so far.
func (j *Job) Bound() float64 { return j.incumbent.standing().Bound }

// Proved reports whether the best placement has met the bound. That does not end the search for a front.
func (j *Job) Proved() bool { return j.front == nil && j.incumbent.proved() }

// Fail ends the run without a result. The first cause counts.
func (j *Job) Fail(cause error) {
	j.failure.CompareAndSwap(nil, &cause)
	j.budget.stop()
}

// Limits returns what is left of the run's time, and its limits on iterations and evaluations. Each is 0 without one.
func (j *Job) Limits() (left time.Duration, iterations, evaluations int) {
	b := j.budget
	if b.limit > 0 {
		left = max(time.Duration(b.horizon.Load())-b.elapsed(), 1)
	}
	return left, int(b.iterations), b.evaluations.limit
}

// Part returns a job for [placement.Problem.Part], with a best placement and a bound of its own.
// It stops and progresses with j, whose Next alone counts, and what it is offered does not reach j.
func (j *Job) Part(vms, hosts, rules []int32) *Job {
	part := *j
	part.Problem, part.isPart = j.Problem.Part(vms, hosts, rules), true
	part.front = nil
	part.incumbent = newIncumbent(part.Problem.Start(), j.incumbent.movesPerHost)
	return &part
}

// stopIfProved leaves a repeatable run to end at Next, since where the other workers are now is a matter of chance.
func (j *Job) stopIfProved() {
	if !j.isPart && !j.Repeatable() && j.Proved() {
		j.budget.stop()
	}
}

// Parallel runs do for every task from 0 to tasks−1 on the workers, and waits for them.
// No two calls with the same worker overlap, so it can index scratch memory; but which worker gets
// which task is a matter of chance, and must not shape the outcome.
func (j *Job) Parallel(tasks int, do func(worker, task int)) {
	var taken atomic.Int64
	work := func(worker int) {
		for task := int(taken.Add(1)) - 1; task < tasks; task = int(taken.Add(1)) - 1 {
			do(worker, task)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(j.Workers, tasks); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
}
