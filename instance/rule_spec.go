package instance

import (
	"fmt"
	"slices"

	"github.com/vmpack/vmpack/internal/jsonstream"
)

// RuleSpec describes a rule. Its kind says which of the fields it has, and what they mean.
type RuleSpec struct {
	Kind RuleKind
	VMs  []string // the id of a counted entry stands for all of its VMs
	By   string   // a label; empty stands for "host"

	Max      *float64
	MaxOf    map[string]float64 // in JSON also "max": one for each domain
	Min      *float64
	Share    *float64
	Resource string
	Term     string
	Hosts    map[string][]string // a filter, like the "requires" of a VM
}

var ruleShape = &jsonstream.Shape{
	Required: 1, Fields: []string{"kind", "vms", "by", "max", "min", "share", "resource", "term", "hosts"},
}

func (d *document) rule() (rule RuleSpec) {
	for o := d.Object(ruleShape); o.Next(); {
		switch o.Field {
		case "kind":
			rule.Kind = readEnum[RuleKind](d, kindNames, "kind")
		case "vms":
			rule.VMs = append([]string{}, d.ids()...)
		case "by":
			rule.By = d.String()
		case "max":
			if d.AtObject() {
				rule.MaxOf = jsonstream.Map(d.Decoder, d.Float)
			} else {
				rule.Max = new(d.Float())
			}
		case "min":
			rule.Min = new(d.Float())
		case "share":
			rule.Share = new(d.Float())
		case "resource":
			rule.Resource = d.ID()
		case "term":
			rule.Term = d.ID()
		case "hosts":
			rule.Hosts = jsonstream.Map(d.Decoder, d.ids)
		}
	}
	return rule
}

func (e specEncoder) rule(rule RuleSpec) {
	number := func(key string, value *float64) {
		if value != nil {
			e.Key(key).Float(*value)
		}
	}
	e.Object(jsonstream.Inline, func() {
		e.Key("kind").String(rule.Kind.String())
		e.optional("by", rule.By)
		if rule.Hosts != nil {
			jsonstream.WriteMap(e.Key("hosts"), rule.Hosts)
		}
		e.optional("resource", rule.Resource)
		e.optional("term", rule.Term)
		if rule.MaxOf != nil {
			jsonstream.WriteMap(e.Key("max"), rule.MaxOf)
		}
		number("max", rule.Max)
		number("min", rule.Min)
		number("share", rule.Share)
		if rule.VMs != nil || rule.Kind.needs("vms") {
			e.names("vms", rule.VMs)
		}
	})
}

func (k RuleKind) needs(field string) bool {
	return int(k) < len(ruleKinds) && slices.Contains(ruleKinds[k].required, field)
}

// checkFields holds a rule to the fields of its kind. It reports whether the rule has any besides its label and its VMs.
func (spec *RuleSpec) checkFields() (hasOwn bool, err error) {
	if int(spec.Kind) >= len(ruleKinds) {
		return false, fmt.Errorf("kind: unknown kind %d", spec.Kind)
	}
	for _, field := range [...]struct {
		name  string
		given bool
	}{
		{"vms", spec.VMs != nil}, {"max", spec.Max != nil || spec.MaxOf != nil}, {"min", spec.Min != nil},
		{"share", spec.Share != nil}, {"resource", spec.Resource != ""},
		{"term", spec.Term != ""}, {"hosts", spec.Hosts != nil},
	} {
		switch needed := spec.Kind.needs(field.name); {
		case needed && !field.given:
			return false, fmt.Errorf("missing field %q", field.name)
		case field.given && !needed && !slices.Contains(ruleKinds[spec.Kind].optional, field.name):
			return false, fmt.Errorf("%s: a rule of the kind %q has none", field.name, spec.Kind)
		}
		hasOwn = hasOwn || (field.given && field.name != "vms")
	}
	return hasOwn, nil
}
