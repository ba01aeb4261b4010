package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

const (
	// shelterHosts is how many of the roomiest active hosts a VM may restart on.
	shelterHosts = 64
	// retries is how often the search for one failure may go back on a choice.
	retries = 200
)

// failover finds, for the failure of each host, where its VMs restart.
// It uses the room on active hosts, and keeps a sleeping host on standby only where that is too little.
type failover struct {
	*placement.Problem
	state    *placement.State
	restarts []int32
	standby  []int32
	roomiest []int32           // the active hosts
	shelters map[int32][]int32 // per filter: the roomiest hosts that pass it

	failed int32
	vms    []int32 // of the failed host, largest first
	left   int     // retries
	extra  []int64 // hosts × resources: the load of the VMs that restart there
}

func newFailover(s *placement.State) *failover {
	p := s.Problem
	f := &failover{
		Problem: p, state: s, restarts: slices.Repeat([]int32{none}, len(p.VMs)), roomiest: slices.Clone(s.Active()),
		shelters: map[int32][]int32{}, extra: make([]int64, len(p.Hosts)*len(p.Resources)),
	}
	rooms := make([]float64, len(p.Hosts))
	for _, h := range f.roomiest {
		rooms[h] = f.roomAfter(h, nil)
	}
	slices.SortFunc(f.roomiest, func(a, b int32) int { return cmp.Or(cmp.Compare(rooms[b], rooms[a]), cmp.Compare(a, b)) })
	return f
}

// protect finds restarts for the placed VMs, and leaves those unplaced that have none. A VM that has
// migrated cannot be left so: then protect reports that the placement must retreat.
func (f *failover) protect(setbacks map[int32]Setback) (held bool) {
	for _, h := range slices.Backward(f.roomiest) {
		for _, v := range f.fail(h, false) {
			setbacks[v] = Unprotected
			if current := f.VMs[v].Current; current != none && current != h {
				held = true
			} else {
				f.state.Strand(v)
			}
		}
	}
	return held
}

// standbyCost returns the cost of the hosts that are active only to take restarts.
func (f *failover) standbyCost() (cost float64) {
	counted := map[int32]bool{}
	for _, h := range f.restarts {
		if h != none && !f.state.IsActive(h) && !counted[h] {
			counted[h] = true
			cost += f.idleCost(h)
		}
	}
	return cost
}

func (f *failover) idleCost(h int32) float64 { return f.RunningCost(f.Hosts[h].Type, f.state.Load(h)) }

// fail finds restarts for the VMs of a host, and returns those that get none.
func (f *failover) fail(h int32, withStranded bool) (lost []int32) {
	f.failed, f.vms, f.left = h, f.vms[:0], retries
	for _, v := range f.state.VMsOn(h) {
		if !f.VMs[v].Pinned && (withStranded || !f.state.Stranded(v)) {
			f.vms = append(f.vms, v)
		}
	}
	f.SortLargestFirst(f.vms)
	if !f.search(0) {
		for i, v := range f.vms {
			to, _ := f.choices(v)
			if to == none {
				to = f.wake(f.vms[i:])
			}
			if to == none {
				lost = append(lost, v)
			} else {
				f.restart(v, to, 1)
			}
		}
	}
	for _, v := range f.vms {
		if to := f.restarts[v]; to != none {
			clear(f.extraOn(to))
		}
	}
	return lost
}

// search restarts the VMs from index i on, each on the roomiest host or else on the tightest.
func (f *failover) search(i int) bool {
	if i == len(f.vms) {
		return true
	}
	v := f.vms[i]
	roomiest, tightest := f.choices(v)
	for _, h := range slices.Compact([]int32{roomiest, tightest}) {
		if h == none || f.left <= 0 {
			break
		}
		if f.restart(v, h, 1); f.search(i + 1) {
			return true
		}
		f.restart(v, h, -1)
		f.restarts[v] = none
		f.left--
	}
	return false
}

