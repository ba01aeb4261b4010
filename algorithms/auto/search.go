package auto

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/bound"
	"github.com/vmpack/vmpack/solve/placement"
)

// From these sizes on, workers gain more by dividing a placement than by racing. A squeeze needs
// long, unbroken runs, so for packing that comes later.
const (
	largeVMs        = 2000
	largePackingVMs = 16000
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

	relaxation  *bound.Relaxation
	surpluses   []float64 // per host type
	packing     bool      // the total depends only on which hosts are active
	anchored    bool      // it matters which of two like hosts a VM is on
	large       bool
	partitioned bool    // the workers share one placement
	perVM       float64 // the total of the first answer, per VM
	hot, cold   float64 // the range of temperatures

	stretch int // doubles the turns of a team that many times
	streams int // of random numbers, handed out
}

func newSearch(job *solve.Job) *search {
	p := job.Problem
	s := &search{Job: job, start: p.Start()}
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
	s.anchored = w[instance.Traffic]+w[instance.Remote] > 0 || (w[instance.Migrations] > 0 && p.Running())
	s.packing = s.relaxation.Flat && !s.anchored && w[instance.Wastage]+w[instance.Imbalance] == 0
	s.large = len(p.VMs) >= largePackingVMs || (len(p.VMs) >= largeVMs && !s.packing)
	s.partitioned = s.large && !p.Failover
	s.setTemperatures()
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
