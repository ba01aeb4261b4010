package inventory

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/internal/table"
)

// affinity says that a VM is under a DRS rule.
type affinity struct {
	vm         *vm
	name, kind string // the kind is folded, and empty if it cannot be told
}

var affinityKinds = map[string]instance.RuleKind{"affinity": instance.Together, "antiaffinity": instance.Apart}

// affinities pairs the lists in the columns "Cluster rule(s)" and "Cluster rule name(s)".
func affinities(v *vm, kindList, nameList string) (found []affinity) {
	split := func(text string) []string {
		return strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(",;\n", c) })
	}
	kinds, names := split(kindList), split(nameList)
	if len(names) == 0 && len(kinds) > 0 {
		return []affinity{{vm: v}}
	}
	for i, name := range names {
		a := affinity{vm: v, name: strings.TrimSpace(name)}
		if len(kinds) == len(names) {
			a.kind = table.Fold(kinds[i])
		}
		found = append(found, a)
	}
	return found
}

// addRules turns each DRS rule into a rule, or else pins all of its VMs.
func (rv *rvtools) addRules() {
	type key struct {
		cluster *cluster
		name    string
	}
	placed := lists.Filter(rv.affinities, func(a affinity) bool { return a.vm.host != nil })
	for _, group := range lists.GroupBy(placed, func(a affinity) key { return key{a.vm.host.cluster, a.name} }) {
		first := group[0]
		members := lists.Filter(lists.Map(group, func(a affinity) *vm { return a.vm }), (*vm).runs)
		kind, known := affinityKinds[first.kind]
		switch {
		// A rule of one VM ties it to something that the export does not show.
		case !known || len(group) == 1 || slices.ContainsFunc(group, func(a affinity) bool { return a.kind != first.kind }):
			rv.pin(fmt.Sprintf("under the rule %q, which cannot be read", first.name), members)
		case kind == instance.Apart && len(members) > first.vm.host.cluster.usableHosts():
			rv.pin(fmt.Sprintf("under the rule %q, which needs more hosts than there are", first.name), members)
		case len(members) > 1:
			rv.rules = append(rv.rules, rule{RuleSpec: instance.RuleSpec{Kind: kind}, members: members})
		}
	}
	if len(rv.affinities) == 0 {
		rv.noteNoRules()
	} else {
		rv.notef("read %s from vInfo", prose.Plural(len(rv.rules), "affinity rule"))
	}
}

func (c *cluster) usableHosts() int {
	return len(lists.Filter(c.hosts, func(h *host) bool { return h.State != instance.Drain }))
}
