package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// A component is the VMs of a host that talk to each other, directly or through others of
// them, or that a rule keeps together.
// Any trade that splits one costs more than a cold annealer accepts, so they are also traded whole.

// tied reports whether VM v may have a component of more than itself.
func (a *annealer) tied(v int32) bool {
	return len(a.problem.Peers(v)) > 0 || a.problem.InGroup(v)
}

// tradeComponents gives the component of VM v, at times with a second, to another host,
// for as many of its components as make room.
func (a *annealer) tradeComponents(v, from int32) bool {
	a.give = a.appendComponent(a.give[:0], v)
	if len(a.give) >= mostInComponent {
		return a.trade(v, from)
	}
	s, to := a.state, a.target(v)
	if a.below(2) == 0 {
		to = a.oneOf(a.scope.awake)
	}
	if to == from || len(s.VMsOn(to)) == 0 {
		return false
	}
	if a.below(3) == 0 {
		a.give = a.appendComponent(a.give, a.oneOf(s.VMsOn(from)))
	}
	a.take = a.take[:0]
	delta := a.tradeDelta(from, to)
	for n := 0; n < mostReturned && math.IsInf(delta, 1); n++ {
		a.take = a.appendComponent(a.take, a.oneOf(s.VMsOn(to)))
		delta = a.tradeDelta(from, to)
	}
	a.work += 30 + 25*(len(a.give)+len(a.take))
	return a.accepts(delta) && a.commit(from, to)
}

// appendComponent adds the component of VM v, or mostInComponent VMs of it, unless v is stranded or listed already.
func (a *annealer) appendComponent(vms []int32, v int32) []int32 {
	p, h, first := a.problem, a.state.Host(v), len(vms)
	enlist := func(u int32) {
		a.work += 8
		if h != placement.None && a.state.Host(u) == h && len(vms) < first+mostInComponent && !slices.Contains(vms, u) {
			vms = append(vms, u)
		}
	}
	enlist(v)
	for i := first; i < len(vms) && len(vms) < first+mostInComponent; i++ {
		peers := p.Peers(vms[i])
		for _, peer := range peers[:min(len(peers), mostCarried)] {
			enlist(peer.VM)
		}
		for _, rule := range p.RulesOf(vms[i]) {
			if r := &p.Rules[rule]; r.Ties && r.Local {
				for _, mate := range r.VMs[:min(len(r.VMs), mostInComponent)] {
					enlist(mate)
				}
			}
		}
	}
	return vms
}
