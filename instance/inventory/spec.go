package inventory

import (
	"maps"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/lists"
)

func (inv *inventory) spec() *instance.Spec {
	spec := &instance.Spec{
		Header: instance.Header{Name: inv.name, Curves: inv.opts.Curves,
			MaxMigrations: inv.opts.MaxMigrations, Failover: inv.opts.Failover != nil && *inv.opts.Failover},
		Hosts: slices.Values(lists.Map(inv.hosts, func(h *host) instance.HostSpec { return h.HostSpec })),
		VMs: func(yield func(instance.VMSpec) bool) { // one at a time, as each has a map of its own
			for _, v := range inv.vms {
				if !yield(inv.vmSpec(v)) {
					return
				}
			}
		},
	}
	var rules []instance.RuleSpec
	for _, r := range inv.rules {
		// A rule changes nothing for VMs that cannot move, except that they may break it.
		if r.everyone {
			rules = append(rules, r.RuleSpec)
		} else if !allPinned(r.members) {
			r.VMs = ids(r.members)
			rules = append(rules, r.RuleSpec)
		}
	}
	if rules != nil {
		spec.Rules = slices.Values(rules)
	}
	return spec
}

func (inv *inventory) vmSpec(v *vm) instance.VMSpec {
	spec := v.VMSpec
	if v.host == nil {
		return spec
	}
	spec.Host = v.host.ID
	if len(inv.clusters) > 1 {
		spec.Requires = map[string][]string{clusterLabel: {v.host.cluster.name}}
		maps.Copy(spec.Requires, v.Requires)
	}
	return spec
}

func (inv *inventory) amounts(values ...float64) instance.Amounts {
	amounts := make(instance.Amounts, len(values))
	for r, value := range values {
		amounts[r] = instance.Amount{Resource: inv.resources[r], Value: value}
	}
	return amounts
}
