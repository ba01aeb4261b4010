package instance

import "math/rand/v2"

// RuleKind names a kind of rule. Only the kind's own file may depend on it; all else reads the Rule that it compiles to.
type RuleKind uint8

// The kinds of rule, in the order of ruleKinds.
const (
	Apart RuleKind = iota
	Together
	Spread
	Limit
)

// ruleKinds is the registry. To add a kind, see docs/extending.md.
var ruleKinds = []*ruleKind{
	&apartRule,
	&togetherRule,
	&spreadRule,
	&limitRule,
}

// ruleKind is all that is particular to one kind of rule.
type ruleKind struct {
	name string
	// required and optional list its fields in JSON, besides "kind" and "by". Without "vms" it has all VMs.
	required, optional []string
	// compile validates the fields, and fills in the rule, which has its Label and its VMs.
	compile func(c *ruleCompiler, spec *RuleSpec, rule *Rule) error
	// check says from scratch how a placement breaks the rule. It must not rely on what compile has worked out.
	check func(c *ruleCheck, spec *RuleSpec, rule *Rule)
	// example draws the fields of a rule on the example's VMs and label. Tests hold it against brute force.
	example func(e RuleExample) RuleSpec
}

var kindNames = func() (names []string) {
	for _, kind := range ruleKinds {
		names = append(names, kind.name)
	}
	return names
}()

func (k RuleKind) String() string { return enumName(kindNames, k) }

// RuleExample is what a random rule may refer to.
type RuleExample struct {
	Rand     *rand.Rand
	VMs      []string
	By       string
	Resource string  // that every host has
	Amount   float64 // of it, about what a host holds
	Watts    float64 // about what a full host draws, beside those that are always on; 0 if hosts have no curves
}

// Draw returns a random rule of any kind. Those that most instances have come up most often.
func (e RuleExample) Draw() RuleSpec {
	kind := e.Rand.IntN(len(ruleKinds) + 2)
	if kind >= len(ruleKinds) {
		kind -= len(ruleKinds)
	}
	spec := ruleKinds[kind].example(e)
	spec.Kind, spec.By = RuleKind(kind), e.By
	return spec
}
