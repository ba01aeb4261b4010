package inventory

import (
	"cmp"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/lists"
)

// load is what the VMs of a host take of each resource.
type load []float64

func (l load) add(v *vm) {
	for r, amount := range v.Demand {
		l[r] += amount.Value
	}
}

func (c *cluster) loads(resources int) []load {
	return lists.Map(c.hosts, func(h *host) load {
		sum := make(load, resources)
		for _, v := range h.vms {
			sum.add(v)
		}
		return sum
	})
}

// highest returns the highest load ÷ capacity among the hosts, rounded up to three decimals.
func (c *cluster) highest(loads []load, r int) (ratio float64) {
	for i, h := range c.hosts {
		if loads[i][r] > 0 {
			ratio = max(ratio, loads[i][r]/h.Capacity[r].Value)
		}
	}
	const noise = 1 - 1e-12 // of a sum of fractions, and within what an instance tolerates
	return math.Ceil(ratio*1000*noise) / 1000
}

// drained returns the loads after the VMs of draining hosts have gone, each to the emptiest other host.
func (c *cluster) drained(now []load) []load {
	loads := lists.Map(now, slices.Clone)
	var leaving []*vm
	for _, h := range c.hosts {
		if h.State == instance.Drain {
			leaving = append(leaving, h.vms...)
		}
	}
	slices.SortStableFunc(leaving, func(a, b *vm) int { return cmp.Compare(b.host.fill(nil, b), a.host.fill(nil, a)) })
	for _, v := range leaving {
		var emptiest load
		least := math.Inf(1)
		for i, h := range c.hosts {
			if fill := h.fill(loads[i], v); h.State == instance.On && fill < least {
				emptiest, least = loads[i], fill
			}
		}
		if emptiest != nil {
			emptiest.add(v)
		}
	}
	return loads
}

// fill sums the shares of a host that a VM takes together with a load, which may be nil.
func (h *host) fill(l load, v *vm) (sum float64) {
	for r, amount := range v.Demand {
		if l != nil {
			amount.Value += l[r]
		}
		if amount.Value > 0 {
			sum += amount.Value / h.Capacity[r].Value
		}
	}
	return sum
}

// holdUndrainable cordons the draining hosts that cannot be emptied.
func (inv *inventory) holdUndrainable(c *cluster) {
	open := slices.ContainsFunc(c.hosts, func(h *host) bool { return h.State == instance.On })
	for _, h := range c.hosts {
		held := lists.Filter(h.vms, func(v *vm) bool { return v.Pinned || !open })
		if h.State == instance.Drain && len(held) > 0 {
			h.State = instance.Cordon
			inv.notef("%s is in maintenance and takes no VMs, but is not drained: %s cannot move", h.ID, list(ids(held)))
		}
	}
}
