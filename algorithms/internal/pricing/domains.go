package pricing

import (
	"cmp"
	"slices"
)

const (
	// indexCost is what an index costs to build, in looks at all of its hosts.
	indexCost = 16
	// mostNested bounds the hosts in all nested indexes, as a multiple of those in the outer one.
	mostNested = 8
)

// domain is a list of candidates that VMs keep asking for, such as the hosts of a cluster.
type domain struct {
	asked int
	index *Index
}

// indexOf returns an index of just those hosts that are in a list from
// [placement.State.Candidates], once one pays; else nil.
func (x *Index) indexOf(candidates []int32) *Index {
	if x.domains == nil {
		x.domains = map[*int32]domain{}
	}
	key := &candidates[0] // the problem keeps the lists
	d := x.domains[key]
	if d.index != nil {
		return d.index
	}
	d.asked++
	if d.asked > indexCost && x.nested <= mostNested*len(x.members) {
		hosts := slices.DeleteFunc(slices.Clone(candidates), func(h int32) bool { return x.members[h] == nil })
		slices.SortStableFunc(hosts, func(a, b int32) int { return cmp.Compare(x.members[a].index, x.members[b].index) })
		d.index, x.nested = NewIndex(x.state, hosts, x.rule), x.nested+len(hosts)
		for _, h := range hosts {
			x.members[h].within = append(x.members[h].within, d.index)
		}
	}
	x.domains[key] = d
	return d.index
}
