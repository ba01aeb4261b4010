package bound

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/internal/lp"
)

// With failover, the active hosts must hold all demand without any one of them. The divisible LP has a row for that per
// resource. Its side depends on the largest host that is active, so the Brancher also branches on whether a class is used.

// lostWith returns what the failure of a host of a class takes at least of resource k,
// beyond what its pinned VMs give back.
func (r *Relaxation) lostWith(class, k int) float64 {
	return max(0, float64(r.Problem.HostTypes[r.Classes[class].Type].Limit[k])-r.mostPinned[k])
}

// requireSpare sets the rows to what any fleet within the ranges needs.
func (p *Brancher) requireSpare(ranges []lp.Range) {
	for k, row := range p.divisible.spareRows {
		surely, least := 0.0, math.Inf(1)
		for c := range p.divisible.Classes {
			if ranges[c].Low > 0 {
				surely = max(surely, p.divisible.lostWith(c, k))
			}
			if ranges[c].High > 0 {
				least = min(least, p.divisible.lostWith(c, k))
			}
		}
		if len(p.divisible.vms) > 0 && least < math.Inf(1) {
			surely = max(surely, least)
		}
		p.divisible.program.SetRow(row,
			lp.AtLeast((p.divisible.Demand[k]+surely)*p.divisible.Problem.PerMeanHost[k]*(1-1e-9)))
	}
}

// unprotectedClass returns a class that the LP uses though it could not do without one of its hosts, or −1.
func (p *Brancher) unprotectedClass(ranges []lp.Range) int {
	for c := range p.divisible.Classes {
		if ranges[c].Low > 0 || p.divisible.program.Activity(p.divisible.counters[c].row) < wholeTolerance {
			continue
		}
		for k, row := range p.divisible.spareRows {
			if p.divisible.program.Activity(row) < (p.divisible.Demand[k]+
				p.divisible.lostWith(c, k))*p.divisible.Problem.PerMeanHost[k]-wholeTolerance {
				return c
			}
		}
	}
	return -1
}

// failoverHosts returns a number of active hosts that can hold the VMs after one of them has failed.
func (r *Relaxation) failoverHosts() (hosts int) {
	p := r.Problem
	if !p.Failover {
		return 0
	}
	restarts := func(v int32) bool { return !p.VMs[v].Pinned }
	if slices.ContainsFunc(r.vms, restarts) {
		hosts = 2
	}
	for k, demand := range r.Demand {
		if left := demand - r.mostPinned[k]; left > 0 && r.Limits[k] > 0 {
			hosts = max(hosts, 1+int(math.Ceil(left/float64(r.Limits[k])*(1-1e-12))))
		}
	}
	for _, rule := range p.Rules {
		if !rule.InRestarts {
			continue
		}
		if vms := slices.DeleteFunc(slices.Clone(rule.VMs), func(v int32) bool { return !restarts(v) }); len(vms) > 0 {
			hosts = max(hosts, 1+(len(vms)+int(rule.Max)-1)/int(rule.Max))
		}
	}
	return hosts
}

// pinnedLoad returns the most of each resource that the pinned VMs of one host take. They need no room after its failure.
func (r *Relaxation) pinnedLoad() []float64 {
	p := r.Problem
	most, loads := make([]float64, len(p.Resources)), map[int32][]float64{}
	for _, v := range r.vms {
		vm := &p.VMs[v]
		if !vm.Pinned || !p.Failover {
			continue
		}
		if loads[vm.Current] == nil {
			loads[vm.Current] = make([]float64, len(most))
		}
		for k, amount := range p.Demand(v) {
			loads[vm.Current][k] += float64(amount)
			most[k] = max(most[k], loads[vm.Current][k])
		}
	}
	return most
}
