// Package auto is vmpack's own search: parallel, anytime, and with a lower bound.
//
// It has few parts, all working on one placement.State:
//   - a first answer by first fit (first.go);
//   - the guide, which solves the relaxations of package bound and turns their solutions into
//     placements (guide.go, deal.go, dive.go), and enumerates tiny instances (exact.go);
//   - squeezing, which fits VMs into a chosen set of hosts by trading overloads away (squeeze.go, tighten.go);
//   - annealing, which prices every term (anneal.go, moves.go).
//
// On a small instance each worker squeezes and anneals a placement of its own (solo.go). On a large
// one they share a placement and divide its hosts (team.go).
package auto

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/bound"
	"github.com/vmpack/vmpack/solve/placement"
)

// Algorithm is auto's entry in the registry.
var Algorithm = solve.Algorithm{
	Name:         "auto",
	Summary:      "LP-guided local search with a lower bound, for every term and rule",
	Iteration:    "a fixed amount of work on every worker: about 4 ms, and up to 200 ms from 2,000 VMs on",
	Solve:        run,
	HonorsLimits: true,
}

// largeVMs is the size from which workers gain more by dividing a placement than by racing.
const largeVMs = 2000

// search is what the workers share. Only the main goroutine changes it, between rounds, so that a run repeats.
type search struct {
	*solve.Job
	relaxation *bound.Relaxation
	hosts      []int32 // the usable ones, best value first
	order      []int32 // the VMs that the start leaves unplaced, largest first
	start      *placement.State
	sites      [][]int32 // the hosts of each site; nil unless remote has a weight
	hopeless   []int32   // the VMs that no host would take, ascending
	floor      float64
	best       *placement.State // the job's best when the round began
	score      placement.Score  // the same, with hosts on standby
	bound      float64          // and its bound
	// packing is true if the total depends only on which hosts are active.
	packing bool
	// anchored is true if it matters which of two like hosts a VM is on.
	anchored  bool
	large     bool
	hot, cold float64 // the range of temperatures
	// proximity orders the hosts so that near ones stand together, and rank inverts it; nil without traffic on a graph.
	proximity, rank []int32
	streams         int
}

func run(job *solve.Job) {
	p, w := job.Problem, job.Problem.Weights
	s := &search{Job: job, large: len(p.VMs) >= largeVMs}
	s.start, s.hosts = p.Start(), s.hostsByValue()
	if w[instance.Remote] > 0 {
		s.sites = make([][]int32, len(p.Sites))
		for _, h := range s.hosts {
			if site := p.Hosts[h].Site; site != placement.None {
				s.sites[site] = append(s.sites[site], h)
			}
		}
	}
	s.best = s.firstAnswer()
	if job.Stopped() {
		return
	}
	s.hopeless = s.hopelessVMs(s.best)
	s.order = slices.DeleteFunc(s.order, s.isHopeless)
	s.relaxation = bound.Relax(p, s.hopeless)
	s.anchored = w[instance.Migrations]+w[instance.Traffic]+w[instance.Remote] > 0
	s.packing = s.relaxation.Flat && !s.anchored && w[instance.Wastage]+w[instance.Imbalance] == 0
	s.floor = s.relaxation.Volume()
	job.RaiseBound(s.relaxation.Round(s.floor))
	s.hot, s.cold = s.temperatures()
	if p.Graph != nil && w[instance.Traffic] > 0 {
		s.proximity, s.rank = p.Graph.HostsByProximity(), make([]int32, len(p.Hosts))
		for i, h := range s.proximity {
			s.rank[h] = int32(i)
		}
	}

	guide := s.newGuide()
	defer guide.stop()
	var crew crew = &solos{search: s}
	if s.large {
		crew = &team{search: s}
	}
	defer crew.stop()
	for round := 0; !guide.exhausted && job.Next(); round++ {
		s.catchUp()
		var turns []func()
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

func (s *search) catchUp() {
	if score := s.Best(); score != s.score {
		s.LoadBest(s.best)
		s.score = score
	}
	s.bound = s.Bound()
}
