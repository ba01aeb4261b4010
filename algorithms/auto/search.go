package auto

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/bound"
	"github.com/vmpack/vmpack/solve/placement"
)

// search is what the workers share. Only the main goroutine changes it, between rounds, so that a run repeats.
type search struct {
	*solve.Job

	// Where the job stood when the round began.
	best     *placement.State
	score    placement.Score // that of best, with the hosts on standby
	restarts []int32         // of best; nil without failover
	bound    float64

	start           *placement.State
	hosts           []int32   // those that are not draining, best value first
	sites           [][]int32 // the same, per site; nil unless remote has a weight
	order           []int32   // the VMs that the start leaves unplaced, largest first
	hopeless        []int32   // the VMs that no host would take, ascending
	hopelessRunning int
	// proximity orders the hosts so that near ones stand together, and rank inverts it; nil without traffic on a graph.
	proximity, rank []int32

	relaxation *bound.Relaxation
	surpluses  []float64 // per host type
	strategy

	switchedOff map[string]bool // operators, for tests
	workers     []*worker
	stretch     int // doubles the turns of a partition that many times
	streams     int // of random numbers, handed out
}

func newSearch(job *solve.Job, switchedOff map[string]bool) *search {
	p := job.Problem
	s := &search{Job: job, start: p.Start(), switchedOff: switchedOff}
	s.hosts = s.hostsByValue()
	if p.Weights[instance.Remote] > 0 {
		s.sites = make([][]int32, len(p.Sites))
		for _, h := range s.hosts {
			if site := p.Hosts[h].Site; site != placement.None {
				s.sites[site] = append(s.sites[site], h)
			}
		}
	}
	return s
}

// study takes the measures by which the search chooses its ways, and the first bound.
func (s *search) study() {
	p, w := s.Problem, s.Problem.Weights
	s.hopeless = s.hopelessVMs(s.best)
	for _, v := range s.hopeless {
		if p.VMs[v].Current != placement.None {
			s.hopelessRunning++
		}
	}
	s.order = slices.DeleteFunc(s.order, s.isHopeless)
	s.relaxation = bound.Relax(p, s.hopeless)
	s.RaiseBound(s.relaxation.Round(s.relaxation.Volume()))

	if p.Running() && s.start.Score().Unplaced == 0 {
		// Any other placement than the current one makes a migration.
		s.RaiseBound(min(s.start.Score().Total, w[instance.Migrations]))
	}

	s.surpluses = s.relaxation.Surpluses()
	s.strategy = s.chooseStrategy()
	if p.Graph != nil && w[instance.Traffic] > 0 {
		s.proximity, s.rank = p.Graph.HostsByProximity(), make([]int32, len(p.Hosts))
		for i, h := range s.proximity {
			s.rank[h] = int32(i)
		}
	}
}

// catchUp takes over what the workers have found in the last round.
func (s *search) catchUp() {
	if score := s.Best(); score != s.score || (s.Problem.Failover && s.restarts == nil) {
		s.LoadBest(s.best)
		s.score, s.restarts = score, s.BestRestarts()
	}
	s.bound = s.Bound()
}
