package placement

import (
	"sort"

	"github.com/vmpack/vmpack/instance"
)

// A rule on watts tallies hosts: as placed, what an active host would draw under its placed VMs, and as stranded the rest.

// wattShare is share for watts.
func (s *State) wattShare(m instance.Measure, v, h int32, stranded, absent bool) tally {
	placed, all := s.cpuLoads(h)
	cpu := int64(0)
	if p := s.Problem; p.CPU != None {
		cpu = p.Demand(v)[p.CPU]
	}
	if !absent {
		all -= cpu
	}
	if !absent && !s.stranded[v] {
		placed -= cpu
	}
	without := s.drawTally(m, h, placed, all, s.hasOthers(v, h))
	if !stranded {
		placed += cpu
	}
	return s.drawTally(m, h, placed, all+cpu, true).plus(without, -1)
}

// cpuLoads returns what the placed VMs take of the CPU of host h, and what all do.
func (s *State) cpuLoads(h int32) (placed, all int64) {
	switch cpu := s.Problem.CPU; {
	case cpu == None:
		return 0, 0
	case s.running == 0:
		return s.Load(h)[cpu], s.Load(h)[cpu]
	default:
		return s.row(s.placedLoad, h)[cpu], s.Load(h)[cpu]
	}
}

// cutCPU is cutRoom for a rule that has so many watts left.
func (s *State) cutCPU(m instance.Measure, h int32, left int64, room []int64) (open bool) {
	placed, all := s.cpuLoads(h)
	left += s.drawTally(m, h, placed, all, s.IsActive(h)).placed
	tooMuch := func(more int) bool { return s.Problem.draw(m, h, placed+int64(more)) > left }
	if cpu := s.Problem.CPU; cpu != None && room[cpu] > 0 && tooMuch(int(room[cpu])) {
		room[cpu] = int64(max(0, sort.Search(int(room[cpu]), tooMuch)-1))
	}
	return !tooMuch(0)
}

// hasOthers reports whether host h is active without VM v.
func (s *State) hasOthers(v, h int32) bool {
	vms := s.members[h]
	return s.Problem.Hosts[h].AlwaysOn || len(vms) > 1 || (len(vms) == 1 && vms[0] != v)
}

func (s *State) drawTally(m instance.Measure, h int32, placed, all int64, active bool) tally {
	if !active {
		return tally{}
	}
	watts := s.Problem.draw(m, h, placed)
	return tally{placed: watts, stranded: s.Problem.draw(m, h, all) - watts}
}

// draw returns the watts of the active host h under a CPU load, in a measure's units.
func (p *Problem) draw(m instance.Measure, h int32, cpu int64) int64 {
	model := &p.models[p.Hosts[h].Type]
	return m.Units(model.curve.Watts(float64(cpu) * model.perCPU))
}

// tallyAlwaysOn enters the hosts that draw watts in an empty state.
func (s *State) tallyAlwaysOn() {
	p := s.Problem
	for _, rule := range p.wattRules {
		for h := range int32(len(p.Hosts)) {
			if domain := p.DomainOf(rule, h); p.Hosts[h].AlwaysOn && domain != None {
				key := domainKey(rule, domain)
				s.tallies[key] = s.tallies[key].plus(s.drawTally(p.Rules[rule].Measure, h, 0, 0, true), 1)
			}
		}
	}
}

// MayWake reports whether the rules on watts let the sleeping host h be on and empty, beside some others that are.
func (s *State) MayWake(h int32, others []int32) bool {
	p := s.Problem
	for _, rule := range p.wattRules {
		r, domain := &p.Rules[rule], p.DomainOf(rule, h)
		if domain == None {
			continue
		}
		watts := s.Used(rule, h) + p.draw(r.Measure, h, 0)
		for _, other := range others {
			if other != h && p.DomainOf(rule, other) == domain {
				watts += p.draw(r.Measure, other, 0)
			}
		}
		if watts > r.MaxIn(domain) {
			return false
		}
	}
	return true
}
