package auto

import (
	"cmp"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// firstAnswer offers first fit, largest VM first and each followed by its peers, and returns the
// best of its variants: with VMs at their nearest sites or spread evenly where that counts, and
// smallest first, which places more on a full fleet.
func (s *search) firstAnswer() *placement.State {
	best := s.start.Clone()
	s.order = best.Unplaced()
	s.Problem.SortLargestFirst(s.order)
	s.firstFit(best, s.withPeers(s.order), s.sites)
	s.Offer(best)
	try := func(fill func(*placement.State)) {
		other := s.start.Clone()
		fill(other)
		if other.Score().Better(best.Score()) {
			best = other
			s.Offer(best)
		}
	}
	if s.sites != nil && !s.Stopped() {
		try(func(state *placement.State) { s.firstFit(state, s.order, nil) })
	}
	if s.Problem.Weights[instance.Imbalance] > 0 && !s.Stopped() {
		try(s.spread)
	}
	if best.Score().Unplaced > 0 && !s.Stopped() {
		smallestFirst := slices.Clone(s.order)
		slices.Reverse(smallestFirst)
		try(func(state *placement.State) { s.firstFit(state, smallestFirst, nil) })
	}
	return best
}

// firstFit places the unplaced among vms on the active hosts, or else on the best value among the
// others. Given the hosts of each site, it tries those of a VM's nearest site first.
func (s *search) firstFit(state *placement.State, vms []int32, sites [][]int32) {
	activeFirst := func(hosts []int32) *placement.Index {
		return placement.NewIndex(state, state.ActiveFirstOf(hosts), nil).Hurry()
	}
	all, local := activeFirst(s.hosts), map[int32]*placement.Index{}
	chooser := all.Chooser(s.Stopped)
	if len(sites) > 0 && len(sites) <= mostSiteIndexes {
		for site, hosts := range sites {
			local[int32(site)] = activeFirst(hosts)
		}
		chooser.Pick = func(v int32) int32 {
			if index := local[s.Problem.VMs[v].Site]; index != nil {
				if h := index.First(v); h != placement.None {
					return h
				}
			}
			return all.First(v)
		}
		chooser.Changed = func(h int32) {
			all.Update(h)
			if local[s.Problem.Hosts[h].Site] != nil {
				local[s.Problem.Hosts[h].Site].Update(h)
			}
		}
	}
	state.Fill(vms, chooser)
}

// spread places each VM on the least utilized host that it fits.
func (s *search) spread(state *placement.State) {
	index := placement.NewIndex(state, s.hosts, func(h int32) (highest float64) {
		for k := range s.Problem.Resources {
			highest = max(highest, state.Utilization(h, k))
		}
		return highest
	})
	state.Fill(s.order, index.Chooser(s.Stopped))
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
	byType := slices.DeleteFunc(p.HostsByType(), func(hosts []int32) bool { return len(hosts) == 0 })
	slices.SortStableFunc(byType, func(a, b []int32) int {
		return cmp.Compare(prices[p.Hosts[a[0]].Type], prices[p.Hosts[b[0]].Type])
	})
	return slices.DeleteFunc(slices.Concat(byType...), func(h int32) bool { return p.Hosts[h].State == instance.Drain })
}
