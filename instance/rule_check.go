package instance

import "fmt"

// ruleCheck is a placement that a kind of rule examines.
type ruleCheck struct {
	*Instance
	assignment []int32
	standby    []bool // per host, or nil
	tallies    []domainTally
	index      int // of the rule
	fault      func(format string, args ...any)
}

// domainTally is what some VMs take in one domain. Arrivals are placed VMs that come from another host or from none.
type domainTally struct {
	placed, stranded float64
	arrivals         bool
}

// exceeds holds placed VMs to a limit, and arrivals to it beside stranded VMs too.
func (t domainTally) exceeds(limit float64) bool {
	return t.placed > limit || (t.arrivals && t.placed+t.stranded > limit)
}

// CheckRules reports each way in which a placement breaks a rule. Standby, which may be nil, marks empty hosts that are on.
func (in *Instance) CheckRules(assignment []int32, standby []bool, fault func(format string, args ...any)) {
	c := &ruleCheck{Instance: in, assignment: assignment, standby: standby, fault: fault}
	for i := range in.Rules {
		rule, spec := &in.Rules[i], in.Rules[i].Fields
		if spec == nil {
			spec = &noFields
		}
		c.index = i
		for _, v := range rule.VMs {
			if h := assignment[v]; !rule.Open && h != None && in.DomainOn(rule, h) == None {
				c.brokenf("VM %q is on host %q, which has no label %q",
					in.VMs[v].ID, in.Hosts[h].ID, in.Labels[rule.Label].Key)
			}
		}
		ruleKinds[rule.Kind].check(c, spec, rule)
	}
}

var noFields RuleSpec

// DomainOn returns the value of a rule's label on host h; None without a host or without the label.
func (in *Instance) DomainOn(rule *Rule, h int32) int32 {
	if h == None {
		return None
	}
	return in.Labels[rule.Label].Domain[h]
}

func (c *ruleCheck) brokenf(format string, args ...any) {
	c.fault("rules[%d] (%v) is broken: "+format, append([]any{c.index, c.Rules[c.index].Kind}, args...)...)
}

// place names a domain, as in: rack "a".
func (c *ruleCheck) place(rule *Rule, domain int32) string {
	return fmt.Sprintf("%s %q", c.Labels[rule.Label].Key, c.Labels[rule.Label].Values[domain])
}

// runsOn returns the host on which VM v is placed or stranded, or None.
func (c *ruleCheck) runsOn(v int32) int32 {
	if h := c.assignment[v]; h != None {
		return h
	}
	return c.VMs[v].Current
}

// eachDomain sums what the rule's VMs take, and visits each domain that has any, with one of them.
func (c *ruleCheck) eachDomain(rule *Rule, takes func(v int32) float64, visit func(domain, v int32, t domainTally)) {
	if domains := len(c.Labels[rule.Label].Values); len(c.tallies) < domains {
		c.tallies = make([]domainTally, domains)
	}
	for _, v := range rule.VMs {
		domain := c.DomainOn(rule, c.runsOn(v))
		switch h := c.assignment[v]; {
		case domain == None:
		case h == None:
			c.tallies[domain].stranded += takes(v)
		default:
			c.tallies[domain].placed += takes(v)
			c.tallies[domain].arrivals = c.tallies[domain].arrivals || h != c.VMs[v].Current
		}
	}
	for _, v := range rule.VMs {
		if domain := c.DomainOn(rule, c.runsOn(v)); domain != None && c.tallies[domain] != (domainTally{}) {
			visit(domain, v, c.tallies[domain])
			c.tallies[domain] = domainTally{}
		}
	}
}

func one(int32) float64 { return 1 }
