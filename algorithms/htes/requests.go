package htes

import (
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// request is what a site takes or passes on as a whole: one VM, or the VMs that together rules link,
// as they do those of one user.
type request struct {
	vms     []int32
	steps   []step // as planned by the site that served it last; none if that had no room
	home    int32  // the nearest site
	refused int    // by how many sites
}

type step struct{ vm, host int32 }

// newRequests groups the unplaced VMs, in order of arrival.
func newRequests(s *placement.State) []*request {
	p := s.Problem
	var requests []*request
	taken, followed := make([]bool, len(p.VMs)), map[int32]bool{}
	for _, first := range s.Unplaced() {
		if taken[first] {
			continue
		}
		taken[first] = true
		vms := p.GrowGroup([]int32{first}, followed, func(v int32) bool {
			joins := !taken[v] && s.Host(v) == placement.None
			taken[v] = taken[v] || joins
			return joins
		})
		slices.Sort(vms)
		requests = append(requests, &request{vms: vms, home: homeOf(p, vms)})
	}
	return requests
}

// homeOf returns the nearest site of the first VM that has one, else the first site.
func homeOf(p *placement.Problem, vms []int32) int32 {
	for _, v := range vms {
		if site := p.VMs[v].Site; site != placement.None {
			return site
		}
	}
	return 0
}

// plan places all of the request's VMs and notes the steps, or places none.
func (r *request) plan(s *placement.State, c placement.Chooser) {
	mark := s.Mark()
	s.Fill(r.vms, c)
	r.steps = r.steps[:0]
	for _, v := range r.vms {
		if h := s.Host(v); h != placement.None {
			r.steps = append(r.steps, step{v, h})
		}
	}
	if len(r.steps) == len(r.vms) {
		s.Keep(mark)
		return
	}
	s.Undo(mark)
	for _, undone := range r.steps {
		c.Changed(undone.host)
		if current := s.Problem.VMs[undone.vm].Current; current != placement.None {
			c.Changed(current)
		}
	}
	r.steps = nil
}
