package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// mend tries to lower one violation, and raises its weight if it cannot.
func (o *oscillator) mend() {
	hosts := o.violated.members
	if o.state.Migrated() > o.problem.MaxMigrations && (len(hosts) == 0 || o.below(2) == 0) {
		v := o.oneOf(o.migrants.members)
		if !o.tradeWith(v, o.problem.VMs[v].Current, 0) && !o.rebuildAround(v, o.problem.VMs[v].Current, 0) {
			o.moveWeight += moveWeightStep
		}
		return
	}
	if h := o.oneOf(hosts); !o.relieve(h) {
		o.raiseWeights(h)
	}
}

// relieve moves a VM or a restart off a host that has a violation, or a VM off the host whose failure it cannot take.
func (o *oscillator) relieve(h int32) bool {
	s := o.state
	vms := s.VMsOn(h)
	if c := o.violatedClaim(h); c != nil && o.loads[h].overload == 0 {
		switch o.below(4) {
		case 0:
			return o.attempt(0, func() bool { return o.routeAnew(c) })
		case 1:
			vms = c.vms
		case 2:
			vms = s.VMsOn(c.failed)
		}
	}
	if len(vms) == 0 {
		return false
	}
	v := o.culprit(h, vms)
	if !o.movable(v) {
		return false
	}
	if len(o.problem.RulesOf(v)) > 0 && o.below(3) == 0 {
		return o.rebuildAround(v, o.partner(v), 0)
	}
	o.gather(v)
	best := o.bestShift(s.Host(v))
	for range tradePartners {
		o.weighTrades(&best, s.Host(v), o.partner(v))
	}
	return o.tryTrade(best, 0)
}

func (o *oscillator) violatedClaim(h int32) *claim {
	claims := o.cover.into[h]
	for n, i := 0, o.below(max(1, len(claims))); n < len(claims); n, i = n+1, (i+1)%len(claims) {
		if claims[i].penalty > 0 {
			return claims[i]
		}
	}
	return nil
}

// culprit draws some of the VMs, and returns the one whose leaving would do most for host h at the least price in moves.
// More often than not it returns one that has migrated, which moves again for free.
func (o *oscillator) culprit(h int32, vms []int32) (best int32) {
	for n := 0; n < 2*len(vms) && (n > 0 || o.below(5) < 3); n++ {
		if v := o.oneOf(vms); o.migrants.has(v) {
			return v
		}
	}
	free, peaks, least := o.state.Free(h), o.peaksOf(h), math.Inf(1)
	draws := 1 + int(float64(len(vms))*math.Pow(o.uniform(), 3))
	for range draws {
		v, left := o.oneOf(vms), 0.0
		for k, amount := range o.problem.Demand(v) {
			left += o.excess(k, peaks[k]-free[k]-amount)
		}
		if o.problem.VMs[v].Current == h {
			left += anyExcess / 2
		}
		if left < least {
			best, least = v, left
		}
	}
	o.effort += 12 * draws
	return best
}

// explore tries a random move, which may be for the worse. It favors the VMs that have moved.
func (o *oscillator) explore() {
	s, v := o.state, int32(o.below(len(o.problem.VMs)))
	if list := [...][]int32{o.migrants.members, o.changed.members, nil}[o.below(3)]; len(list) > 0 {
		v = o.oneOf(list)
	}
	if s.Host(v) == placement.None || !o.movable(v) {
		return
	}
	threshold, to := o.temperature*o.exponential(), o.partner(v)
	if !o.tradeWith(v, to, threshold) && len(o.problem.RulesOf(v)) > 0 && o.below(4) == 0 {
		o.rebuildAround(v, to, threshold)
	}
}

// partner draws a host for VM v.
func (o *oscillator) partner(v int32) int32 {
	if h := o.annealer.attraction(v); h != placement.None && o.scope.inside[h] {
		return h
	}
	return o.oneOf(o.scope.hosts)
}

// candidate draws one of the hosts to which labels and rules narrow VM v, or None.
func (w *worker) candidate(v int32) int32 {
	if hosts, _ := w.state.Candidates(v); len(hosts) > 0 {
		return w.oneOf(hosts)
	}
	return placement.None
}

// trade is VMs that go from one host to another for some others, with what that promises.
type trade struct {
	from, to   int32
	take       [mostInComponent + 1]int32
	takes      int
	likely     float64 // change of the penalized total
	optimistic float64 // the same, if restarts find other room
}

