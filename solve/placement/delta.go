package placement

import (
	"math"

	"github.com/vmpack/vmpack/instance"
)

// Peer is the other end of a VM's traffic.
type Peer struct {
	VM   int32
	Rate float64
}

func (p *Problem) indexPeers() {
	if p.Weights[instance.Traffic] == 0 {
		return
	}
	p.peers = groupBy(len(p.VMs), func(yield func(int32, Peer) bool) {
		for _, flow := range p.Traffic {
			if !yield(flow.A, Peer{flow.B, flow.Rate}) || !yield(flow.B, Peer{flow.A, flow.Rate}) {
				return
			}
		}
	})
}

// Peers returns the VMs that v talks to; none if traffic has no weight.
func (p *Problem) Peers(v int32) []Peer { return p.peers.at(v) }

// AssignmentCost returns the weighted migrations and remote terms of VM v on host h.
func (p *Problem) AssignmentCost(v, h int32) float64 {
	vm, cost := &p.VMs[v], 0.0
	if vm.Current != None && vm.Current != h {
		cost = p.Weights[instance.Migrations]
	}
	if vm.Site != None && vm.Site != p.Hosts[h].Site {
		cost += p.Weights[instance.Remote]
	}
	return cost
}

// vmDelta returns the change in the terms that belong to VM v when it goes from one host to another.
func (s *State) vmDelta(v, from, to int32) float64 {
	p := s.Problem
	if !p.vmCosts {
		return 0
	}
	delta := 0.0
	if from != None {
		delta -= p.AssignmentCost(v, from)
	}
	if to != None {
		delta += p.AssignmentCost(v, to)
	}
	for _, peer := range p.Peers(v) {
		there, hops := s.host[peer.VM], 0
		if there == None {
			continue
		}
		if from != None {
			hops -= p.Hops(from, there)
		}
		if to != None {
			hops += p.Hops(to, there)
		}
		delta += p.Weights[instance.Traffic] * peer.Rate * float64(hops)
	}
	return delta
}

// fleetShift returns by how much the load of r that imbalance counts changes when v changes hosts.
func (s *State) fleetShift(v, from, to int32, r int) float64 {
	switch before, after := s.Problem.balanced(from, r), s.Problem.balanced(to, r); {
	case after && !before:
		return float64(s.Problem.Demand(v)[r])
	case before && !after:
		return -float64(s.Problem.Demand(v)[r])
	}
	return 0
}

// Delta returns the change in the total if VM v went to host h, or, with None, were removed.
// It does not ask whether v fits there.
func (s *State) Delta(v, h int32) float64 {
	from := s.host[v]
	if from == h {
		return 0
	}
	demand := s.Problem.Demand(v)
	delta := s.vmDelta(v, from, h)
	if from != None {
		delta += s.hostDelta(from, demand, -1, -1)
	}
	if h != None {
		delta += s.hostDelta(h, demand, 1, 1)
	}
	for r, load := range s.fleetLoad {
		delta += s.Problem.meanCost(r, load+s.fleetShift(v, from, h, r)) - s.Problem.meanCost(r, load)
	}
	return delta
}

// hostDelta returns the change in the cost of host h if it gained sign × amounts and that many VMs.
func (s *State) hostDelta(h int32, amounts []int64, sign int64, vms int) float64 {
	after := s.scratch[:len(amounts)]
	for r, load := range s.Load(h) {
		after[r] = load + sign*amounts[r]
	}
	return s.Problem.hostCost(h, after, len(s.members[h])+vms) - s.cost[h]
}

// TradeDelta returns the change in the total if host a gave some of its placed VMs to host b and
// took others from it, or +Inf if a load would pass its limit. Only Trade looks at the other rules.
func (s *State) TradeDelta(a, b int32, give, take []int32) float64 {
	return s.priceTrade(a, b, give, take, true)
}

// TradeCost is TradeDelta whatever the limits. It also returns a view of the load that host b would gain.
func (s *State) TradeCost(a, b int32, give, take []int32) (delta float64, net []int64) {
	return s.priceTrade(a, b, give, take, false), s.net
}

func (s *State) priceTrade(a, b int32, give, take []int32, limited bool) float64 {
	p, net := s.Problem, s.net
	freeA, freeB := s.free[int(a)*len(net):][:len(net)], s.free[int(b)*len(net):][:len(net)]
	for r := range net {
		amount := int64(0)
		for _, v := range give {
			amount += p.Demands[int(v)*len(net)+r]
		}
		for _, v := range take {
			amount -= p.Demands[int(v)*len(net)+r]
		}
		if (amount > freeB[r] || -amount > freeA[r]) && limited {
			return math.Inf(1)
		}
		net[r] = amount
	}
	vms := len(give) - len(take)
	delta := s.hostDelta(a, net, -1, -vms) + s.hostDelta(b, net, 1, vms)
	if p.vmCosts {
		// Each VM must see where those before it went, or traffic among them would be mispriced.
		delta += s.pretend(give, a, b)
		delta += s.pretend(take, b, a)
		for _, v := range give {
			s.host[v] = a
		}
		for _, v := range take {
			s.host[v] = b
		}
	}
	return delta
}

func (s *State) pretend(vms []int32, from, to int32) (delta float64) {
	for _, v := range vms {
		delta += s.vmDelta(v, from, to)
		s.host[v] = to
	}
	return delta
}

// Trade carries out what TradeDelta prices, if every rule allows it, and reports whether it did.
// The lists must not be views of the state, such as those from VMsOn.
func (s *State) Trade(a, b int32, give, take []int32) bool {
	mark := s.Mark()
	for _, v := range give {
		s.Remove(v)
	}
	for _, v := range take {
		s.Remove(v)
	}
	if s.MoveAll(give, b) && s.MoveAll(take, a) {
		s.Keep(mark)
		return true
	}
	s.Undo(mark)
	return false
}

// MoveAll moves VMs to host h, one by one. It stops, and reports false, at the first that does not fit.
func (s *State) MoveAll(vms []int32, h int32) bool {
	for _, v := range vms {
		if !s.Fits(v, h) {
			return false
		}
		s.Move(v, h)
	}
	return true
}
