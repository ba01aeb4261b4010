package placement

// lookahead keeps the first VM of a together rule out of domains that cannot take the others.
type lookahead struct {
	verdicts map[uint64]bool     // per rule and domain
	needs    map[int32][]float64 // per rule: the demand of all its VMs
}

func newLookahead() *lookahead {
	return &lookahead{verdicts: map[uint64]bool{}, needs: map[int32][]float64{}}
}

func (l *lookahead) admits(s *State, rule, domain int32) bool {
	key := domainKey(rule, domain)
	verdict, known := l.verdicts[key]
	if !known {
		verdict = l.hasRoom(s, rule, domain) && allowsAll(s.Problem, rule, domain)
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
	for r, need := range l.needs[rule] {
		for _, h := range p.HostsIn(p.Rules[rule].Label, domain) {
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
