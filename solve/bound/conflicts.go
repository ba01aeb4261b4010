package bound

import (
	"slices"
)

// conflictHosts returns a number of active hosts that apart rules and large VMs call for.
func (r *Relaxation) conflictHosts() int {
	hosts := max(r.largeVMHosts(), r.clashingVMs())
	for _, rule := range r.Problem.Rules {
		if rule.Spreads() {
			hosts = max(hosts, (len(rule.VMs)-int(rule.Slack)+int(rule.Max)-1)/int(rule.Max))
		}
	}
	return hosts
}

// largeVMHosts counts places: a VM of over j/(n+1) of the largest limit takes j of a host's n.
func (r *Relaxation) largeVMHosts() (hosts int) {
	const mostPlaces = 4
	p := r.Problem
	for k, limit := range r.Limits {
		var taken [mostPlaces + 1]int64
		for _, v := range r.vms {
			amount := p.Demand(v)[k]
			for n := int64(mostPlaces); n > 0 && amount <= limit && amount*(n+1) > limit; n-- {
				taken[n] += (amount*(n+1) - 1) / limit
			}
		}
		for n := int64(1); n <= mostPlaces; n++ {
			hosts = max(hosts, int((taken[n]+n-1)/n))
		}
	}
	return hosts
}

// clashingVMs greedily gathers large VMs of which no two fit one host.
func (r *Relaxation) clashingVMs() int {
	const mostTried = 1000
	p := r.Problem
	var large, clique []int32
	for _, v := range r.vms {
		if len(large) < mostTried && r.clash(v, v) {
			large = append(large, v)
		}
	}
	p.SortLargestFirst(large)
	for _, v := range large {
		if !slices.ContainsFunc(clique, func(u int32) bool { return !r.clash(u, v) }) {
			clique = append(clique, v)
		}
	}
	return max(len(clique), min(1, len(r.vms)))
}

func (r *Relaxation) clash(u, v int32) bool {
	other := r.Problem.Demand(u)
	for k, amount := range r.Problem.Demand(v) {
		if amount+other[k] > r.Limits[k] {
			return true
		}
	}
	return false
}
