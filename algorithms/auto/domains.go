package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// Groups that must share a rack, or another domain, pack on two levels: groups into domains, and then VMs into hosts.
// Placed one group after another, the small VMs of one take the room that the large VMs of the next need.

// group is the VMs of a together rule, with their demand in mean hosts.
type group struct {
	vms    []int32
	demand []float64
}

// packDomains fills domain after domain with groups of new VMs, and places the rest by first fit.
func (w *worker) packDomains() {
	label, groups := w.search.groupsToPlace()
	allocation := w.search.relaxation.VolumeAllocation()
	if len(groups) == 0 || allocation == nil {
		return
	}
	w.state.CopyFrom(w.search.start)
	domainOf, hostsIn := w.problem.Labels[label].Domain, map[int32][]int32{}
	for _, h := range allocation.Groups[0].Hosts {
		hostsIn[domainOf[h]] = append(hostsIn[domainOf[h]], h)
	}
	for _, h := range allocation.Groups[0].Hosts {
		if hosts := hostsIn[domainOf[h]]; hosts[0] == h && domainOf[h] != placement.None && w.proceed(0) {
			w.focus(hosts)
			groups = w.packDomain(hosts, groups)
		}
	}
	w.search.firstFit(w.state, w.search.order, w.search.sites)
	w.own(w.search.hosts)
	w.offer()
}

func tiesToDomain(rule instance.Rule) bool {
	return rule.Ties && !rule.Local && len(rule.VMs) > 1
}

// groupsToPlace returns the label, wider than a host, by which together rules tie most new VMs, and those rules' groups.
func (s *search) groupsToPlace() (label int32, groups []group) {
	p := s.Problem
	byLabel, tied, taken := make([][]group, len(p.Labels)), make([]int, len(p.Labels)), map[int32]bool{}
	unfit := func(v int32) bool { return taken[v] || p.VMs[v].Current != placement.None || s.isHopeless(v) }
	for _, rule := range p.Rules {
		if !tiesToDomain(rule) || slices.ContainsFunc(rule.VMs, unfit) {
			continue
		}
		g := group{rule.VMs, make([]float64, len(p.Resources))}
		for _, v := range rule.VMs {
			taken[v] = true
			for k, amount := range p.Demand(v) {
				g.demand[k] += float64(amount) * p.PerMeanHost[k]
			}
		}
		byLabel[rule.Label] = append(byLabel[rule.Label], g)
		tied[rule.Label] += len(rule.VMs)
	}
	label = int32(slices.Index(tied, slices.Max(tied)))
	return label, byLabel[label]
}

// packDomain fits as many groups as it can into some hosts, and returns the others.
func (w *worker) packDomain(hosts []int32, groups []group) []group {
	left := w.chooseGroups(hosts, groups)
	for dropped := 1; left < len(groups) && w.proceed(0); dropped *= 2 {
		var pool []int32
		for _, g := range groups[left:] {
			pool = append(pool, g.vms...)
		}
		fewest := 1
		for fewest < len(hosts) && !w.hasVolumeFor(hosts[:fewest], pool) {
			fewest += 1 + fewest/50
		}
		for _, n := range slices.Compact([]int{min(fewest, len(hosts)), len(hosts)}) {
			if w.force(hosts[:n], pool, w.lasting(3*microsecond*(len(pool)+20))) {
				return groups[:left]
			}
		}
		left += dropped
	}
	return groups
}

// chooseGroups moves groups that fill the room of some hosts to the end of the list, and returns where they begin.
// Each is the one of a sample that brings the load nearest to full, in the proportions of all demand.
func (w *worker) chooseGroups(hosts []int32, groups []group) (left int) {
	p := w.problem
	room, spare := make([]float64, len(p.Resources)), make([]float64, len(p.Resources))
	for k, demand := range w.search.relaxation.Demand {
		for _, h := range hosts {
			room[k] += float64(max(0, w.state.Free(h)[k])) * p.PerMeanHost[k]
		}
		spare[k] = demand * p.PerMeanHost[k]
	}
	for k, highest := 0, slices.Max(append(spare, 1e-300)); k < len(spare); k++ {
		spare[k] = room[k] * (1 - spare[k]/highest)
	}
	for left = len(groups); left > 0; left-- {
		best, least := -1, math.Inf(1)
		for n, i := 0, w.below(left); n < min(left, groupSample); n, i = n+1, (i+1)%left {
			distance := 0.0
			for k, amount := range groups[i].demand {
				unused := room[k] - spare[k] - amount
				distance += unused * unused
				if amount > room[k]+1e-9 {
					distance = math.Inf(1)
				}
			}
			if distance < least && slices.ContainsFunc(hosts, func(h int32) bool { return p.Allows(groups[i].vms[0], h) }) {
				best, least = i, distance
			}
		}
		w.work += 10 * groupSample
		if best < 0 {
			break
		}
		for k, amount := range groups[best].demand {
			room[k] -= amount
		}
		groups[best], groups[left-1] = groups[left-1], groups[best]
	}
	return left
}
