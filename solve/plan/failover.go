package plan

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/solve/placement"
)

// failover finds, for the failure of each host, where its VMs restart.
// It uses the room on active hosts, and keeps a sleeping host on standby only where that is too little.
type failover struct {
	*placement.Problem
	state    *placement.State
	restarts []int32
	standby  []int32
	roomiest []int32          // the active hosts
	index    *placement.Index // of those
	hints    []int32          // per VM: where to try first; may be nil

	failed int32
	vms    []int32 // of the failed host
	left   int     // retries
	extra  []int64 // hosts × resources: the load of the VMs that restart there
}

func newFailover(s *placement.State, hints []int32) *failover {
	p := s.Problem
	f := &failover{
		Problem: p, state: s, restarts: slices.Repeat([]int32{none}, len(p.VMs)), roomiest: slices.Clone(s.Active()),
		hints: hints, extra: make([]int64, len(p.Hosts)*len(p.Resources)),
	}
	rooms := make([]float64, len(p.Hosts))
	for _, h := range f.roomiest {
		rooms[h] = f.roomAfter(h, nil)
	}
	slices.SortFunc(f.roomiest, func(a, b int32) int { return cmp.Or(cmp.Compare(rooms[b], rooms[a]), cmp.Compare(a, b)) })
	f.index = placement.NewIndex(s, f.roomiest, nil)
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
				f.index.Update(h)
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
	f.failed, f.vms = h, f.vms[:0]
	for _, v := range f.state.VMsOn(h) {
		if !f.VMs[v].Pinned && (withStranded || !f.state.Stranded(v)) {
			f.vms = append(f.vms, v)
		}
	}
	if !f.survives() {
		lost = f.salvage()
	}
	for _, v := range f.vms {
		to := f.restarts[v]
		if to == none {
			continue
		}
		clear(f.extraOn(to))
		if !f.state.IsActive(to) && !slices.Contains(f.standby, to) {
			f.standby = append(f.standby, to)
		}
	}
	return lost
}

// salvage restarts what it can, running VMs first and with further hosts on standby, and returns the rest.
func (f *failover) salvage() (lost []int32) {
	isNew := func(v int32) int32 { return -min(0, f.VMs[v].Current) }
	slices.SortStableFunc(f.vms, func(a, b int32) int { return cmp.Compare(isNew(a), isNew(b)) })
	for i, v := range f.vms {
		to := f.firstShelter(v)
		if to == none {
			to = f.wake(f.vms[i:])
		}
		if to == none {
			lost = append(lost, v)
		} else {
			f.restart(v, to)
		}
	}
	return lost
}

func (f *failover) extraOn(h int32) []int64 {
	return f.extra[int(h)*len(f.Resources):][:len(f.Resources)]
}

func (f *failover) restart(v, h int32) {
	f.restarts[v] = h
	for r, amount := range f.Demand(v) {
		f.extraOn(h)[r] += amount
	}
}

func (f *failover) cancel(v int32) {
	for r, amount := range f.Demand(v) {
		f.extraOn(f.restarts[v])[r] -= amount
	}
	f.restarts[v] = none
}

// shelters yields the hosts that take VM v now: those on standby, and then the active ones, the roomiest first.
func (f *failover) shelters(v int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for _, h := range f.standby {
			if f.takes(v, h) && !yield(h) {
				return
			}
		}
		for h := range f.index.Holding(v) {
			if f.takes(v, h) && !yield(h) {
				return
			}
		}
	}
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
