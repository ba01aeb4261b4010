package greedy

import (
	"maps"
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
	fitFirst(slices.DeleteFunc(s.Unplaced(), func(v int32) bool { return !p.InGroup(v) }))

	queues := newQueues(s)
	for _, h := range s.ActiveFirst() {
		open := slices.DeleteFunc(slices.Clone(queues), func(q *queue) bool {
			return q.sample != placement.None && !p.Passes(q.sample, h)
		})
		for p.Hosts[h].State == instance.On && !job.Stopped() {
			best, most := (*queue)(nil), -1.0
			for _, q := range open {
				if s.Saturated(q.rule, h) {
					continue
				}
				if product := q.findBestFor(h); product > most {
					best, most = q, product
				}
			}
			if best == nil {
				break
			}
			s.Move(best.take(), h)
		}
	}
	// VMs that left a host after its turn have made room on it.
	fitFirst(s.Unplaced())
	job.Offer(s)
}

// queue is VMs that a host may refuse all at once, so that it need not try each.
type queue struct {
	*demandTree
	sample int32 // a VM whose filter they all have, or None
	rule   int32 // an apart rule that they all are in, or None
}

func newQueues(s *placement.State) (queues []*queue) {
	const mostFilters = 512
	p, waiting := s.Problem, s.Unplaced()
	users := map[int32]int{}
	for _, v := range waiting {
		users[p.VMs[v].Filter]++
	}
	lists := map[[2]int32][]int32{}
	for _, v := range waiting {
		filter, rule := p.VMs[v].Filter, p.LargestApart()
		if users[filter] < max(leafVMs, len(waiting)/mostFilters) {
			filter = placement.None
		}
		if !slices.Contains(p.RulesOf(v), rule) {
			rule = placement.None
		}
		lists[[2]int32{filter, rule}] = append(lists[[2]int32{filter, rule}], v)
	}
	for _, key := range slices.SortedFunc(maps.Keys(lists), func(a, b [2]int32) int { return slices.Compare(a[:], b[:]) }) {
		q := &queue{sample: placement.None, rule: key[1]}
		if key[0] != placement.None {
			q.sample = lists[key][0]
		}
		q.demandTree = newDemandTree(s, lists[key])
		queues = append(queues, q)
	}
	return queues
}
