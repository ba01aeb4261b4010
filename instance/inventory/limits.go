package inventory

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/suggest"
)

// safeCPUShare is how far hosts are filled with real CPU use, which is known from one reading only.
const safeCPUShare = 0.8

func (inv *inventory) isRealUse(r int) bool {
	return inv.resources[r] == cpu && slices.Contains(inv.resources, vcpu)
}

// setLimits sets the overcommit ratios of all hosts, cluster by cluster.
func (inv *inventory) setLimits() error {
	if err := cmp.Or(inv.checkResources("-ratio", inv.opts.Ratios),
		inv.checkResources("-headroom", inv.opts.Headroom)); err != nil {
		return err
	}
	for _, c := range inv.clusters {
		inv.holdUndrainable(c)
		now := c.loads(len(inv.resources))
		for i, h := range c.hosts {
			for r, load := range now[i] {
				if load > 0 && h.Capacity[r].Value == 0 {
					return fmt.Errorf("the host %q has no %s, but its VMs take %g", h.ID, inv.resources[r], load)
				}
			}
		}
		drained := c.drained(now)
		for r := range inv.resources {
			if inv.isRealUse(r) && inv.opts.Ratios[cpu] > 1 {
				return fmt.Errorf("-ratio: cpu is real use, which cannot exceed 1; for vCPUs per %s, give %s=%g",
					inv.core, vcpu, inv.opts.Ratios[cpu])
			}
			c.allow(r, inv.chooseRatio(c, r, c.highest(now, r), c.highest(drained, r)), inv.countsVCPUs(r))
		}
	}
	return nil
}

func (inv *inventory) countsVCPUs(r int) bool {
	return inv.resources[r] == vcpu || inv.resources[r] == cpu && !inv.isRealUse(r)
}

func (inv *inventory) checkResources(flag string, values map[string]float64) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(inv.resources, name) {
			return fmt.Errorf("%s: the export has no resource %q%s", flag, name, suggest.Hint(name, inv.resources))
		}
	}
	return nil
}

// chooseRatio returns the ratio of a resource, given the highest now and the one that draining needs.
func (inv *inventory) chooseRatio(c *cluster, r int, now, drained float64) float64 {
	name := inv.resources[r]
	ratio, reason := 1.0, "the default"
	headroom, hasHeadroom := inv.opts.Headroom[name]
	if inv.isRealUse(r) && !hasHeadroom {
		ratio = safeCPUShare
	}
	if !inv.isRealUse(r) || !hasHeadroom {
		if now > ratio {
			ratio, reason = now, "the highest now"
		}
		if drained > ratio {
			ratio, reason = drained, "what it takes to empty the hosts in maintenance"
		}
	}
	if given, ok := inv.opts.Ratios[name]; ok {
		ratio, reason = given, "as asked"
	}
	if hasHeadroom {
		ratio, reason = math.Round(ratio*(1-headroom)*1e9)/1e9, "as asked"
	}
	show := func(x float64) string { return fmt.Sprintf("%.6g%%", 100*x) }
	unit := "of each host"
	if inv.isRealUse(r) {
		unit += " in real use"
	} else if inv.countsVCPUs(r) && inv.core != "" {
		show, unit = func(x float64) string { return fmt.Sprintf("%.6g", x) }, "per "+inv.core
	}
	if ratio != now && now > 0 {
		reason += "; the highest now is " + show(now)
	}
	if now > 0 || ratio != 1 {
		inv.notef("%s%s up to %s %s (%s)", c.prefix(), name, show(ratio), unit, reason)
	}
	return ratio
}

// allow lets every host carry ratio times its capacity of a resource.
//
// An instance lets no single VM exceed a capacity, but a hypervisor does: a VM may have a vCPU for
// every thread. For such a VM the capacity grows and the ratio shrinks, so that the limit stays.
func (c *cluster) allow(r int, ratio float64, threaded bool) {
	largest := 0.0
	for _, h := range c.hosts {
		largest = max(largest, h.largest(r))
	}
	for _, h := range c.hosts {
		capacity, own := &h.Capacity[r], ratio
		wanted := h.largest(r)
		if threaded {
			wanted = max(wanted, min(largest, h.threads))
		}
		if capacity.Value > 0 && wanted > capacity.Value {
			capacity.Value, own = wanted, ratio*capacity.Value/wanted
		}
		if own != 1 {
			h.Overcommit = append(h.Overcommit, instance.Amount{Resource: capacity.Resource, Value: own})
		}
	}
}

func (h *host) largest(r int) (amount float64) {
	for _, v := range h.vms {
		amount = max(amount, v.Demand[r].Value)
	}
	return amount
}
