package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// To route a VM is to choose the host on which it restarts.

// settle routes the VMs that have moved, and then those whose claims no longer fit. It reports false if one has no target.
func (o *oscillator) settle() bool {
	for _, v := range o.unrouted {
		if o.state.Host(v) != placement.None && !o.route(v) {
			return false
		}
	}
	o.unrouted = o.unrouted[:0]
	o.refresh()
	if !o.problem.Failover || o.sum.hidden == 0 {
		return true
	}
	// Beside a few violations, any room that the move has freed may help. Of many, only its own are worth the time.
	hosts := o.violated.members
	if len(hosts) > mostRerouted {
		hosts = o.touched
	}
	o.unfit = o.unfit[:0]
	for _, h := range hosts {
		for _, c := range o.cover.into[h] {
			if c.penalty > 0 && o.loads[h].overload == 0 {
				o.unfit = append(o.unfit, c)
			}
		}
	}
	for n, i, failures := 0, o.below(len(o.unfit)), 0; n < len(o.unfit) && failures < 2; n, i = n+1, (i+1)%len(o.unfit) {
		if !o.reroute(o.unfit[i]) {
			failures++
		}
	}
	o.refresh()
	return true
}

// reroute routes VMs of a claim again until the rest of them fit, and reports whether they do.
func (o *oscillator) reroute(c *claim) bool {
	var list [mostRerouted]int32
	vms := list[:0]
	for n, i := 0, o.below(len(c.vms)); n < min(len(c.vms), len(list)); n, i = n+1, (i+1)%len(c.vms) {
		vms = append(vms, c.vms[i])
	}
	for _, v := range vms {
		if o.claimPenalty(c) == 0 {
			return true
		}
		o.route(v)
	}
	return o.claimPenalty(c) == 0 || o.repack(c.failed) || o.repack(c.failed)
}

// repack routes all VMs of a failed host by best fit, roughly the largest first, if they all fit so.
func (o *oscillator) repack(failed int32) bool {
	p, s := o.problem, o.state
	if len(o.scope.hosts) > mostRepackHosts || len(s.VMsOn(failed)) > mostCarried {
		return false
	}
	vms := slices.DeleteFunc(slices.Clone(s.VMsOn(failed)), func(v int32) bool {
		return o.cover.restarts[v] == placement.None
	})
	o.sortRoughly(vms)
	slices.Reverse(vms)
	var shelters []shelter
	for _, h := range o.scope.hosts {
		if h != failed && o.isOn(h) && placement.Within(p.Asked.Least, s.Free(h)) {
			shelters = append(shelters, shelter{host: h, room: slices.Clone(s.Free(h))})
		}
	}
	o.effort += 200 + 10*len(o.scope.hosts) + 5*len(vms)*len(shelters)
	for _, v := range vms {
		best := o.tightest(v, shelters)
		if best == nil {
			return false
		}
		best.vms = append(best.vms, v)
		for k, amount := range p.Demand(v) {
			best.room[k] -= amount
		}
	}
	for _, to := range shelters {
		for _, v := range to.vms {
			o.setRestart(v, to.host)
		}
	}
	return true
}

// shelter is a host with the VMs that would restart on it, and the room that they would leave.
type shelter struct {
	host int32
	vms  []int32
	room []int64
}

func (o *oscillator) tightest(v int32, shelters []shelter) (best *shelter) {
	demand, least := o.problem.Demand(v), math.Inf(1)
	for i := range shelters {
		to, left := &shelters[i], 0.0
		if !placement.Within(demand, to.room) {
			continue
		}
		for k, amount := range demand {
			vms := float64(to.room[k]-amount) * o.perMeanVM[k]
			left += vms * vms
		}
		if left < least && o.problem.Allows(v, to.host) && o.crowding(v, to.host, to.vms) == 0 {
			best, least = to, left
		}
	}
	return best
}

// route gives the placed VM v the restart that costs least, of those that it looks at.
func (o *oscillator) route(v int32) bool {
	s, failed := o.state, o.state.Host(v)
	best, least := o.cover.restarts[v], math.Inf(1)
	o.setRestart(v, placement.None)
	for _, c := range o.cover.from[failed] {
		o.claimsAt[c.target] = c
	}
	consider := func(h int32) {
		if h == placement.None || h == failed || !o.scope.inside[h] {
			return
		}
		if cost := o.restartCost(v, h, least); cost < least && o.problem.Allows(v, h) {
			best, least = h, cost
		}
	}
	consider(best)
	hosts := o.scope.hosts
	for n, i := 0, o.below(len(hosts)); n < len(hosts) && least > 0; n, i = n+1, (i+1)%len(hosts) {
		if n >= mostTargets && least < math.Inf(1) {
			break
		}
		consider(hosts[i])
		if len(hosts) > mostTargets {
			// Where few hosts have room, they are those that others restart on, or the few that v may use.
			consider(o.cover.restarts[o.below(len(o.cover.restarts))])
			consider(o.cover.restarts[o.oneOf(s.VMsOn(failed))])
			consider(o.candidate(v))
		}
	}
	for _, c := range o.cover.from[failed] {
		o.claimsAt[c.target] = nil
	}
	o.enter(v, failed, best)
	o.effort += 60 + 4*len(o.cover.from[failed])
	return best != placement.None
}

// restartCost returns what a restart of VM v on host h adds to the penalized total; or any cost that is not below enough.
func (o *oscillator) restartCost(v, h int32, enough float64) (cost float64) {
	s, c, weights := o.state, o.claimsAt[h], o.weightsOf(h)
	free, others := s.Free(h), []int32(nil)
	for k, amount := range o.problem.Demand(v) {
		if c == nil {
			cost += weights[k] * o.excess(k, amount-free[k])
		} else {
			cost += weights[k] * (o.excess(k, c.load[k]+amount-free[k]) - o.excess(k, c.load[k]-free[k]))
			others = c.vms
		}
	}
	o.effort += 15
	if cost*o.price < enough {
		cost += weights[len(free)] * o.crowding(v, h, others)
	}
	if !o.isOn(h) {
		return cost*o.price + o.idleCost(h)
	}
	return cost * o.price
}

// routeAnew routes the VMs of a failed host again, roughly the largest first; of many, those of a claim and some others.
func (o *oscillator) routeAnew(c *claim) bool {
	all := o.state.VMsOn(c.failed)
	o.pool = append(o.pool[:0], o.oneOf(c.vms))
	for n, i := 0, o.below(len(all)); n < min(len(all), mostRoutedAnew); n, i = n+1, (i+1)%len(all) {
		if all[i] != o.pool[0] && o.cover.restarts[all[i]] != placement.None {
			o.pool = append(o.pool, all[i])
		}
	}
	for _, v := range o.pool {
		o.setRestart(v, placement.None)
	}
	o.sortRoughly(o.pool)
	slices.Reverse(o.pool)
	o.unrouted = append(o.unrouted, o.pool...)
	return true
}

// sortRoughly orders VMs by rising size, with noise.
func (o *oscillator) sortRoughly(vms []int32) {
	placement.SortFalling(vms, func(v int32) float64 { return o.problem.Size(v) * (0.5 + o.uniform()) })
	slices.Reverse(vms)
	o.effort += 50 + 40*len(vms)
}
