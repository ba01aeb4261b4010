package plan

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/vmpack/vmpack/solve/placement"
)

// failover finds, for the failure of each host, where its VMs restart.
// It uses the room on active hosts, and keeps a sleeping host on standby only where that is too little.
type failover struct {
	problem  *placement.Problem
	state    *placement.State
	restarts []int32
	standby  []int32
	roomiest []int32          // the active hosts
	index    *placement.Index // of those
	hints    []int32          // per VM: where to try first; may be nil

	failed int32
	vms    []int32           // of the failed host
	left   int               // retries
	ledger *placement.Ledger // of those that restart
}

func newFailover(s *placement.State, hints []int32) *failover {
	p := s.Problem
	f := &failover{
		problem: p, state: s, restarts: slices.Repeat([]int32{none}, len(p.VMs)), roomiest: slices.Clone(s.Active()),
		hints: hints, ledger: placement.NewRestartLedger(s),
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
			if current := f.problem.VMs[v].Current; current != none && current != h {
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

func (f *failover) idleCost(h int32) float64 {
	return f.problem.RunningCost(f.problem.Hosts[h].Type, f.state.Load(h))
}

// fail finds restarts for the VMs of a host, and returns those that get none.
func (f *failover) fail(h int32, withStranded bool) (lost []int32) {
	f.failed, f.vms = h, f.vms[:0]
	for _, v := range f.state.VMsOn(h) {
		if !f.problem.VMs[v].Pinned && (withStranded || !f.state.Stranded(v)) {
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
		f.ledger.Add(v, to, none, -1)
	}
	return lost
}

// salvage restarts what it can, running VMs first and with further hosts on standby, and returns the rest.
func (f *failover) salvage() (lost []int32) {
	isNew := func(v int32) int32 { return -min(0, f.problem.VMs[v].Current) }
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

func (f *failover) restart(v, h int32) {
	f.restarts[v] = h
	f.ledger.Add(v, h, none, 1)
	if !f.state.IsActive(h) && !slices.Contains(f.standby, h) {
		f.standby = append(f.standby, h)
	}
}

func (f *failover) cancel(v int32) {
	f.ledger.Add(v, f.restarts[v], none, -1)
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
	for r := range f.problem.Resources {
		free := f.ledger.Room(h, r)
		if demand != nil {
			free -= demand[r]
		}
		if f.problem.TypeOf(h).Limit[r] > 0 {
			room = min(room, float64(free)*f.problem.PerMeanHost[r])
		}
	}
	return room
}

func (f *failover) takes(v, h int32) bool {
	return h != f.failed && f.ledger.Takes(v, none, h) && f.problem.Allows(v, h) &&
		(f.state.IsActive(h) || f.state.MayWake(h, f.standby))
}

// wake returns a host to put on standby for the first of some VMs: the one that costs
// least per share of them all that it holds.
func (f *failover) wake(vms []int32) int32 {
	needs := make([]float64, len(f.problem.Resources))
	for _, v := range vms {
		for r, amount := range f.problem.Demand(v) {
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
	return best
}
