package placement

import (
	"maps"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
)

// lookahead keeps the first VM of a together rule out of domains that cannot take the others.
type lookahead struct {
	margin   float64             // times the group's demand, which a domain that holds VMs must have free
	verdicts map[uint64]bool     // per rule and domain
	needs    map[int32][]float64 // per rule: the demand of all its VMs
}

func newLookahead(margin float64) *lookahead {
	return &lookahead{margin: margin, verdicts: map[uint64]bool{}, needs: map[int32][]float64{}}
}

func (l *lookahead) admits(s *State, rule, domain int32) bool {
	key := domainKey(rule, domain)
	verdict, known := l.verdicts[key]
	if !known {
		verdict = l.hasRoom(s, rule, domain) && l.withinCaps(s, rule, domain) && allowsAll(s.Problem, rule, domain)
		l.verdicts[key] = verdict
	}
	return verdict
}

// hasRoom compares sums, and counts the room of stranded VMs as free, since they may be of the group.
func (l *lookahead) hasRoom(s *State, rule, domain int32) bool {
	p := s.Problem
	if l.needs[rule] == nil {
		l.needs[rule] = make([]float64, p.resources)
		for _, v := range p.Rules[rule].VMs {
			for r, amount := range p.Demand(v) {
				l.needs[rule][r] += float64(amount)
			}
		}
	}
	hosts, margin := p.HostsIn(p.Rules[rule].Label, domain), 1.0
	if l.margin > 1 && slices.ContainsFunc(hosts, func(h int32) bool { return len(s.members[h]) > 0 }) {
		margin = l.margin
	}
	for r, need := range l.needs[rule] {
		need *= margin
		for _, h := range hosts {
			if need <= 0 {
				break
			}
			need -= float64(max(0, s.Free(h)[r]))
			if s.HasStranded(h) {
				need -= float64(s.Load(h)[r] - s.row(s.placedLoad, h)[r])
			}
		}
		if need > 0 {
			return false
		}
	}
	return true
}

// withinCaps is hasRoom for the rules that cap a resource or watts, and have the whole group.
func (l *lookahead) withinCaps(s *State, rule, domain int32) bool {
	p, group := s.Problem, &s.Problem.Rules[rule]
	for _, other := range p.RulesOf(group.VMs[0]) {
		r := &p.Rules[other]
		lacks := func(v int32) bool { return !slices.Contains(p.RulesOf(v), other) }
		if r.Ties || r.Slack > 0 || r.Measure.Of == instance.Count || slices.ContainsFunc(group.VMs, lacks) {
			continue
		}
		// Both are upper bounds: what each host has left by itself, and what all of their domains have.
		need, left := slices.Clone(l.needs[rule]), map[int32]float64{}
		for _, h := range p.HostsIn(group.Label, domain) {
			room := slices.Clone(s.Free(h))
			if s.HasStranded(h) || p.DomainOf(other, h) == None {
				return true
			}
			if s.cutRoom(other, h, room) {
				for k, amount := range room {
					need[k] -= float64(amount)
				}
			}
			d := p.DomainOf(other, h)
			left[d] = math.Ldexp(float64(r.MaxIn(d)-s.tallies[domainKey(other, d)].placed), int(r.Measure.Shift))
		}
		total := 0.0
		for _, d := range slices.Sorted(maps.Keys(left)) {
			total += left[d]
		}
		if slices.Max(append(need, 0)) > 0 ||
			(r.Measure.Of == instance.Demand && total < l.needs[rule][r.Measure.Resource]) {
			return false
		}
	}
	return true
}

func allowsAll(p *Problem, rule, domain int32) bool {
	if !p.Rules[rule].Local {
		return true
	}
	for _, v := range p.Rules[rule].VMs {
		if !p.Allows(v, domain) {
			return false
		}
	}
	return true
}

// learn bans the domains that tied a VM that found no host or, failing that, those that the
// group's first VM chose. It reports whether it has banned any.
func (l *lookahead) learn(s *State, vms ...int32) (banned bool) {
	for _, v := range vms {
		for _, rule := range s.Problem.RulesOf(v) {
			if t := s.rules[rule]; t.placed > 0 && l.verdicts[domainKey(rule, t.domain)] {
				l.verdicts[domainKey(rule, t.domain)], banned = false, true
			}
		}
		if banned {
			break
		}
	}
	return banned
}
