// Package auto is vmpack's own search: parallel, anytime, and with a lower bound.
//
// It has few parts, all working on placement.State:
//   - a first answer by first fit (first.go);
//   - the guide, which solves the relaxations of package bound and turns their solutions into
//     placements (guide.go, deal.go, sketch.go, dive.go), and enumerates tiny instances (exact.go);
//   - squeezing, which fits VMs into a chosen set of hosts by trading overloads away (squeeze.go),
//     to close hosts (tighten.go) or to place more VMs (admit.go);
//   - annealing, which prices every term (anneal.go, trades.go, cliques.go, rebuilds.go).
//
// On a small instance each worker squeezes and anneals a placement of its own (solo.go). On a large
// one they share a placement and divide its hosts (team.go). Clusters and sites get a search each (split.go, parts.go).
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
	if s.best = s.firstAnswer(); job.Stopped() {
		return
	}
	var drives []*drive
	parts := s.newParts()
	if parts != nil {
		drives = slices.Clone(parts.drives)
		defer parts.merge()
		defer parts.stop()
	}
	if (parts == nil || !parts.strict) && !job.Stopped() {
		whole := s.newDrive()
		drives = append(drives, whole)
		defer whole.stop()
	}
	// Turns that end by the clock would be cut short for workers that wait for a core.
	workers := job.Workers
	if !job.Repeatable() {
		workers = min(workers, runtime.GOMAXPROCS(0))
	}
	for round := 0; ; round++ {
		if drives = slices.DeleteFunc(drives, (*drive).finished); len(drives) == 0 || !job.Next() {
			return
		}
		var turns []func()
		for _, d := range drives {
			turns = append(turns, d.turns(round, (workers+len(drives)-1)/len(drives))...)
		}
		job.Parallel(len(turns), func(_, i int) { turns[i]() })
		job.Parallel(len(drives), func(_, i int) { drives[i].crew.endRound() })
		if parts != nil {
			parts.merge()
		}
	}
}

// drive is a search under way.
type drive struct {
	search *search
	guide  *guide
	crew   crew
}

func (s *search) newDrive() *drive {
	s.study()
	return &drive{s, s.newGuide(), s.newCrew()}
}

func (d *drive) finished() bool { return d.guide.exhausted || d.search.Proved() }

// turns returns what each of at most that many workers does in a round.
func (d *drive) turns(round, workers int) (turns []func()) {
	d.search.catchUp()
	// A single worker is the guide in every other round.
	if !d.guide.routine.done && (workers > 1 || round%2 == 0 || d.guide.planning) {
		turns = append(turns, d.guide.routine.turn)
	}
	// A team's work would be lost on a placement that the guide is about to replace.
	if workers -= len(turns); workers > 0 && !d.guide.planning {
		turns = append(turns, d.crew.turns(workers)...)
	}
	return turns
}

func (d *drive) stop() {
	d.crew.stop()
	d.guide.routine.stop()
	d.search.reportCounters()
}

// crew is the workers that are not the guide.
type crew interface {
	// turns returns what each of at most that many workers does in the next round.
	turns(workers int) []func()
	endRound()
	stop()
}

func (s *search) newCrew() crew {
	if s.partitioned {
		return &team{search: s, allowance: s.Problem.MaxMigrations}
	}
	return &solos{search: s}
}
