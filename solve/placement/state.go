package placement

import (
	"maps"
	"slices"
)

// State is a placement under construction or repair. It is not safe for concurrent use.
//
// A VM is placed, stranded or absent. A stranded VM counts as unplaced but still runs on its
// current host, where it takes room and is priced. An absent VM is nowhere.
// A state is a possible result when no running VM is absent: see Settled.
type State struct {
	Problem *Problem

	host     []int32 // per VM: where it is, placed or stranded
	stranded []bool
	slot     []int32 // per VM: its index in its host's members

	members   [][]int32
	load      []int64 // hosts × resources
	free      []int64 // limit − load, kept so that a fit test reads one row
	cost      []float64
	hostOrder []int32 // the active hosts, then the others
	hostRank  []int32 // the inverse of hostOrder
	active    int

	arrivals   []int32          // per host: placed VMs that come from elsewhere
	strandedOn map[int32]int32  // per host that has any: its stranded VMs
	placedLoad []int64          // hosts × resources, without stranded VMs; nil if no VM runs
	tallies    map[uint64]tally // per rule and domain
	rules      []ruleState
	lookahead  *lookahead

	total     float64
	fleetLoad []float64 // per resource; nil unless imbalance has a weight
	unplaced  int
	running   int // VMs that have a current host
	migrated  int // those of them that are on another host
	lifted    int // those of them that are absent
	stuck     int // those of them that are stranded

	journal      []entry
	marks        int
	scratch, net []int64
}

// empty returns a state in which every VM is absent.
func (p *Problem) empty() *State {
	vms, hosts := len(p.VMs), len(p.Hosts)
	s := &State{
		Problem: p, unplaced: vms,
		host: slices.Repeat([]int32{None}, vms), stranded: make([]bool, vms), slot: make([]int32, vms),
		members: make([][]int32, hosts), cost: make([]float64, hosts), arrivals: make([]int32, hosts),
		load: make([]int64, hosts*p.resources), free: make([]int64, 0, hosts*p.resources),
		hostOrder: make([]int32, hosts), hostRank: make([]int32, hosts),
		tallies: map[uint64]tally{}, rules: make([]ruleState, len(p.Rules)), strandedOn: map[int32]int32{},
		fleetLoad: make([]float64, len(p.variance)),
	}
	s.makeScratch()
	for _, vm := range p.VMs {
		if vm.Current != None {
			s.running++
		}
	}
	s.lifted = s.running
	if s.running > 0 {
		s.placedLoad = make([]int64, len(s.load))
	}
	for h := range int32(hosts) {
		s.hostOrder[h], s.hostRank[h] = h, h
		s.free = append(s.free, p.TypeOf(h).Limit...)
		s.reprice(h)
	}
	s.tallyAlwaysOn()
	return s
}

func (s *State) makeScratch() {
	// The padding keeps the scratch rows of two workers out of one cache line.
	const padding = 16
	n := s.Problem.resources
	rows := make([]int64, 2*n+padding)
	s.scratch, s.net = rows[:n], rows[n:2*n]
}

// Clone returns an independent copy, without the open marks.
func (s *State) Clone() *State {
	c := &State{Problem: s.Problem}
	c.makeScratch()
	c.CopyFrom(s)
	return c
}

// CopyFrom makes s equal to another state of the same problem, reusing its memory and dropping its marks.
func (s *State) CopyFrom(o *State) {
	*s = State{
		Problem: o.Problem, scratch: s.scratch, net: s.net, journal: s.journal[:0],
		host: refill(s.host, o.host), stranded: refill(s.stranded, o.stranded), slot: refill(s.slot, o.slot),
		members: refillMembers(s.members, o.members),
		load:    refill(s.load, o.load), free: refill(s.free, o.free), cost: refill(s.cost, o.cost),
		hostOrder: refill(s.hostOrder, o.hostOrder), hostRank: refill(s.hostRank, o.hostRank),
		arrivals: refill(s.arrivals, o.arrivals), placedLoad: refill(s.placedLoad, o.placedLoad),
		strandedOn: maps.Clone(o.strandedOn), tallies: maps.Clone(o.tallies), rules: refill(s.rules, o.rules),
		fleetLoad: refill(s.fleetLoad, o.fleetLoad),
		active:    o.active, total: o.total, unplaced: o.unplaced,
		running: o.running, lifted: o.lifted, migrated: o.migrated, stuck: o.stuck,
	}
}

func refill[T any](dst, src []T) []T { return append(dst[:0], src...) }

