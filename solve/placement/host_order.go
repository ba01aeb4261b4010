package placement

import (
	"cmp"
	"slices"

	"github.com/vmpack/vmpack/instance"
)

// HostsByType returns the hosts of each type, in an order of which any beginning suits the rules and filters, however the
// instance lists them: it takes turns at the domains that VMs must spread over, and completes those that groups must share.
func (p *Problem) HostsByType() [][]int32 {
	byType := make([][]int32, len(p.HostTypes))
	for h, host := range p.Hosts {
		byType[host.Type] = append(byType[host.Type], int32(h))
	}
	labels, shared := p.labelsInUse()
	for t := 0; t < len(byType) && len(labels) > 0; t++ {
		runs := slices.Collect(slices.Chunk(byType[t], 1))
		for _, label := range labels {
			if domains := groupRuns(runs, p.Labels[label].Domain); shared[label] {
				runs = joinEach(domains)
			} else {
				runs = interleave(domains)
			}
		}
		byType[t] = slices.Concat(runs...)
	}
	return byType
}

// labelsInUse returns the labels that rules and filters name, the finest first, and which of them together rules do.
func (p *Problem) labelsInUse() (labels []int32, shared []bool) {
	used, shared := make([]bool, len(p.Labels)), make([]bool, len(p.Labels))
	for _, rule := range p.Rules {
		used[rule.Label] = true
		shared[rule.Label] = shared[rule.Label] || rule.Ties
	}
	for _, filter := range p.Filters {
		for _, match := range slices.Concat(filter.Requires, filter.Avoids) {
			used[match.Label] = true
		}
	}
	for label := range int32(len(p.Labels)) {
		if used[label] && label != instance.HostLabel {
			labels = append(labels, label)
		}
	}
	slices.SortStableFunc(labels, func(a, b int32) int {
		return cmp.Compare(len(p.Labels[b].Values), len(p.Labels[a].Values))
	})
	return labels, shared
}

// groupRuns groups runs of hosts by the domain of their first.
func groupRuns(runs [][]int32, domainOf []int32) (domains [][][]int32) {
	places := map[int32]int{}
	for _, run := range runs {
		place, known := places[domainOf[run[0]]]
		if !known {
			place = len(domains)
			places[domainOf[run[0]]], domains = place, append(domains, nil)
		}
		domains[place] = append(domains[place], run)
	}
	return domains
}

func joinEach(domains [][][]int32) (runs [][]int32) {
	for _, domain := range domains {
		runs = append(runs, slices.Concat(domain...))
	}
	return runs
}

// interleave takes a run from each domain in turn.
func interleave(domains [][][]int32) (runs [][]int32) {
	for turn := 0; len(domains) > 0; turn++ {
		for _, domain := range domains {
			runs = append(runs, domain[turn])
		}
		domains = slices.DeleteFunc(domains, func(domain [][]int32) bool { return len(domain) == turn+1 })
	}
	return runs
}
