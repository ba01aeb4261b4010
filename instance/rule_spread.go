package instance

import (
	"fmt"
	"math"
)

// spreadRule makes the VMs use at least "min" domains. An unplaced VM counts as one.
var spreadRule = ruleKind{
	name: "spread", required: []string{"vms", "min"},
	compile: func(_ *ruleCompiler, spec *RuleSpec, rule *Rule) error {
		least := *spec.Min
		if least < 1 || least != math.Trunc(least) || least > float64(len(rule.VMs)) {
			return fmt.Errorf("min: must be a whole number from 1 to the rule's %d VMs, but is %g", len(rule.VMs), least)
		}
		// Each VM after the first in a domain is one domain less.
		rule.Max, rule.PlacedOnly, rule.Slack = 1, true, int64(len(rule.VMs))-int64(least)
		return nil
	},
	check: func(c *ruleCheck, spec *RuleSpec, rule *Rule) {
		domains, unplaced := map[int32]bool{}, 0
		for _, v := range rule.VMs {
			if h := c.assignment[v]; h == None {
				unplaced++
			} else {
				domains[c.DomainOn(rule, h)] = true
			}
		}
		if float64(len(domains)+unplaced) < *spec.Min {
			c.brokenf("its VMs are on %d of the values of the label %q, where %.0f are needed",
				len(domains), c.Labels[rule.Label].Key, *spec.Min-float64(unplaced))
		}
	},
	example: func(e RuleExample) RuleSpec {
		return RuleSpec{VMs: e.VMs, Min: new(float64(min(len(e.VMs), 2+e.Rand.IntN(2))))}
	},
}
