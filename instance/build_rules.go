package instance

import (
	"cmp"
	"errors"
	"fmt"
)

type ruleEntries struct {
	rules   []ruleEntry
	names   symbols // of VMs and labels
	members []int32 // in names, one rule after another
}

type ruleEntry struct {
	kind    RuleKind
	by, max int32
	members span
}

// AddRule adds an apart rule or a together rule.
func (b *Builder) AddRule(spec RuleSpec) error {
	r := &b.rules
	err := cmp.Or(spec.check(), checkLimit(len(r.rules)+1, maxRules, "rules"), checkRuleMembers(len(r.members)+len(spec.VMs)))
	if err != nil {
		return at(fmt.Sprintf("rules[%d]", len(r.rules)), err)
	}
	first := int32(len(r.members))
	for _, name := range spec.VMs {
		r.members = push(r.members, r.names.number(name))
	}
	r.rules = push(r.rules, ruleEntry{
		kind:    spec.Kind,
		by:      r.names.number(cmp.Or(spec.By, hostKey)),
		max:     int32(min(max(spec.Max, 1), MaxVMs)),
		members: span{first, int32(len(r.members))},
	})
	return nil
}

func (spec *RuleSpec) check() error {
	switch {
	case spec.Kind > Together:
		return fmt.Errorf("kind: unknown kind %d", spec.Kind)
	case spec.Max < 0:
		return fmt.Errorf("max: %d is negative", spec.Max)
	case spec.Max > 0 && spec.Kind == Together:
		return errors.New(`max: only an "apart" rule has one`)
	}
	return nil
}

func checkRuleMembers(n int) error { return checkLimit(n, maxListed, "VMs in rules") }

func (b *Builder) buildRules(in *Instance) error {
	if len(b.rules.rules) == 0 {
		return nil
	}
	in.Rules = make([]Rule, len(b.rules.rules))
	listedIn := make([]int32, len(in.VMs)) // 1 + the last rule that has the VM
	total := 0
	for i, entry := range b.rules.rules {
		label, err := b.label(in, b.rules.names.names[entry.by])
		if err != nil {
			return fmt.Errorf("rules[%d].by: %w", i, err)
		}
		rule := Rule{Kind: entry.kind, Label: label, Max: entry.max, VMs: make([]int32, 0, entry.members.len())}
		for k, name := range b.rules.members[entry.members.first:entry.members.end] {
			vms, err := b.vms.all(b.rules.names.names[name], "VM")
			total += vms.len()
			if err = cmp.Or(err, checkRuleMembers(total)); err != nil {
				return fmt.Errorf("rules[%d].vms[%d]: %w", i, k, err)
			}
			for v := vms.first; v < vms.end; v++ {
				if listedIn[v] != int32(i+1) {
					listedIn[v], rule.VMs = int32(i+1), push(rule.VMs, v)
				}
			}
		}
		in.Rules[i] = rule
	}
	return nil
}
