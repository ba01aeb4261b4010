package plan

import (
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

const (
	// mostParkings bounds the detours of one VM, so that two cannot chase each other for ever.
	mostParkings = 2
	// longestWalk is how far to follow who waits for whom; so long a walk has mostly entered a cycle.
	longestWalk = 32
	// patience bounds the search for parking, in looks per host and VM, on a cluster with next to no room.
	patience = 100
)

// scheduler breaks the deadlocks of a cluster by parking VMs on third hosts.
type scheduler struct {
	*cluster
	parkings map[int32]int
	lots     []int32 // the hosts in the order in which to park on them
	next     int     // the lot that took the last VM
	looks    int     // left
}

// schedule returns safe waves toward a target, and the VMs that they do not get there.
func schedule(target *placement.State, perHost int) (waves [][]Move, stuck []int32) {
	if target.Migrated() == 0 {
		return [][]Move{}, nil
	}
	s := scheduler{cluster: newCluster(target, perHost), parkings: map[int32]int{}}
	s.looks = 100_000 + patience*(len(s.problem.Hosts)+len(s.problem.VMs))
	waves = s.advance()
	if s.pending > 0 {
		if direct := withoutParking(target, perHost); direct != nil {
			return direct, nil
		}
	}
	for ; s.pending > 0 && s.looks > 0; waves = append(waves, s.advance()...) {
		s.breakCycles()
		if len(s.wave) == 0 {
			break
		}
		waves = append(waves, s.finish())
	}
	for h := 0; s.pending > 0 && h < len(s.problem.Hosts); h++ {
		for _, v := range s.waiting[h] {
			if s.at[v] != int32(h) {
				stuck = append(stuck, v)
			}
		}
	}
	return waves, stuck
}

// breakCycles begins a wave of parking moves. To park one VM per cycle, and all of them at once,
// it plays out on a copy what each parking sets free before it picks the next.
func (s *scheduler) breakCycles() {
	s.orderLots()
	ahead := s.clone()
	s.looks -= (len(s.problem.Hosts) + len(s.problem.VMs)) / 8
	for h := range int32(len(s.problem.Hosts)) {
		for _, v := range s.waiting[h] {
			for ahead.at[v] != h && s.looks > 0 {
				parked := s.parkFor(ahead, ahead.onCycle(v))
				if parked == none {
					parked = s.parkFor(ahead, v)
				}
				if parked == none {
					break
				}
				ahead.depart(parked, none)
				ahead.stir(s.target.Host(parked))
				ahead.advance()
			}
		}
	}
}

// orderLots puts first the hosts that are on and that no VM waits for, then those that sleep, then the rest.
func (s *scheduler) orderLots() {
	var ranks [3][]int32
	for h := range int32(len(s.problem.Hosts)) {
		switch {
		case slices.ContainsFunc(s.waiting[h], func(v int32) bool { return s.at[v] != h }):
			ranks[2] = append(ranks[2], h)
		case len(s.leaving[h]) == 0 && !s.target.IsActive(h):
			ranks[1] = append(ranks[1], h)
		default:
			ranks[0] = append(ranks[0], h)
		}
	}
	s.lots, s.next = slices.Concat(ranks[:]...), 0
}

// blockers returns the VMs that are still to move and keep VM v from its target, and the rule by which they do, or none.
func (c *cluster) blockers(v int32) (vms []int32, rule int32) {
	h := c.target.Host(v)
	candidates, inTheWay := c.leaving[h], func(at int32) bool { return at == h }
	rule = c.ledger.BarringRule(v, c.at[v], h)
	if rule != none {
		candidates, inTheWay = c.problem.Rules[rule].VMs, func(at int32) bool {
			return c.problem.DomainOf(rule, at) == c.problem.DomainOf(rule, h)
		}
	}
	for _, u := range candidates {
		if at, to := c.at[u], c.target.Host(u); at != none && to != none && at != to && u != v && inTheWay(at) {
			vms = append(vms, u)
		}
	}
	return vms, rule
}

// onCycle follows the VMs that v waits for until one comes round again.
func (c *cluster) onCycle(v int32) int32 {
	var walk []int32
	for len(walk) < longestWalk && !slices.Contains(walk, v) {
		blockers, _ := c.blockers(v)
		if len(blockers) == 0 {
			break
		}
		walk, v = append(walk, v), blockers[0]
	}
	return v
}

// parkFor begins to park a VM that is in the way of v, and returns it, or none. It prefers the
// smallest one that frees enough, and otherwise the largest.
func (s *scheduler) parkFor(ahead *cluster, v int32) int32 {
	blockers, rule := ahead.blockers(v)
	s.problem.SortLargestFirst(blockers)
	enough := slices.DeleteFunc(slices.Clone(blockers), func(u int32) bool {
		for r, amount := range s.problem.Demand(v) {
			if amount > ahead.ledger.Room(s.target.Host(v), r)+s.problem.Demand(u)[r] {
				return true
			}
		}
		return false
	})
	slices.Reverse(enough)
	for _, u := range slices.Concat(enough, blockers) {
		s.looks--
		if s.parkings[u] < mostParkings && !s.isBusy(s.at[u]) && s.park(u, rule) {
			return u
		}
	}
	return none
}

// park begins to move VM v to a third host, outside its domain of the rule if there is one.
func (s *scheduler) park(v, rule int32) bool {
	for range s.lots {
		h := s.lots[s.next]
		s.looks--
		if h != s.at[v] && !s.isBusy(h) && s.takes(v, h) && s.problem.Allows(v, h) &&
			(rule == none || s.problem.DomainOf(rule, s.at[v]) != s.problem.DomainOf(rule, h)) {
			s.parkings[v]++
			s.begin(v, h)
			return true
		}
		s.next = (s.next + 1) % len(s.lots)
	}
	return false
}

// Parkings returns the moves that a plan for a settled state needs besides its migrations.
func Parkings(target *placement.State) int {
	waves, stuck := schedule(target, 0)
	return max(0, Plan{Waves: waves}.Moves()+len(stuck)-target.Migrated())
}
