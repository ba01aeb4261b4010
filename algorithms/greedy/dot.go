package greedy

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

// DotProduct fills one host at a time, the active ones first. It keeps adding the VM whose demand has the
// largest dot product with the host's free room, both as shares of the mean host's capacity.
var DotProduct = solve.Algorithm{
	Name:     "dot",
	Summary:  "bin-centric dot product: fills host after host with the VMs that best match its free room",
	Citation: "after Panigrahy, Talwar, Uyeda and Wieder, Heuristics for Vector Bin Packing, 2011",
	Solve:    fillHostByHost,
}

func fillHostByHost(job *solve.Job) {
	p, s := job.Problem, job.Problem.Start()
	fitFirst := func(vms []int32) {
		p.SortLargestFirst(vms)
		fill(job, s, vms, firstFit)
	}
	// Filling one host at a time would start groups in places that cannot take the rest of them.
	fitFirst(slices.DeleteFunc(s.Unplaced(), func(v int32) bool { return !inGroup(p, v) }))

	rule := p.LargestApart()
	inRule := func(v int32) bool { return slices.Contains(p.RulesOf(v), rule) }
	ruled := newDemandTree(s, slices.DeleteFunc(s.Unplaced(), func(v int32) bool { return !inRule(v) }))
	others := newDemandTree(s, slices.DeleteFunc(s.Unplaced(), inRule))
	for _, h := range s.ActiveFirst() {
		for p.Hosts[h].State == instance.On && !job.Stopped() {
			best := others
			if product := others.findBestFor(h); !s.Saturated(rule, h) && ruled.findBestFor(h) > product {
				best = ruled
			}
			v := best.take()
			if v == placement.None {
				break
			}
			s.Move(v, h)
		}
	}
	// VMs that left a host after its turn have made room on it.
	fitFirst(s.Unplaced())
	job.Offer(s)
}

func inGroup(p *placement.Problem, v int32) bool {
	return slices.ContainsFunc(p.RulesOf(v), func(rule int32) bool { return p.Rules[rule].Kind == instance.Together })
}
