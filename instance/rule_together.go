package instance

// togetherRule keeps all of the VMs in one domain.
var togetherRule = ruleKind{
	name: "together", required: []string{"vms"},
	compile: func(_ *ruleCompiler, _ *RuleSpec, rule *Rule) error {
		rule.Ties, rule.Local = true, rule.Label == HostLabel
		return nil
	},
	check: func(c *ruleCheck, _ *RuleSpec, rule *Rule) {
		first, home := int32(None), int32(None)
		for _, v := range rule.VMs {
			switch domain := c.DomainOn(rule, c.assignment[v]); {
			case home == None:
				first, home = v, domain
			case domain != None && domain != home:
				c.brokenf("VM %q is on %s, but VM %q on %q",
					c.VMs[first].ID, c.place(rule, home), c.VMs[v].ID, c.Labels[rule.Label].Values[domain])
				return
			}
		}
	},
	example: func(e RuleExample) RuleSpec { return RuleSpec{VMs: e.VMs} },
}