func refillMembers(dst, src [][]int32) [][]int32 {
	if dst == nil {
		dst = make([][]int32, len(src))
	}
	for h, vms := range src {
		dst[h] = refill(dst[h], vms)
	}
	return dst
}

// Host returns the host on which VM v is placed, or None.
func (s *State) Host(v int32) int32 {
	if s.stranded[v] {
		return None
	}
	return s.host[v]
}

// Stranded reports whether VM v is unplaced and still takes room on its current host.
func (s *State) Stranded(v int32) bool { return s.stranded[v] }

// HasStranded reports whether a VM is stranded on host h.
func (s *State) HasStranded(h int32) bool { return len(s.strandedOn) > 0 && s.strandedOn[h] > 0 }

// HasArrivals reports whether a VM that does not run on host h now is placed there. It is false if no VM runs.
func (s *State) HasArrivals(h int32) bool { return s.arrivals[h] > 0 }

// Settled reports whether every running VM is placed or stranded.
func (s *State) Settled() bool { return s.lifted == 0 }

// VMsOn returns the VMs on host h, stranded ones included. The view lasts until the next move.
func (s *State) VMsOn(h int32) []int32 { return s.members[h] }

// Load returns a view of what the VMs on host h take of each resource.
func (s *State) Load(h int32) []int64 { return s.row(s.load, h) }

// Free returns a view of what host h has left of each resource. Stranded VMs can make it negative.
func (s *State) Free(h int32) []int64 { return s.row(s.free, h) }

// FreeRoom returns the sum of what host h has left of each resource, each as a share of the mean host's capacity.
func (s *State) FreeRoom(h int32) float64 {
	room := 0.0
	for r, free := range s.Free(h) {
		room += float64(free) * s.Problem.PerMeanHost[r]
	}
	return room
}

func (s *State) row(table []int64, h int32) []int64 {
	n := len(s.net)
	return table[int(h)*n:][:n:n]
}

// Utilization returns the used share of resource r on host h; 0 if the host lacks it.
func (s *State) Utilization(h int32, r int) float64 {
	return float64(s.Load(h)[r]) * s.Problem.models[s.Problem.Hosts[h].Type].perFull[r]
}

// IsActive reports whether host h holds a VM or is always on.
func (s *State) IsActive(h int32) bool { return int(s.hostRank[h]) < s.active }

// Active returns the active hosts in no particular order. The view lasts until the next move.
func (s *State) Active() []int32 { return s.hostOrder[:s.active] }

// Asleep returns the other hosts in no particular order. The view lasts until the next move.
func (s *State) Asleep() []int32 { return s.hostOrder[s.active:] }

// ActiveFirst returns a new list of the active hosts and then the others, both in the instance's order.
func (s *State) ActiveFirst() []int32 { return s.ActiveFirstOf(s.Problem.AllHosts()) }

// ActiveFirstOf is ActiveFirst for some hosts, in the order in which they are listed.
func (s *State) ActiveFirstOf(hosts []int32) []int32 {
	ordered := make([]int32, 0, len(hosts))
	for _, active := range []bool{true, false} {
		for _, h := range hosts {
			if s.IsActive(h) == active {
				ordered = append(ordered, h)
			}
		}
	}
	return ordered
}

// Unplaced returns the VMs that are stranded or absent, in the instance's order.
func (s *State) Unplaced() []int32 {
	vms := make([]int32, 0, s.unplaced)
	for v := int32(0); len(vms) < s.unplaced; v++ {
		if s.Host(v) == None {
			vms = append(vms, v)
		}
	}
	return vms
}

// Migrated returns the number of VMs that are on another host than their current one.
func (s *State) Migrated() int { return s.migrated }

// Score returns the state's place in the objective's order.
func (s *State) Score() Score { return Score{s.lifted + s.stuck, s.unplaced, s.total} }

// Assignment writes each VM's host, or None, over dst, which may be nil, and returns it.
func (s *State) Assignment(dst []int32) []int32 {
	dst = refill(dst, s.host)
	if len(s.strandedOn) > 0 {
		for v := range dst {
			dst[v] = s.Host(int32(v))
		}
	}
	return dst
}

// Assign changes the state to an assignment taken from a settled state. It costs a move for each VM that differs.
func (s *State) Assign(assignment []int32) {
	var changed []int32
	for v, h := range assignment {
		if s.Host(int32(v)) != h || (s.host[v] == None && s.Problem.VMs[v].Current != None) {
			changed = append(changed, int32(v))
			s.Remove(int32(v))
		}
	}
	for _, v := range changed {
		if assignment[v] == None {
			s.Strand(v)
		} else {
			s.Move(v, assignment[v])
		}
	}
}