func (f *failover) extraOn(h int32) []int64 {
	return f.extra[int(h)*len(f.Resources):][:len(f.Resources)]
}

func (f *failover) restart(v, h int32, sign int64) {
	f.restarts[v] = h
	for r, amount := range f.Demand(v) {
		f.extraOn(h)[r] += sign * amount
	}
}

// choices returns the hosts that take VM v with the most and with the least room to spare. A host on standby beats both.
func (f *failover) choices(v int32) (roomiest, tightest int32) {
	if at := slices.IndexFunc(f.standby, func(h int32) bool { return f.takes(v, h) }); at >= 0 {
		return f.standby[at], f.standby[at]
	}
	roomiest, tightest = none, none
	most, least := math.Inf(-1), math.Inf(1)
	for _, h := range f.sheltersOf(v) {
		if !f.takes(v, h) {
			continue
		}
		room := f.roomAfter(h, f.Demand(v))
		if room > most {
			roomiest, most = h, room
		}
		if room < least {
			tightest, least = h, room
		}
	}
	return roomiest, tightest
}

func (f *failover) sheltersOf(v int32) []int32 {
	filter := f.VMs[v].Filter
	hosts, known := f.shelters[filter]
	if !known {
		for i := 0; i < len(f.roomiest) && len(hosts) < shelterHosts; i++ {
			if h := f.roomiest[i]; f.Hosts[h].State != instance.Drain && f.Passes(v, h) {
				hosts = append(hosts, h)
			}
		}
		f.shelters[filter] = hosts
	}
	return hosts
}

// roomAfter returns the least share of a mean host that h would have left of any resource that it has.
func (f *failover) roomAfter(h int32, demand []int64) float64 {
	room := math.MaxFloat64
	for r, free := range f.state.Free(h) {
		if demand != nil {
			free -= demand[r] + f.extraOn(h)[r]
		}
		if f.TypeOf(h).Limit[r] > 0 {
			room = min(room, float64(free)*f.PerMeanHost[r])
		}
	}
	return room
}

func (f *failover) takes(v, h int32) bool {
	free, extra := f.state.Free(h), f.extraOn(h)
	for r, amount := range f.Demand(v) {
		if amount+extra[r] > free[r] {
			return false
		}
	}
	return h != f.failed && f.Allows(v, h) && !slices.ContainsFunc(f.RulesOf(v), func(rule int32) bool { return f.crowded(rule, h) })
}

// crowded reports whether an apart rule by host lets no more of its VMs onto h. Rules by other labels may break in a failure.
func (f *failover) crowded(rule, h int32) bool {
	if r := &f.Rules[rule]; r.Kind != instance.Apart || r.Label != instance.HostLabel {
		return false
	}
	mates := f.state.ApartOn(rule, h)
	for _, u := range f.vms {
		if f.restarts[u] == h && slices.Contains(f.RulesOf(u), rule) {
			mates++
		}
	}
	return mates >= f.Rules[rule].Max
}

// wake puts a host on standby for the first of some VMs: the one that costs least per share of them all that it holds.
func (f *failover) wake(vms []int32) int32 {
	needs := make([]float64, len(f.Resources))
	for _, v := range vms {
		for r, amount := range f.Demand(v) {
			needs[r] += float64(amount)
		}
	}
	best, least := int32(none), math.Inf(1)
	for _, h := range f.state.Asleep() {
		if !f.takes(vms[0], h) {
			continue
		}
		share := 1.0
		for r, need := range needs {
			if need > 0 {
				share = min(share, max(0.01, float64(f.state.Free(h)[r])/need))
			}
		}
		// Of equally cheap ones the largest will serve most other failures.
		price := (f.idleCost(h) + 1e-9) / share / (1 + 1e-6*min(100, f.roomAfter(h, nil)))
		if price < least || (price == least && h < best) {
			best, least = h, price
		}
	}
	if best != none {
		f.standby = append(f.standby, best)
	}
	return best
}
