package instance

import (
	"errors"
	"math"
)

// apartRule lets no domain have more than "max" of the VMs.
var apartRule = ruleKind{
	name: "apart", required: []string{"vms"}, optional: []string{"max"},
	compile: func(_ *ruleCompiler, spec *RuleSpec, rule *Rule) error {
		most := mostApart(spec)
		if spec.MaxOf != nil || most < 1 || most != math.Trunc(most) {
			return errors.New("max: must be a whole number above 0")
		}
		rule.Max, rule.InWaves = int64(min(most, MaxVMs)), true
		rule.Local = rule.Label == HostLabel
		rule.InRestarts = rule.Local
		return nil
	},
	check: func(c *ruleCheck, spec *RuleSpec, rule *Rule) {
		c.eachDomain(rule, one, func(domain, v int32, t domainTally) {
			if t.exceeds(mostApart(spec)) {
				c.brokenf("%.0f of its VMs, such as %q, run on %s, where %.0f may",
					t.placed+t.stranded, c.VMs[v].ID, c.place(rule, domain), mostApart(spec))
			}
		})
	},
	example: func(e RuleExample) RuleSpec { return RuleSpec{VMs: e.VMs, Max: new(float64(1 + e.Rand.IntN(3)/2))} },
}

func mostApart(spec *RuleSpec) float64 {
	if spec.Max == nil {
		return 1
	}
	return *spec.Max
}
