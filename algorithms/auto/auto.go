// Package auto is vmpack's own search: parallel, anytime, and with a lower bound.
//
// After a first answer (first.go), every worker runs episodes of operators (operators.go). Which apply to an instance is
// in strategy.go, and their constants are in tuning.go. docs/auto.md says what each does.
//
// One worker solves the relaxations of package bound and rounds them (lp_worker.go). The others each improve a placement
// of their own (racing.go), or share one and divide its hosts (partition.go). Clusters
// and sites get a subsearch each (parts.go).
package auto

import (
	"runtime"
	"slices"

	"github.com/vmpack/vmpack/solve"
)

// Algorithm is auto's entry in the registry.
var Algorithm = solve.Algorithm{
	Name:          "auto",
	Summary:       "LP-guided local search with a lower bound, for every term and rule",
	Iteration:     "a fixed amount of work on every worker: about 4 ms, and up to 200 ms on large instances",
	Revision:      1,
	HonorsLimits:  true,
	FindsDeclined: true,
	Solve:         func(job *solve.Job) { run(job, nil) },
}

func run(job *solve.Job, switchedOff map[string]bool) {
	s := newSearch(job, switchedOff)
	s.best = s.firstAnswer()
	if job.Stopped() {
		return
	}
	var subsearches []*subsearch
	parts := s.newParts()
	if parts != nil {
		subsearches = slices.Clone(parts.subsearches)
		defer parts.merge()
		defer parts.stop()
	}
	if (parts == nil || !parts.strict) && !job.Stopped() {
		whole := s.newSubsearch()
		subsearches = append(subsearches, whole)
		defer whole.stop()
	}
	// Turns that end by the clock would be cut short for workers that wait for a core.
	workers := job.Workers
	if !job.Repeatable() {
		workers = min(workers, runtime.GOMAXPROCS(0))
	}
	for round := 0; ; round++ {
		subsearches = slices.DeleteFunc(subsearches, (*subsearch).finished)
		if len(subsearches) == 0 || !job.Next() {
			return
		}
		var turns []func()
		for _, d := range subsearches {
			turns = append(turns, d.turns(round, (workers+len(subsearches)-1)/len(subsearches))...)
		}
		job.Parallel(len(turns), func(_, i int) { turns[i]() })
		job.Parallel(len(subsearches), func(_, i int) { subsearches[i].parallelism.endRound() })
		if parts != nil {
			parts.merge()
		}
	}
}

// subsearch is a search under way.
type subsearch struct {
	search      *search
	lpWorker    *lpWorker
	parallelism parallelism
}

func (s *search) newSubsearch() *subsearch {
	s.study()
	return &subsearch{s, s.newLPWorker(), s.newParallelism()}
}

func (d *subsearch) finished() bool { return d.lpWorker.exhausted || d.search.Proved() }

// turns returns what each of at most that many workers does in a round.
func (d *subsearch) turns(round, workers int) (turns []func()) {
	d.search.catchUp()
	// A single worker is the LP worker in every other round.
	if !d.lpWorker.routine.done && (workers > 1 || round%2 == 0 || d.lpWorker.rounding) {
		turns = append(turns, d.lpWorker.routine.turn)
	}
	// A partition's work would be lost on a placement that the LP worker is about to replace.
	workers -= len(turns)
	if workers > 0 && !d.lpWorker.rounding {
		turns = append(turns, d.parallelism.turns(workers)...)
	}
	return turns
}

func (d *subsearch) stop() {
	d.parallelism.stop()
	d.lpWorker.routine.stop()
	d.search.reportCounters()
}

// parallelism is how the workers divide their work, besides the LP worker.
type parallelism interface {
	// turns returns what each of at most that many workers does in the next round.
	turns(workers int) []func()
	endRound()
	stop()
}

func (s *search) newParallelism() parallelism {
	if s.partitioned {
		return &partition{search: s, allowance: s.Problem.MaxMigrations}
	}
	return &racing{search: s}
}
