package check

import "github.com/vmpack/vmpack/instance"

func (a *Audit) checkRules() {
	if len(a.Rules) == 0 {
		return
	}
	domains := len(a.Hosts)
	for _, label := range a.Labels {
		domains = max(domains, len(label.Values))
	}
	scratch := make([]guests, domains)
	for i, rule := range a.Rules {
		a.checkLabeled(i, rule)
		if rule.Kind == instance.Apart {
			a.checkApart(i, rule, scratch)
		} else {
			a.checkTogether(i, rule)
		}
	}
}

// Domain returns the value of a rule's label on host h; None without a host or without the label.
func Domain(in *instance.Instance, rule instance.Rule, h int32) int32 {
	if h == instance.None {
		return instance.None
	}
	return in.Labels[rule.Label].Domain[h]
}

func (a *Audit) domainName(rule instance.Rule, domain int32) string {
	if rule.Label == instance.HostLabel {
		return a.Hosts[domain].ID
	}
	return a.Labels[rule.Label].Values[domain]
}

func (a *Audit) checkLabeled(i int, rule instance.Rule) {
	for _, v := range rule.VMs {
		if h := a.Assignment[v]; h != instance.None && Domain(a.Instance, rule, h) == instance.None {
			a.Faults.Addf("rules[%d] (%v) is broken: VM %q is on host %q, which has no label %q",
				i, rule.Kind, a.VMs[v].ID, a.Hosts[h].ID, a.Labels[rule.Label].Key)
		}
	}
}

// checkApart holds placed VMs to the rule, and arrivals to it beside stranded VMs too.
// It takes byDomain zeroed and leaves it so.
func (a *Audit) checkApart(i int, rule instance.Rule, byDomain []guests) {
	for _, v := range rule.VMs {
		if domain := Domain(a.Instance, rule, a.RunsOn(v)); domain != instance.None {
			a.admit(&byDomain[domain], v)
		}
	}
	for _, v := range rule.VMs {
		domain := Domain(a.Instance, rule, a.RunsOn(v))
		if domain == instance.None {
			continue
		}
		if g := byDomain[domain]; g.placed > rule.Max || (g.arrivals > 0 && g.all() > rule.Max) {
			a.Faults.Addf("rules[%d] (apart) is broken: %d of its VMs, such as %q, run on %s %q, where %d may",
				i, g.all(), a.VMs[v].ID, a.Labels[rule.Label].Key, a.domainName(rule, domain), rule.Max)
		}
		byDomain[domain] = guests{}
	}
}

func (a *Audit) checkTogether(i int, rule instance.Rule) {
	first, home := int32(instance.None), int32(instance.None)
	for _, v := range rule.VMs {
		switch domain := Domain(a.Instance, rule, a.Assignment[v]); {
		case home == instance.None:
			first, home = v, domain
		case domain != instance.None && domain != home:
			a.Faults.Addf("rules[%d] (together) is broken: VM %q is on %s %q, but VM %q on %q", i,
				a.VMs[first].ID, a.Labels[rule.Label].Key, a.domainName(rule, home), a.VMs[v].ID, a.domainName(rule, domain))
			return
		}
	}
}
