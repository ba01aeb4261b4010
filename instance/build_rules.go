package instance

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

type ruleEntries struct {
	rules   []ruleEntry
	names   symbols // of VMs and labels
	members []int32 // in names, one rule after another
}

type ruleEntry struct {
	kind     RuleKind
	everyone bool
	by       int32
	members  span
	fields   *RuleSpec
}

// AddRule adds a rule.
func (b *Builder) AddRule(spec RuleSpec) error {
	r := &b.rules
	hasOwn, err := spec.checkFields()
	err = cmp.Or(err, checkLimit(len(r.rules)+1, maxRules, "rules"), checkRuleMembers(len(r.members)+len(spec.VMs)))
	if err != nil {
		return at(fmt.Sprintf("rules[%d]", len(r.rules)), err)
	}
	entry := ruleEntry{kind: spec.Kind, everyone: spec.VMs == nil, by: r.names.number(cmp.Or(spec.By, hostKey))}
	entry.members.first = int32(len(r.members))
	for _, name := range spec.VMs {
		r.members = push(r.members, r.names.number(name))
	}
	entry.members.end = int32(len(r.members))
	if hasOwn {
		entry.fields = new(spec)
		entry.fields.VMs, entry.fields.MaxOf, entry.fields.Hosts = nil, maps.Clone(spec.MaxOf), maps.Clone(spec.Hosts)
	}
	r.rules = push(r.rules, entry)
	return nil
}

func checkRuleMembers(n int) error { return checkLimit(n, maxListed, "VMs in rules") }

// ruleCompiler is what a kind of rule may use of the instance that is being built.
type ruleCompiler struct {
	*Instance
	builder  *Builder
	listedIn []int32 // per VM: 1 + the last rule that has it
	members  int
}

func (b *Builder) buildRules(in *Instance) error {
	if len(b.rules.rules) == 0 {
		return nil
	}
	in.Rules = make([]Rule, len(b.rules.rules))
	c := &ruleCompiler{Instance: in, builder: b, listedIn: make([]int32, len(in.VMs))}
	for i, entry := range b.rules.rules {
		label, err := b.label(in, b.rules.names.names[entry.by])
		if err != nil {
			return fmt.Errorf("rules[%d].by: %w", i, err)
		}
		vms, err := c.vmsOf(i, entry)
		if err != nil {
			return err
		}
		in.Rules[i] = Rule{Kind: entry.kind, Label: label, VMs: vms, Fields: entry.fields}
		if err := ruleKinds[entry.kind].compile(c, cmp.Or(entry.fields, &noFields), &in.Rules[i]); err != nil {
			return at(fmt.Sprintf("rules[%d]", i), err)
		}
	}
	return nil
}

func (c *ruleCompiler) vmsOf(rule int, entry ruleEntry) ([]int32, error) {
	b, vms := c.builder, make([]int32, 0, entry.members.len())
	add := func(named span, err error) error {
		c.members += named.len()
		err = cmp.Or(err, checkRuleMembers(c.members))
		for v := named.first; v < named.end && err == nil; v++ {
			if c.listedIn[v] != int32(rule+1) {
				c.listedIn[v], vms = int32(rule+1), push(vms, v)
			}
		}
		return err
	}
	if entry.everyone {
		if err := add(span{0, int32(len(c.VMs))}, nil); err != nil {
			return nil, fmt.Errorf("rules[%d]: %w", rule, err)
		}
	}
	for k, name := range b.rules.members[entry.members.first:entry.members.end] {
		if err := add(b.vms.all(b.rules.names.names[name], "VM")); err != nil {
			return nil, fmt.Errorf("rules[%d].vms[%d]: %w", rule, k, err)
		}
	}
	return vms, nil
}

// narrow gives a rule a label of its own, which only the hosts that pass a filter have.
func (c *ruleCompiler) narrow(rule *Rule, hosts map[string][]string) error {
	matches, err := c.builder.matches(c.Instance, conditions(hosts))
	if err != nil {
		return at("hosts", err)
	}
	if err := checkLimit((len(c.Labels)+1)*len(c.Hosts), MaxCells, "hosts × labels in use"); err != nil {
		return err
	}
	label := c.Labels[rule.Label]
	label.Domain = slices.Clone(label.Domain)
	for h := range int32(len(c.Hosts)) {
		if slices.ContainsFunc(matches, func(m Match) bool { return !c.Meets(h, m) }) {
			label.Domain[h] = None
		}
	}
	rule.Label, c.Labels = int32(len(c.Labels)), append(c.Labels, label)
	return nil
}