// gather makes VM v the one to give, with those that cannot part from it and at times a second.
func (o *oscillator) gather(v int32) {
	s := o.state
	o.give = append(o.give[:0], v)
	if o.problem.InGroup(v) || (o.annealer.tied(v) && o.below(2) == 0) {
		o.give = o.annealer.appendComponent(o.give[:0], v)
	}
	if second := o.oneOf(s.VMsOn(s.Host(v))); o.below(5) == 0 &&
		second != v && o.movable(second) && !slices.Contains(o.give, second) {
		o.give = append(o.give, second)
	}
}

func (o *oscillator) tradeWith(v, to int32, threshold float64) bool {
	o.gather(v)
	best := trade{likely: math.Inf(1)}
	o.weighTrades(&best, o.state.Host(v), to)
	return o.tryTrade(best, threshold)
}

// bestShift returns the best trade that takes nothing in return.
func (o *oscillator) bestShift(from int32) trade {
	best, hosts := trade{likely: math.Inf(1)}, o.scope.hosts
	o.take = o.take[:0]
	for n, i := 0, o.below(len(hosts)); n < min(len(hosts), mostShifts); n, i = n+1, (i+1)%len(hosts) {
		if hosts[i] != from {
			o.weigh(&best, from, hosts[i])
		}
	}
	return best
}

// weighTrades compares the returns that a host could make for the VMs to give: none, one
// VM, or at times one beside a component.
func (o *oscillator) weighTrades(best *trade, from, to int32) {
	s := o.state
	if to == from || !o.scope.inside[to] || !o.problem.Allows(o.give[0], to) {
		return
	}
	others := s.VMsOn(to)
	o.take = o.take[:0]
	if len(others) > 0 && o.below(4) == 0 {
		o.take = o.annealer.appendComponent(o.take, o.oneOf(others))
	}
	if len(others) > mostTakes {
		others = others[o.below(len(others)-mostTakes+1):][:mostTakes]
	}
	o.weigh(best, from, to)
	first := len(o.take)
	for _, u := range others {
		if !s.Stranded(u) && !slices.Contains(o.take[:first], u) {
			o.take = append(o.take[:first], u)
			o.weigh(best, from, to)
		}
	}
}

// weigh estimates the trade of give for take, and notes it if it is the best so far.
func (o *oscillator) weigh(best *trade, from, to int32) {
	s := o.state
	cost, net := s.TradeCost(from, to, o.give, o.take)
	gained := len(o.give) - len(o.take)
	if len(s.VMsOn(from)) == gained && o.staysOn(from) && !o.problem.Hosts[from].AlwaysOn {
		cost += o.idleCost(from)
	}
	cost -= o.loads[to].standby
	overloadFrom, claimsFrom := o.loadChange(from, net, -1)
	overloadTo, claimsTo := o.loadChange(to, net, 1)
	migrated := s.Migrated() + o.search.migrations(from, to, o.give) + o.search.migrations(to, from, o.take)
	cost += o.price * (overloadFrom + overloadTo + o.movePenalty(migrated) - o.movePenalty(s.Migrated()))
	o.effort += 45
	if likely := cost + o.price*claimShare*(claimsFrom+claimsTo); likely < best.likely && o.plausible(from, to) {
		*best = trade{from: from, to: to, likely: likely, optimistic: cost - o.price*o.sum.hidden}
		best.takes = copy(best.take[:], o.take)
	}
}

// loadChange returns how the penalties of host h, and of its largest claims, change if it gains sign × net.
func (n *penalties) loadChange(h int32, net []int64, sign int64) (overload, claims float64) {
	weights, peaks := n.weightsOf(h), n.peaksOf(h)
	for k, free := range n.placed.Free(h) {
		after := free - sign*net[k]
		if min(free, after) >= peaks[k] {
			continue
		}
		overload += weights[k] * (n.excess(k, -after) - n.excess(k, -free))
		if peaks[k] > 0 {
			claims += weights[k] * (n.excess(k, peaks[k]-after) - n.excess(k, peaks[k]-free))
		}
	}
	return overload, claims
}

// migrations returns how many migrations VMs add, or take back, by changing hosts.
func (s *search) migrations(from, to int32, vms []int32) (added int) {
	for _, v := range vms {
		switch s.Problem.VMs[v].Current {
		case placement.None:
		case from:
			added++
		case to:
			added--
		}
	}
	return added
}

// plausible reports whether the rules may allow the trade. Those of one side may be lifted by the other's leaving.
func (o *oscillator) plausible(from, to int32) bool {
	p := o.problem
	admits := func(vms, leaving []int32, h int32) bool {
		for _, v := range vms {
			freed := len(vms) > 1 || slices.ContainsFunc(leaving, func(u int32) bool {
				return len(p.RulesOf(u)) > 0 && shareRule(p, u, v)
			})
			if !p.Allows(v, h) || (!freed && !o.state.Admits(v, h)) {
				return false
			}
		}
		return true
	}
	o.effort += 40
	return admits(o.give, o.take, to) && admits(o.take, o.give, from)
}

