package auto

import (
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// bundles lets overload repair move the VMs of a small together rule as one, while they share a host.
// An item is a VM or, from the number of VMs upward, the bundle of a rule.
// For each rule that makes a bundle it holds the summed demand.
type bundles [][]int64

func newBundles(p *placement.Problem) bundles {
	b := make(bundles, len(p.Rules))
	for i, rule := range p.Rules {
		if rule.Ties && len(rule.VMs) > 1 && len(rule.VMs) <= mostBundled {
			b[i] = make([]int64, len(p.Resources))
			for _, v := range rule.VMs {
				for k, amount := range p.Demand(v) {
					b[i][k] += amount
				}
			}
		}
	}
	return b
}

// appendItems adds the items on a host that VM v stands for: the bundles that it leads,
// and itself unless it cannot leave alone.
func (q *overloadRepair) appendItems(items []int32, v, h int32) []int32 {
	p, alone := q.problem, true
	for _, i := range p.RulesOf(v) {
		if rule := &p.Rules[i]; q.bundles[i] != nil {
			together := !slices.ContainsFunc(rule.VMs, func(u int32) bool { return q.state.Host(u) != h || !q.movable(u) })
			if together && rule.Local {
				alone = false
			}
			if together && rule.VMs[0] == v {
				items = append(items, int32(len(p.VMs))+i)
			}
		}
	}
	if alone {
		items = append(items, v)
	}
	return items
}

// demand returns what an item takes; nothing for None.
func (q *overloadRepair) demand(item int32) []int64 {
	switch vms := int32(len(q.problem.VMs)); {
	case item == placement.None:
		return q.nothing
	case item < vms:
		return q.problem.Demand(item)
	default:
		return q.bundles[item-vms]
	}
}

// members returns the VMs of an item. It may use the room that it is given.
func (q *overloadRepair) members(item int32, room *[1]int32) []int32 {
	switch vms := int32(len(q.problem.VMs)); {
	case item == placement.None:
		return nil
	case item < vms:
		room[0] = item
		return room[:]
	default:
		return q.problem.Rules[item-vms].VMs
	}
}
