package consolidate

import (
	"cmp"
	"slices"

	"github.com/vmpack/vmpack/algorithms/auto"
	"github.com/vmpack/vmpack/algorithms/internal/placers"
	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

func autoPolicy(algs placers.List) simulate.Policy {
	return simulate.Policy{
		Name:    "auto",
		Summary: "forecasts each VM's load and its spread, repacks with the solver where that pays, and else makes few moves",
		Parameters: algs.Parameters(auto.Algorithm, placers.UsualOverhead,
			solve.Parameter{Name: "margin",
				Usage:   "standard deviations of its load that a host keeps free when it takes a VM",
				Default: 1.7, Max: 10},
			solve.Parameter{Name: "slack",
				Usage:   "by how many of them a host may fall short of the margin before it is relieved",
				Default: 0.45, Max: 10},
			solve.Parameter{Name: "price", Usage: "share of a host's idle draw that each migration must save",
				Default: 0.01, Max: 100},
			solve.Parameter{Name: "payoff", Usage: "share of the idle draw per VM that it must save too",
				Default: 0.15, Max: 100}),
		Prepare: func(values solve.Parameters, _ simulate.Model) simulate.Behavior {
			s := &forecastPolicy{margin: values.Float("margin"),
				leastPrice: values.Float("price"), payoff: values.Float("payoff")}
			s.alarm = s.margin - values.Float("slack")
			b := algs.Behavior(values, s.consolidate)
			b.Revision = 1 + auto.Algorithm.Revision // it repacks with the solver, whatever places the arrivals
			return b
		},
	}
}

// forecastPolicy keeps the chance that a host is overloaded in the next step between two limits. The gap between
// them, and the price of a migration, keep VMs from moving for every ripple.
type forecastPolicy struct {
	*simulate.View
	margin, alarm float64 // in standard deviations
	leastPrice    float64
	payoff        float64
	price         float64 // of a migration in this step, as a share of a host's idle draw

	forecaster
	repacker
	offHosts
	hosts  []loadForecast
	active []int32
	taken  []bool // per host: whether it has taken a VM in this step
	byRoom *hostsByRoom
}

func (s *forecastPolicy) consolidate(w *simulate.View) {
	if s.View == nil {
		s.View, s.hosts, s.taken = w, make([]loadForecast, len(w.Instance.Hosts)), make([]bool, len(w.Instance.Hosts))
	}
	s.observe(w)
	s.survey()
	if len(s.active) == 0 || s.repack() {
		return
	}
	var hot, open []int32
	for _, h := range s.active {
		switch {
		case w.Busy(h):
		case s.hosts[h].peak(s.alarm) > s.Machine(h).Limit:
			hot = append(hot, h)
		default:
			open = append(open, h)
		}
	}
	s.byRoom = newHostsByRoom(w, open, s.room)
	s.asleep = nil
	for _, h := range hot {
		s.relieve(h)
	}
	s.emptyHosts(open)
}

func (s *forecastPolicy) survey() {
	s.active = s.active[:0]
	clear(s.taken)
	vms := 0
	for h := range int32(len(s.hosts)) {
		s.hosts[h] = loadForecast{}
		vms += len(s.VMsOn(h))
		for _, v := range s.VMsOn(h) {
			s.hosts[h].add(s.next[v], 1)
		}
		if len(s.VMsOn(h)) > 0 || s.Instance.Hosts[h].AlwaysOn {
			s.active = append(s.active, h)
		}
	}
	// Where hosts hold few VMs, a small share of one host's draw would pay for moving the whole fleet.
	s.price = max(s.leastPrice, s.payoff*float64(len(s.active))/float64(max(vms, 1)))
}

// room returns the CPU that host h has beyond its margin.
func (s *forecastPolicy) room(h int32) float64 { return s.Machine(h).Limit - s.hosts[h].peak(s.margin) }

func (s *forecastPolicy) takes(v, target int32) bool {
	with, m := s.hosts[target], s.Machine(target)
	with.add(s.next[v], 1)
	return with.peak(s.margin) <= m.Limit && s.next[v].mean <= m.Core
}

func (s *forecastPolicy) moves() moves {
	return moves{
		size:  func(v int32) float64 { return s.next[v].mean },
		takes: s.takes,
		add:   func(v, target int32, sign float64) { s.hosts[target].add(s.next[v], sign) },
		keep:  func(target int32) { s.taken[target] = true },
	}
}

// relieve moves VMs off host h until it is well clear of the alarm. It wakes a host only while the alarm lasts.
func (s *forecastPolicy) relieve(h int32) {
	const leastHelp = 0.25 // the share of the excess that a move must remove
	limit, goal, m := s.Machine(h).Limit, (s.alarm+s.margin)/2, s.moves()
	vms := lists.Filter(s.VMsOn(h), s.Movable)
	peakWithout := func(v int32) float64 {
		rest := s.hosts[h]
		rest.add(s.next[v], -1)
		return rest.peak(goal)
	}
	for staying := len(s.VMsOn(h)); staying > 1 && len(vms) > 0 && s.hosts[h].peak(goal) > limit; staying-- {
		// The smallest VM that is enough comes first, then those that come nearest.
		slices.SortStableFunc(vms, func(a, b int32) int {
			return cmp.Compare(misfit(limit-peakWithout(a)), misfit(limit-peakWithout(b)))
		})
		chosen, target := 0, int32(none)
		excess := s.hosts[h].peak(goal) - limit
		for i, v := range vms {
			if s.hosts[h].peak(goal)-peakWithout(v) < leastHelp*excess {
				continue
			}
			target = s.byRoom.tightest(v, m)
			if target != none {
				chosen = i
				break
			}
		}
		if target == none && s.hosts[h].peak(s.alarm) > limit {
			target = s.wake(s.View, vms[0], s.next[vms[0]].mean)
		}
		if target == none {
			return
		}
		s.byRoom.move(vms[chosen], target, m)
		s.hosts[h].add(s.next[vms[chosen]], -1)
		s.taken[target], vms = true, slices.Delete(vms, chosen, chosen+1)
	}
}

// misfit ranks a surplus before any shortfall.
func misfit(surplus float64) float64 {
	const shortfall = 1e6
	return max(surplus, -shortfall*surplus)
}

// emptyHosts switches off the hosts that save most per move, while the others have room to spare.
func (s *forecastPolicy) emptyHosts(hosts []int32) {
	const mostFailures = 16 // in a row, after which the room that is left is taken to be of no use
	spare := 0.0
	for _, h := range s.active {
		spare += s.room(h)
	}
	lost := func(h int32) float64 { return s.room(h) + s.hosts[h].mean }
	var byCost []keyed
	for _, h := range hosts {
		if moves := float64(len(s.VMsOn(h))); !s.Instance.Hosts[h].AlwaysOn && s.price*moves <= 1 && lost(h) <= spare {
			byCost = append(byCost, keyed{moves / s.Machine(h).Watts(0), h})
		}
	}
	slices.SortFunc(byCost, compareKeys)
	for i, failures := 0, 0; i < len(byCost) && failures < mostFailures; i++ {
		if h := byCost[i].item; !s.taken[h] && lost(h) <= spare && !slices.ContainsFunc(s.VMsOn(h), s.tooLarge) {
			failures++
			if s.byRoom.empty(h, s.VMsOn(h), s.moves()) {
				spare, failures = spare-lost(h), 0
			}
		}
	}
}

// tooLarge reports whether not even the roomiest host has the CPU for VM v.
func (s *forecastPolicy) tooLarge(v int32) bool {
	list := s.byRoom.list
	return len(list) == 0 || !s.takes(v, list[len(list)-1].item)
}
