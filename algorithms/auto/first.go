package auto

import (
	"cmp"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// firstAnswer offers first fit, largest VM first, and returns it.
// If that leaves VMs out it tries the smallest first as well, which places more on a full fleet.
func (s *search) firstAnswer() *placement.State {
	p := s.Problem
	s.hosts = s.hostsByValue()
	state := p.Start()
	vms := state.Unplaced()
	p.SortLargestFirst(vms)
	s.order = vms
	s.firstFit(state, vms)
	s.Offer(state)
	if state.Score().Unplaced > 0 && !s.Stopped() {
		other, smallestFirst := p.Start(), slices.Clone(vms)
		slices.Reverse(smallestFirst)
		if s.firstFit(other, smallestFirst); s.Offer(other) {
			return other
		}
	}
	return state
}

// firstFit places the unplaced among vms on the active hosts, or else on the best value among the others.
func (s *search) firstFit(state *placement.State, vms []int32) {
	hosts := make([]int32, 0, len(s.hosts))
	for _, active := range []bool{true, false} {
		for _, h := range s.hosts {
			if state.IsActive(h) == active {
				hosts = append(hosts, h)
			}
		}
	}
	index := placement.NewIndex(state, hosts, nil)
	state.Fill(vms, placement.Chooser{Pick: index.First, Changed: index.Update, Stopped: s.Stopped})
}

// hostsByValue orders the hosts that are not draining by their cost per share of all demand that they can hold.
func (s *search) hostsByValue() []int32 {
	p := s.Problem
	demands := make([]float64, len(p.Resources))
	for v := range int32(len(p.VMs)) {
		for k, amount := range p.Demand(v) {
			demands[k] += float64(amount)
		}
	}
	prices := make([]float64, len(p.HostTypes))
	for i, t := range p.HostTypes {
		holds := math.Inf(1)
		for k, demand := range demands {
			if demand > 0 && p.PerMeanHost[k] > 0 {
				// A host that lacks a resource still serves the VMs that do without it.
				holds = min(holds, max(float64(t.Limit[k]), 0.1/p.PerMeanHost[k])/demand)
			}
		}
		prices[i] = (p.RunningCost(int32(i), t.Limit) + 1e-9) / holds
	}
	var hosts []int32
	for h, host := range p.Hosts {
		if host.State != instance.Drain {
			hosts = append(hosts, int32(h))
		}
	}
	slices.SortFunc(hosts, func(a, b int32) int {
		typeA, typeB := p.Hosts[a].Type, p.Hosts[b].Type
		return cmp.Or(cmp.Compare(prices[typeA], prices[typeB]), cmp.Compare(typeA, typeB), cmp.Compare(a, b))
	})
	return hosts
}
