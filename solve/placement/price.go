package placement

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/instance"
)

// What a migration must gain where the user gives it no weight.
const (
	runningShare = 0.005 // of the running cost per active host
	noticedGap   = 0.02  // between the utilizations of two hosts, beyond the size of a mean VM
	trafficShare = 0.05  // of one hop of a mean VM's traffic
	remoteShare  = 0.05  // of a VM
	wastageShare = 0.005 // of a host
)

// OnlyRunningCosts reports whether power, hosts and cost are the only weighted terms besides migrations.
func (p *Problem) OnlyRunningCosts() bool {
	return !slices.ContainsFunc(p.Lacking(RunningCost), func(term instance.Term) bool {
		return term != instance.Migrations
	})
}

// defaultMovePrice takes the part of terms that can fall to 0 from the instance, and not from their present value.
// Else moves would get cheaper with each one that is made, and rebalancing would never settle.
func (p *Problem) defaultMovePrice() float64 {
	s, w := p.start, p.Weights
	running := 0.0
	for _, h := range s.Active() {
		running += p.RunningCost(p.Hosts[h].Type, s.Load(h))
	}
	price := runningShare*running/float64(len(s.Active())) +
		remoteShare*w[instance.Remote] + wastageShare*w[instance.Wastage]
	for _, flow := range p.Traffic {
		price += trafficShare * w[instance.Traffic] * 2 * flow.Rate / float64(len(p.VMs))
	}
	if p.variance != nil {
		// A move lowers a variance by twice its size times the gap that is left.
		price += 2 * noticedGap * floats.Dot(p.variance, p.Asked.Mean)
	}
	return price
}

// Resolution returns the least gain in a weighted term that counts, however heavy the others are; +Inf with one term.
func (p *Problem) Resolution() float64 {
	const half, fine = 0.5, 1e-4
	steps := instance.Terms{
		instance.Hosts: half, instance.Migrations: half, instance.Remote: half, instance.Power: half,
		instance.Wastage: fine, instance.Imbalance: fine * fine, instance.Traffic: math.Inf(1),
	}
	for _, t := range p.HostTypes {
		steps[instance.Cost] = max(steps[instance.Cost], fine*t.Cost)
	}
	for _, flow := range p.Traffic {
		if flow.Rate > 0 {
			steps[instance.Traffic] = min(steps[instance.Traffic], half*flow.Rate)
		}
	}
	least, terms := math.Inf(1), 0
	for term, weight := range p.Weights {
		if weight > 0 && steps[term] > 0 && (instance.Term(term) != instance.Migrations || p.Running()) {
			least, terms = min(least, weight*steps[term]), terms+1
		}
	}
	if terms < 2 {
		return math.Inf(1)
	}
	return least
}
