package placement

import (
	"github.com/vmpack/vmpack/instance"
)

// tally is what the VMs of one rule take in one domain. Arrivals are among the placed VMs.
type tally struct {
	placed, stranded int64
	vms, arrivals    int32 // that are placed
}

// ruleState is what a rule needs to know across its domains.
type ruleState struct {
	domain, placed int32 // of a rule that ties; the domain holds while any of its VMs is placed
	excess         int64 // of a rule with slack
}

func domainKey(rule, domain int32) uint64 { return uint64(rule)<<32 | uint64(uint32(domain)) }

func (p *Problem) indexRules() {
	p.rulesOf = groupBy(len(p.VMs), func(yield func(int32, int32) bool) {
		for i := range p.Rules {
			for _, v := range p.Rules[i].VMs {
				if !yield(v, int32(i)) {
					return
				}
			}
		}
	})
	p.largestApart = None
	for i := range int32(len(p.Rules)) {
		rule := &p.Rules[i]
		if rule.Separates() && rule.Local && (p.largestApart == None || len(rule.VMs) > len(p.Rules[p.largestApart].VMs)) {
			p.largestApart = i
		}
		if rule.Measure.Of == instance.Watts {
			p.wattRules = append(p.wattRules, i)
		}
	}
	p.domains = make([]lists[int32], len(p.Labels))
	for i, label := range p.Labels {
		p.domains[i] = groupBy(len(p.Hosts)+len(label.Values), func(yield func(int32, int32) bool) {
			for h, domain := range label.Domain {
				if domain != None && !yield(domain, int32(h)) {
					return
				}
			}
		})
	}
}

// RulesOf returns the indices of the rules that name VM v.
func (p *Problem) RulesOf(v int32) []int32 { return p.rulesOf.at(v) }

// DomainOf returns the domain of host h under a rule's label, or None.
func (p *Problem) DomainOf(rule, h int32) int32 { return p.Labels[p.Rules[rule].Label].Domain[h] }

// HostsIn returns the hosts of one domain of a label, in ascending order.
func (p *Problem) HostsIn(label, domain int32) []int32 { return p.domains[label].at(domain) }

// Used returns what the VMs of a rule that caps take in the domain of host h, stranded ones included.
func (s *State) Used(rule, h int32) int64 {
	t := s.tallies[domainKey(rule, s.Problem.DomainOf(rule, h))]
	return t.placed + t.stranded
}

// accountRule needs the loads as they are after the change.
func (s *State) accountRule(rule, v, h, sign int32) {
	r, state := &s.Problem.Rules[rule], &s.rules[rule]
	domain := s.Problem.DomainOf(rule, h)
	switch {
	case s.stranded[v] && (r.Ties || r.PlacedOnly):
	case r.Ties:
		state.domain, state.placed = domain, state.placed+sign
	case domain != None:
		key := domainKey(rule, domain)
		before := s.tallies[key]
		after := before.plus(s.share(r, v, h, s.stranded[v], sign < 0), sign)
		state.excess += max(0, after.placed-r.Max) - max(0, before.placed-r.Max)
		if after == (tally{}) {
			delete(s.tallies, key)
		} else {
			s.tallies[key] = after
		}
	}
}

func (t tally) plus(o tally, sign int32) tally {
	return tally{t.placed + int64(sign)*o.placed, t.stranded + int64(sign)*o.stranded,
		t.vms + sign*o.vms, t.arrivals + sign*o.arrivals}
}

// share returns what VM v, placed or stranded, adds to the tally of host h. The host's sums have it unless it is absent.
func (s *State) share(r *instance.Rule, v, h int32, stranded, absent bool) (t tally) {
	switch {
	case r.Measure.Of == instance.Watts:
		t = s.wattShare(r.Measure, v, h, stranded, absent)
	case stranded:
		t.stranded = s.Problem.Takes(r.Measure, v)
	default:
		t.placed = s.Problem.Takes(r.Measure, v)
	}
	if !stranded {
		t.vms = 1
		if h != s.Problem.VMs[v].Current {
			t.arrivals = 1
		}
	}
	return t
}

// tiedDomain returns the domain to which the other placed VMs of a rule tie VM v, or None.
func (s *State) tiedDomain(rule, v int32) int32 {
	t := s.rules[rule]
	if t.placed == 0 || (t.placed == 1 && s.Host(v) != None) {
		return None
	}
	return t.domain
}

func (s *State) keepsRules(v, h int32) bool {
	for _, rule := range s.Problem.RulesOf(v) {
		if !s.Keeps(rule, v, h) {
			return false
		}
	}
	return true
}

// Keeps reports whether one of its rules lets VM v, taken from wherever it is, be placed on host h.
func (s *State) Keeps(rule, v, h int32) bool {
	r, domain := &s.Problem.Rules[rule], s.Problem.DomainOf(rule, h)
	if r.Ties {
		tied := s.tiedDomain(rule, v)
		return tied == domain || (tied == None && (s.lookahead == nil || s.lookahead.admits(s, rule, domain)))
	}
	if domain == None {
		return r.Open
	}
	before := s.tallies[domainKey(rule, domain)]
	if r.PlacedOnly {
		return s.keepsSlack(rule, v, domain, before.placed)
	}
	after, at := before, s.host[v]
	if at != None && s.Problem.DomainOf(rule, at) == domain {
		after = after.plus(s.share(r, v, at, s.stranded[v], false), -1)
	}
	after = after.plus(s.share(r, v, h, false, at != h), 1)
	return after.within(r.MaxIn(domain))
}

// within mirrors hasRoom: stranded VMs keep arrivals out, but not VMs that stay.
func (t tally) within(limit int64) bool {
	return t.vms == 0 || (t.placed <= limit && (t.arrivals == 0 || t.placed+t.stranded <= limit))
}

func (s *State) keepsSlack(rule, v, domain int32, used int64) bool {
	p, r := s.Problem, &s.Problem.Rules[rule]
	amount, excess := p.Takes(r.Measure, v), s.rules[rule].excess
	if at := s.Host(v); at != None {
		if p.DomainOf(rule, at) == domain {
			return true
		}
		excess -= min(amount, max(0, s.Used(rule, at)-r.Max))
	}
	return excess+min(amount, max(0, used+amount-r.Max)) <= r.Slack
}

// rulesLetStrand reports whether the rules let the absent VM v be stranded on its current host.
func (s *State) rulesLetStrand(v, h int32) bool {
	for _, rule := range s.Problem.RulesOf(v) {
		r, domain := &s.Problem.Rules[rule], s.Problem.DomainOf(rule, h)
		if r.Ties || r.PlacedOnly || domain == None {
			continue
		}
		if !s.tallies[domainKey(rule, domain)].plus(s.share(r, v, h, true, true), 1).within(r.MaxIn(domain)) {
			return false
		}
	}
	return true
}

// LargestApart returns the rule that keeps the most VMs apart by host, or None. Hosts that have their fill of its VMs
// can be most of a fleet, and an algorithm does well to know them without trying each.
func (p *Problem) LargestApart() int32 { return p.largestApart }

// Saturated reports whether host h takes no further VM of a rule that separates, which may be None.
func (s *State) Saturated(rule, h int32) bool {
	return rule != None && s.Used(rule, h) >= s.Problem.Rules[rule].Max
}
