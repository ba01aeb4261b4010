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
// one they share a placement and divide its hosts (team.go).
package auto

import "github.com/vmpack/vmpack/solve"

// Algorithm is auto's entry in the registry.
var Algorithm = solve.Algorithm{
	Name:         "auto",
	Summary:      "LP-guided local search with a lower bound, for every term and rule",
	Iteration:    "a fixed amount of work on every worker: about 4 ms, and up to 200 ms on large instances",
	HonorsLimits: true,
	Solve:        run,
}

func run(job *solve.Job) {
	s := newSearch(job)
	if s.best = s.firstAnswer(); job.Stopped() {
		return
	}
	s.study()
	guide, crew := s.newGuide(), s.newCrew()
	defer guide.stop()
	defer crew.stop()
	for round := 0; !guide.exhausted && job.Next(); round++ {
		s.catchUp()
		var turns []func()
		// A single worker is the guide in every other round.
		if !guide.done && (job.Workers > 1 || round%2 == 0 || guide.planning) {
			turns = append(turns, guide.turn)
		}
		// A team's work would be lost on a placement that the guide is about to replace.
		if workers := job.Workers - len(turns); workers > 0 && !guide.planning {
			turns = append(turns, crew.turns(workers)...)
		}
		job.Parallel(len(turns), func(_, i int) { turns[i]() })
		crew.endRound()
	}
}

// crew is the workers that are not the guide.
type crew interface {
	// turns returns what each of at most that many workers does in the next round.
	turns(workers int) []func()
	endRound()
	stop()
}

func (s *search) newCrew() crew {
	if s.large {
		return &team{search: s, allowance: s.Problem.MaxMigrations}
	}
	return &solos{search: s}
}
