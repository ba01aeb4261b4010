package auto

import (
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// penalties weighs by how much a placement and its restarts pass the limits of hosts and of migrations.
// A penalty of 1 is about one mean VM too many, at the weight 1.
type penalties struct {
	placed, current *placement.State
	cover           *cover // empty without failover

	perMeanVM  []float64 // per resource
	weights    []float64 // per host: for each resource, and then for its rules
	moveWeight float64
	raised     sparseSet // the hosts that have a weight above 1
	raises     int

	// direct is the hosts whose arrivals must not wait for any departure, which breaks cycles of moves.
	direct sparseSet
	// opened is the hosts that count as on even if nothing uses them.
	opened sparseSet

	loads    []hostPenalty
	sum      hostPenalty
	peaks    []int64 // per host and resource: the largest claim
	violated sparseSet
	stale    sparseSet // the hosts that have changed since they were assessed
	scratch  []int64
	idle     []float64 // per host type
	effort   int       // work that is not yet booked
}

type hostPenalty struct {
	overload float64
	hidden   float64 // of claims and of waiting arrivals, which an estimate does not see
	standby  float64 // the cost of being on without VMs
}

func newPenalties(state, start *placement.State) *penalties {
	p := state.Problem
	hosts, resources := len(p.Hosts), len(p.Resources)
	n := &penalties{
		placed: state, current: start, cover: newCover(p), moveWeight: 1,
		weights: slices.Repeat([]float64{1}, hosts*(resources+1)),
		raised:  newSparseSet(hosts), direct: newSparseSet(hosts), opened: newSparseSet(hosts),
		violated: newSparseSet(hosts), stale: newSparseSet(hosts),
		loads: make([]hostPenalty, hosts), peaks: make([]int64, hosts*resources), scratch: make([]int64, resources),
	}
	for _, mean := range p.Asked.Mean {
		n.perMeanVM = append(n.perMeanVM, 1/max(mean, 1e-9))
	}
	for t := range p.HostTypes {
		n.idle = append(n.idle, p.RunningCost(int32(t), n.scratch))
	}
	return n
}

func (n *penalties) weightsOf(h int32) []float64 {
	width := len(n.scratch) + 1
	return n.weights[int(h)*width:][:width]
}

func (n *penalties) peaksOf(h int32) []int64 { return n.peaks[int(h)*len(n.scratch):][:len(n.scratch)] }

func (n *penalties) idleCost(h int32) float64 { return n.idle[n.placed.Problem.Hosts[h].Type] }

// staysOn reports whether host h is on whether or not it holds VMs.
func (n *penalties) staysOn(h int32) bool { return len(n.cover.into[h]) > 0 || n.opened.has(h) }

func (n *penalties) isOn(h int32) bool { return n.placed.IsActive(h) || n.staysOn(h) }

func (n *penalties) excess(k int, amount int64) float64 {
	if amount <= 0 {
		return 0
	}
	return anyExcess + float64(amount)*n.perMeanVM[k]
}

func (n *penalties) movePenalty(migrated int) float64 {
	return n.moveWeight * float64(max(0, migrated-n.placed.Problem.MaxMigrations))
}

// violations counts the hosts that have any, and the migrations too many.
func (n *penalties) violations() int {
	return len(n.violated.members) + max(0, n.placed.Migrated()-n.placed.Problem.MaxMigrations)
}

func (n *penalties) feasible() bool { return n.violations() == 0 }

func (n *penalties) penalty() float64 {
	return n.sum.overload + n.sum.hidden + n.movePenalty(n.placed.Migrated())
}

// trueScore is that of the state, with the hosts on standby.
func (n *penalties) trueScore() placement.Score {
	score := n.placed.Score()
	score.Total += n.sum.standby
	return score
}

// refresh assesses the stale hosts.
func (n *penalties) refresh() {
	for _, h := range n.stale.members {
		now, was := n.assess(h), n.loads[h]
		n.loads[h] = now
		n.sum.overload += now.overload - was.overload
		n.sum.hidden += now.hidden - was.hidden
		n.sum.standby += now.standby - was.standby
		n.violated.put(h, now.overload+now.hidden > 0)
	}
	n.stale.clear()
	if len(n.violated.members) == 0 {
		n.sum.overload, n.sum.hidden = 0, 0
	}
}

func (n *penalties) assess(h int32) (load hostPenalty) {
	if n.placed.Overloaded(h) {
		weights := n.weightsOf(h)
		for k, free := range n.placed.Free(h) {
			load.overload += weights[k] * n.excess(k, -free)
		}
	}
	peaks := n.peaksOf(h)
	clear(peaks)
	for _, c := range n.cover.into[h] {
		c.penalty = n.claimPenalty(c)
		load.hidden += c.penalty
		for k, amount := range c.load {
			peaks[k] = max(peaks[k], amount)
		}
	}
	if n.direct.has(h) {
		load.hidden += n.waitPenalty(h)
	}
	if !n.placed.IsActive(h) && n.staysOn(h) {
		load.standby = n.idleCost(h)
	}
	n.effort += 25 + 20*len(n.cover.into[h])
	return load
}

func (n *penalties) claimPenalty(c *claim) (penalty float64) {
	weights := n.weightsOf(c.target)
	for k, free := range n.placed.Free(c.target) {
		penalty += weights[k] * n.excess(k, c.load[k]-free)
	}
	if len(n.placed.Problem.Rules) > 0 {
		for i, v := range c.vms {
			penalty += weights[len(c.load)] * n.crowding(v, c.target, c.vms[:i])
		}
	}
	return penalty
}

// crowding counts the apart rules by host that VM v would break if it restarted on host h after some others.
func (n *penalties) crowding(v, h int32, others []int32) (broken float64) {
	p := n.placed.Problem
	for _, rule := range p.RulesOf(v) {
		r := &p.Rules[rule]
		if !r.InRestarts {
			continue
		}
		mates := n.placed.Used(rule, h)
		for _, u := range others {
			if slices.Contains(p.RulesOf(u), rule) {
				mates++
			}
		}
		if mates >= r.Max {
			broken++
		}
		n.effort += 20
	}
	return broken
}

// waitPenalty weighs the room, and the distance from other VMs, that the migrations to host h lack at the start.
func (n *penalties) waitPenalty(h int32) (penalty float64) {
	p, room := n.placed.Problem, n.scratch
	copy(room, n.current.Free(h))
	arrives := false
	for _, v := range n.placed.VMsOn(h) {
		home := p.VMs[v].Current
		if home == placement.None || home == h {
			continue
		}
		arrives = true
		for k, amount := range p.Demand(v) {
			room[k] -= amount
		}
		for _, rule := range p.RulesOf(v) {
			r := &p.Rules[rule]
			if domain := p.DomainOf(rule, h); r.InWaves && domain != placement.None && domain != p.DomainOf(rule, home) &&
				n.current.Used(rule, h)+p.Takes(r.Measure, v) > r.MaxIn(domain) {
				penalty++
			}
		}
	}
	for k := 0; arrives && k < len(room); k++ {
		penalty += n.excess(k, -room[k])
	}
	n.effort += 8 * len(n.placed.VMsOn(h))
	return penalty * n.weightsOf(h)[len(room)]
}

// raiseWeights raises the weights of what is violated on host h, and now and then lets all fade.
func (n *penalties) raiseWeights(h int32) {
	weights, peaks := n.weightsOf(h), n.peaksOf(h)
	short := false
	for k, free := range n.placed.Free(h) {
		if free < peaks[k] {
			weights[k] += penaltyStep
			short = true
		}
	}
	if !short {
		weights[len(peaks)] += penaltyStep
	}
	n.raised.put(h, true)
	n.raises++
	if n.raises%max(penaltyFadeEvery, len(n.raised.members)) == 0 {
		n.fadeWeights(penaltyKept)
	}
	n.stale.put(h, true)
	for _, other := range n.violated.members[:min(len(n.violated.members), penaltyFadeEvery)] {
		n.stale.put(other, true)
	}
	n.refresh()
}

// fadeWeights keeps a share of what each weight is above 1.
func (n *penalties) fadeWeights(kept float64) {
	for _, h := range n.raised.members {
		weights := n.weightsOf(h)
		for k, weight := range weights {
			weights[k] = 1 + (weight-1)*kept
		}
	}
	for _, h := range n.violated.members {
		n.stale.put(h, true)
	}
	n.moveWeight = 1 + (n.moveWeight-1)*kept
	n.effort += 10 * len(n.raised.members)
	if kept == 0 {
		n.raised.clear()
	}
}
