package placement

import "github.com/vmpack/vmpack/instance"

// Within reports whether no amount exceeds its room.
func Within(amounts, room []int64) bool {
	room = room[:len(amounts)]
	for r, amount := range amounts {
		if amount > room[r] {
			return false
		}
	}
	return true
}

// Allows reports whether VM v could run on host h if it were the only VM.
func (p *Problem) Allows(v, h int32) bool {
	vm, host := &p.VMs[v], &p.Hosts[h]
	if host.State == instance.Drain || (vm.Current != h && (vm.Pinned || host.State == instance.Cordon)) {
		return false
	}
	if !Within(p.Demand(v), p.models[host.Type].largest) || !p.Passes(v, h) {
		return false
	}
	for _, rule := range p.rulesOf.at(v) {
		if p.DomainOf(rule, h) == None && !p.Rules[rule].Open {
			return false
		}
	}
	return true
}

// Passes reports whether host h meets what VM v requires and avoids.
func (p *Problem) Passes(v, h int32) bool {
	return p.VMs[v].Filter == None || p.passes(h, &p.Filters[p.VMs[v].Filter])
}

func (p *Problem) passes(h int32, filter *instance.Filter) bool {
	for _, match := range filter.Requires {
		if !p.Meets(h, match) {
			return false
		}
	}
	for _, match := range filter.Avoids {
		if p.Meets(h, match) {
			return false
		}
	}
	return true
}

// Fits reports whether VM v, taken from wherever it is, may be placed on host h.
func (s *State) Fits(v, h int32) bool {
	if s.host[v] == h && !s.stranded[v] {
		return true
	}
	return s.hasRoom(v, h) && s.Admits(v, h)
}

// Admits is Fits without the test for room. A search may overload hosts with it on its way,
// as long as it offers no state before every load is back within its limit.
func (s *State) Admits(v, h int32) bool { return s.Problem.Allows(v, h) && s.keepsRules(v, h) }

// hasRoom is the capacity test. Stranded VMs keep their room from arrivals, but not from VMs that stay.
func (s *State) hasRoom(v, h int32) bool {
	demand := s.Problem.Demand(v)
	if s.host[v] != h && Within(demand, s.Free(h)) {
		return true
	}
	if s.running == 0 || s.Problem.VMs[v].Current != h {
		return false
	}
	if s.arrivals[h] > 0 {
		// A host with arrivals is within its limits, so there is room for a VM that is already on it.
		return s.host[v] == h
	}
	limit := s.Problem.TypeOf(h).Limit
	for r, placed := range s.row(s.placedLoad, h) {
		if placed+demand[r] > limit[r] {
			return false
		}
	}
	return true
}

// Overloaded reports whether host h is over a limit. Stranded VMs count only where others have arrived.
func (s *State) Overloaded(h int32) bool {
	load := s.Load(h)
	if s.stuck > 0 && s.arrivals[h] == 0 {
		load = s.row(s.placedLoad, h)
	}
	return !Within(load, s.Problem.TypeOf(h).Limit)
}

// CanStrand reports whether the absent VM v may be left unplaced: whether arrivals have left it
// its room and its distance on its current host.
func (s *State) CanStrand(v int32) bool {
	p := s.Problem
	h := p.VMs[v].Current
	if h == None {
		return true
	}
	if s.arrivals[h] > 0 && !Within(p.Demand(v), s.Free(h)) {
		return false
	}
	return s.rulesLetStrand(v, h)
}

// Candidates returns a list of hosts outside which VM v fits nowhere at present.
// It reports false if no pin, rule or label narrows the choice.
func (s *State) Candidates(v int32) (hosts []int32, narrowed bool) {
	p, vm := s.Problem, &s.Problem.VMs[v]
	consider := func(list []int32) {
		if !narrowed || len(list) < len(hosts) {
			hosts, narrowed = list, true
		}
	}
	if vm.Pinned {
		return p.HostsIn(instance.HostLabel, vm.Current), true
	}
	for _, rule := range p.rulesOf.at(v) {
		if domain := s.tiedDomain(rule, v); domain != None {
			consider(p.HostsIn(p.Rules[rule].Label, domain))
		}
	}
	if vm.Filter != None {
		if list, ok := p.required(vm.Filter); ok {
			consider(list)
		}
	}
	return hosts, narrowed
}

// required returns the shortest list at hand outside which no host passes a filter, or false if there is none.
func (p *Problem) required(filter int32) (hosts []int32, narrowed bool) {
	for _, match := range p.Filters[filter].Requires {
		list := match.Domains
		if match.Label != instance.HostLabel && len(list) > 0 {
			if len(list) > 1 {
				continue
			}
			list = p.HostsIn(match.Label, list[0])
		}
		if !narrowed || len(list) < len(hosts) {
			hosts, narrowed = list, true
		}
	}
	return hosts, narrowed
}