func shareRule(p *placement.Problem, u, v int32) bool {
	return slices.ContainsFunc(p.RulesOf(u), func(rule int32) bool { return slices.Contains(p.RulesOf(v), rule) })
}

func (o *oscillator) tryTrade(t trade, threshold float64) bool {
	if math.IsInf(t.likely, 1) || t.optimistic >= threshold {
		return false
	}
	sides := [2][]int32{o.give, t.take[:t.takes]}
	return o.attempt(threshold, func() bool {
		for _, vms := range sides {
			for _, v := range vms {
				o.lift(v)
			}
		}
		for side, h := range [2]int32{t.to, t.from} {
			for _, v := range sides[side] {
				if !o.state.Admits(v, h) {
					return false
				}
				o.put(v, h)
			}
		}
		return true
	})
}

// rebuildAround forces VM v onto a host that a rule keeps it from, and places anew the VMs that are in its way.
func (o *oscillator) rebuildAround(v, to int32, threshold float64) bool {
	if !o.scope.inside[to] || !o.problem.Allows(v, to) || o.state.Admits(v, to) {
		return false
	}
	return o.attempt(threshold, func() bool {
		o.lift(v)
		o.pool = o.pool[:0]
		return o.displace(v, to) && o.insertPool()
	})
}

// displace puts the lifted VM v on host h, and lifts into the pool the VMs whose rules forbid that.
func (o *oscillator) displace(v, h int32) bool {
	p, s := o.problem, o.state
	for _, rule := range p.RulesOf(v) {
		r, domain := &p.Rules[rule], p.DomainOf(rule, h)
		// Of a rule over a whole fleet, those that are in the way are sought on the host.
		mates := r.VMs
		if !r.Ties && len(mates) > mostShifts {
			mates = slices.Clone(s.VMsOn(h))
		}
		for n, i := 0, o.below(len(mates)); n < len(mates) && !s.Keeps(rule, v, h); n, i = n+1, (i+1)%len(mates) {
			u := mates[i]
			at := s.Host(u)
			if at != placement.None && !p.VMs[u].Pinned &&
				(p.DomainOf(rule, at) == domain) != r.Ties && slices.Contains(p.RulesOf(u), rule) {
				o.lift(u)
				o.pool = append(o.pool, u)
			}
			o.effort += 10
		}
	}
	if !s.Admits(v, h) {
		return false
	}
	o.put(v, h)
	return true
}

// insertPool places the lifted VMs of the pool, the last first, each where it costs least.
func (o *oscillator) insertPool() bool {
	for displacements := 4 + len(o.pool); len(o.pool) > 0 && o.proceed(o.effort); {
		o.effort = 0
		v := o.pool[len(o.pool)-1]
		o.pool = o.pool[:len(o.pool)-1]
		h, admitted := o.cheapestHost(v)
		switch {
		case admitted:
			o.put(v, h)
		case h == placement.None || displacements == 0 || !o.displace(v, h):
			return false
		default:
			displacements--
		}
	}
	return len(o.pool) == 0
}

// cheapestHost returns the best of the hosts that it finds to admit the lifted VM v; or
// else one that only rules keep it from, or None.
func (o *oscillator) cheapestHost(v int32) (best int32, admitted bool) {
	p, s, hosts := o.problem, o.state, o.scope.hosts
	best, least, fits := int32(placement.None), math.Inf(1), false
	consider := func(h int32) {
		if h == placement.None || !o.scope.inside[h] {
			return
		}
		overload, claims := o.loadChange(h, p.Demand(v), 1)
		if p.Migrates(v, h) {
			overload += o.movePenalty(s.Migrated()+1) - o.movePenalty(s.Migrated())
		}
		cost := s.Delta(v, h) - o.loads[h].standby + o.price*(overload+claims/2)
		o.effort += 40
		switch {
		case cost >= least || !p.Allows(v, h):
		case s.Admits(v, h):
			best, least, admitted, fits = h, cost, true, placement.Within(p.Demand(v), s.Free(h))
		case !admitted && (best == placement.None || o.below(2) == 0):
			best = h
		}
	}
	o.refresh()
	consider(p.VMs[v].Current)
	for n, i := 0, o.below(len(hosts)); n < len(hosts) &&
		(n < mostTargets || (!fits && n < 8*mostShifts)); n, i = n+1, (i+1)%len(hosts) {
		consider(hosts[i])
		if len(hosts) > mostTargets {
			consider(o.candidate(v))
		}
	}
	return best, admitted
}
