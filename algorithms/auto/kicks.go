package auto

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// kick moves a trial to other hosts that may keep the total bearable, or else places anew the VMs of a few hosts.
func (o *oscillator) kick(bearable float64) bool {
	if hosts := o.direct.members; len(hosts) > 0 && o.below(4) == 0 {
		o.setDirect(o.oneOf(hosts), false)
	}
	f, c := o.newFleet(), change{}
	if o.below(5) < 3 {
		c = o.promisingChange(f, 1+o.below(2*kickDraws), bearable, 0)
	}
	var emptied []int32
	for len(c.closes)+len(c.opens) == 0 && len(f.on) > 0 && len(emptied) < mostEmptied && o.below(3) > 0 {
		emptied = append(emptied, o.oneOf(f.on))
	}
	return o.changeHosts(f, c, emptied)
}

// shake takes the best placement onto another promising set of hosts, whatever that costs at first, and reports whether
// it could. Which hosts of a running fleet are best closed shows only after annealing.
func (o *oscillator) shake(work int) (shaken bool) {
	o.loadBest()
	for inTime := o.lasting(work); !shaken && inTime() && o.proceed(0); {
		shaken = o.trial(0, func() bool {
			f := o.newFleet()
			c := o.promisingChange(f, shakeDraws, math.Inf(1), 1)
			return len(c.opens) > 0 && o.changeHosts(f, c, nil)
		})
	}
	o.own(o.search.hosts)
	return shaken
}

// changeHosts confines the search to the fleet after a change. Hosts that open get their VMs back;
// the VMs and restarts of those that close, and of some others, are placed anew.
func (o *oscillator) changeHosts(f fleet, c change, emptied []int32) bool {
	s := o.state
	o.own(slices.DeleteFunc(slices.Concat(f.on, c.opens), func(h int32) bool { return slices.Contains(c.closes, h) }))
	for _, h := range c.opens {
		o.opened.put(h, true)
		o.stale.put(h, true)
		for _, v := range o.search.start.VMsOn(h) {
			if s.Host(v) != placement.None && s.Admits(v, h) {
				o.lift(v)
				o.put(v, h)
			}
		}
	}
	o.pool = o.pool[:0]
	for _, h := range slices.Concat(c.closes, emptied) {
		for _, v := range slices.Clone(s.VMsOn(h)) {
			if o.movable(v) {
				o.lift(v)
				o.pool = append(o.pool, v)
			}
		}
		for len(o.cover.into[h]) > 0 {
			v := o.cover.into[h][0].vms[0]
			o.setRestart(v, placement.None)
			o.unrouted = append(o.unrouted, v)
		}
	}
	o.sortRoughly(o.pool)
	return len(o.scope.hosts) > 0 && o.insertPool()
}

// promisingChange draws changes that open at least so many hosts, and returns the one that promises
// the lowest total under the bearable one. Without one it changes nothing.
func (o *oscillator) promisingChange(f fleet, draws int, bearable float64, leastOpens int) (best change) {
	for n := 0; n < draws && len(f.on) > 0; n++ {
		c := o.drawFleetChange(f)
		o.work += 300
		if len(c.closes)+len(c.opens) == 0 || len(c.opens) < leastOpens {
			continue
		}
		if total := o.search.leastTotal(f, c); total < bearable {
			best, bearable = c, total
		}
	}
	return best
}

func (o *oscillator) drawFleetChange(f fleet) (c change) {
	s := o.state
	for range [...]int{0, 1, 1, 1, 1, 2, 2, 3}[o.below(8)] {
		h := o.oneOf(f.on)
		if other := o.oneOf(f.on); len(f.on) > mostTargets && len(s.VMsOn(other)) < len(s.VMsOn(h)) {
			h = other
		}
		if !o.problem.Hosts[h].AlwaysOn && o.allMovable(s.VMsOn(h)) && !slices.Contains(c.closes, h) {
			c.closes = append(c.closes, h)
		}
	}
	for range min(len(f.off), [...]int{0, 0, 0, 1, 1, 1, 2, 3}[o.below(8)]) {
		if h := o.oneOf(f.off); !slices.Contains(c.opens, h) {
			c.opens = append(c.opens, h)
		}
	}
	return c
}

// fleet sums up the hosts that are on, to tell quickly which changes cannot pay.
type fleet struct {
	on, off []int32
	counts  []int // per host type
	demand  []float64
	moves   int // of the VMs that ran on the other hosts
}

func (o *oscillator) newFleet() fleet {
	p := o.problem
	f := fleet{counts: make([]int, len(p.HostTypes)), demand: make([]float64, len(p.Resources))}
	for _, h := range o.search.hosts {
		if !o.isOn(h) {
			f.off = append(f.off, h)
			continue
		}
		f.on = append(f.on, h)
		f.counts[p.Hosts[h].Type]++
		for k, load := range o.state.Load(h) {
			f.demand[k] += float64(load)
		}
	}
	for _, h := range o.search.start.Active() {
		if !o.isOn(h) {
			f.moves += len(o.search.start.VMsOn(h))
		}
	}
	o.work += 20 * len(o.search.hosts)
	return f
}

// leastTotal returns a total that a fleet cannot beat after a change; +Inf if it lacks the room or the moves.
func (s *search) leastTotal(f fleet, c change) float64 {
	p, counts := s.Problem, slices.Clone(f.counts)
	for _, h := range c.closes {
		counts[p.Hosts[h].Type]--
		f.moves += len(s.start.VMsOn(h))
	}
	for _, h := range c.opens {
		counts[p.Hosts[h].Type]++
		f.moves -= len(s.start.VMsOn(h))
	}
	if f.moves > p.MaxMigrations {
		return math.Inf(1)
	}
	return s.relaxation.FleetCost(counts, f.demand) + float64(f.moves)*p.Weights[instance.Migrations]
}
