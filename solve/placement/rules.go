package placement

import (
	"slices"

	"github.com/vmpack/vmpack/instance"
)

// tally counts the VMs of one apart rule in one domain. Arrivals are among the placed.
type tally struct{ placed, stranded, arrivals int32 }

// tie is the domain of a together rule; it holds while any of the rule's VMs is placed.
type tie struct{ domain, placed int32 }

func domainKey(rule, domain int32) uint64 { return uint64(rule)<<32 | uint64(uint32(domain)) }

func (p *Problem) indexRules() {
	p.rulesOf = groupBy(len(p.VMs), func(yield func(int32, int32) bool) {
		for i, rule := range p.Rules {
			for _, v := range rule.VMs {
				if !yield(v, int32(i)) {
					return
				}
			}
		}
	})
	p.largestApart = None
	for i, rule := range p.Rules {
		if rule.Kind == instance.Apart && rule.Label == instance.HostLabel && (p.largestApart == None || len(rule.VMs) > len(p.Rules[p.largestApart].VMs)) {
			p.largestApart = int32(i)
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

// InGroup reports whether a together rule names VM v.
func (p *Problem) InGroup(v int32) bool {
	return slices.ContainsFunc(p.RulesOf(v), func(rule int32) bool { return p.Rules[rule].Kind == instance.Together })
}

// DomainOf returns the domain of host h under a rule's label, or None.
func (p *Problem) DomainOf(rule, h int32) int32 { return p.Labels[p.Rules[rule].Label].Domain[h] }

// HostsIn returns the hosts of one domain of a label, in ascending order.
func (p *Problem) HostsIn(label, domain int32) []int32 { return p.domains[label].at(domain) }

// ApartOn returns how many VMs of an apart rule are in the domain of host h, stranded ones included.
func (s *State) ApartOn(rule, h int32) int32 {
	t := s.apart[domainKey(rule, s.Problem.DomainOf(rule, h))]
	return t.placed + t.stranded
}

func (s *State) accountRule(rule, v, h, sign int32) {
	p := s.Problem
	domain := p.DomainOf(rule, h)
	if p.Rules[rule].Kind == instance.Together {
		if !s.stranded[v] {
			s.together[rule] = tie{domain, s.together[rule].placed + sign}
		}
		return
	}
	key := domainKey(rule, domain)
	if t := s.counted(s.apart[key], v, sign); t == (tally{}) {
		delete(s.apart, key)
	} else {
		s.apart[key] = t
	}
}

// counted returns t with VM v, as it stands now, added (sign 1) or taken out (sign −1).
func (s *State) counted(t tally, v, sign int32) tally {
	if s.stranded[v] {
		t.stranded += sign
		return t
	}
	t.placed += sign
	if s.host[v] != s.Problem.VMs[v].Current {
		t.arrivals += sign
	}
	return t
}

// tiedDomain returns the domain to which the other placed VMs of a together rule tie VM v, or None.
func (s *State) tiedDomain(rule, v int32) int32 {
	t := s.together[rule]
	if t.placed == 0 || (t.placed == 1 && s.Host(v) != None) {
		return None
	}
	return t.domain
}

func (s *State) keepsRules(v, h int32) bool {
	p := s.Problem
	for _, rule := range p.rulesOf.at(v) {
		domain := p.DomainOf(rule, h)
		if p.Rules[rule].Kind == instance.Apart {
			if !s.keepsApart(rule, domain, v, h) {
				return false
			}
		} else if tied := s.tiedDomain(rule, v); tied != domain {
			if tied != None || (s.lookahead != nil && !s.lookahead.admits(s, rule, domain)) {
				return false
			}
		}
	}
	return true
}

// keepsApart mirrors hasRoom: stranded VMs keep arrivals at a distance, but not VMs that stay.
func (s *State) keepsApart(rule, domain, v, h int32) bool {
	p := s.Problem
	t := s.apart[domainKey(rule, domain)]
	if at := s.host[v]; at != None && p.DomainOf(rule, at) == domain {
		t = s.counted(t, v, -1)
	}
	if t.arrivals > 0 || p.VMs[v].Current != h {
		t.placed += t.stranded
	}
	return t.placed < p.Rules[rule].Max
}

// LargestApart returns the rule that keeps the most VMs apart by host, or None. Hosts that have their fill of its VMs
// can be most of a fleet, and an algorithm does well to know them without trying each.
func (p *Problem) LargestApart() int32 { return p.largestApart }

// Saturated reports whether host h takes no further VM of an apart rule, which may be None.
func (s *State) Saturated(rule, h int32) bool {
	return rule != None && s.ApartOn(rule, h) >= s.Problem.Rules[rule].Max
}
