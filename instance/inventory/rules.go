package inventory

import (
	"fmt"
	"maps"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/internal/suggest"
)

type rule struct {
	instance.RuleSpec // its VMs are set from members
	members           []*vm
	everyone          bool // it names no VMs, and so has all
}

// mergeRules adds the user's own rules and pins. They name a VM by its id or its key, and may name
// any VM of the export, so that one file serves every cluster and every day.
func (inv *inventory) mergeRules() error {
	if len(inv.opts.Rules) == 0 && len(inv.opts.Pins) == 0 {
		return nil
	}
	named := map[string][]*vm{}
	for _, v := range inv.listed {
		for _, name := range distinct([]string{v.ID, v.name, v.key}) {
			named[name] = append(named[name], v)
		}
	}
	imported := map[*vm]bool{}
	for _, v := range inv.vms {
		imported[v] = true
	}
	resolve := func(names []string) (vms []*vm, err error) {
		for _, name := range names {
			switch found := named[name]; {
			case len(found) == 0:
				return nil, fmt.Errorf("the export has no VM %q%s",
					name, suggest.Hint(name, slices.Sorted(maps.Keys(named))))
			case len(found) > 1:
				return nil, fmt.Errorf("%q could be any of %s; write one of these", name, list(ids(found)))
			case imported[found[0]]:
				vms = append(vms, found[0])
			}
		}
		return vms, nil
	}
	pinned, err := resolve(inv.opts.Pins)
	if err != nil {
		return fmt.Errorf("-pin: %w", err)
	}
	inv.pin("on request", pinned)
	for i, spec := range inv.opts.Rules {
		members, err := resolve(spec.VMs)
		if err != nil {
			return fmt.Errorf("-rules: rules[%d]: %w", i, err)
		}
		if len(members) < len(spec.VMs) {
			inv.notef("rules[%d] of -rules binds %d of its %d VMs; the others are dormant or left out",
				i, len(members), len(spec.VMs))
		}
		if len(members) > 0 && allPinned(members) {
			inv.notef("left out rules[%d] of -rules, whose VMs are all pinned", i)
		}
		inv.rules = append(inv.rules, rule{RuleSpec: spec, members: members, everyone: spec.VMs == nil})
	}
	return nil
}

// pin pins those of the VMs that run, and says why.
func (inv *inventory) pin(why string, vms []*vm) {
	vms = lists.Filter(vms, (*vm).runs)
	for _, v := range vms {
		v.Pinned = true
	}
	if len(vms) > 0 {
		inv.notef("pinned %s %s: %s", prose.Plural(len(vms), "VM"), why, list(ids(vms)))
	}
}

func allPinned(vms []*vm) bool {
	return !slices.ContainsFunc(vms, func(v *vm) bool { return !v.Pinned })
}

// runs reports whether a VM takes room on a host that is imported.
func (v *vm) runs() bool { return v.host != nil && slices.Contains(v.host.vms, v) }

func (inv *inventory) noteNoRules() {
	if len(inv.opts.Rules) == 0 {
		inv.notef("the export holds no affinity rules; if the cluster has some, give them with -rules")
	}
}
