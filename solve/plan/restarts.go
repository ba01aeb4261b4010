package plan

import (
	"cmp"
	"slices"
)

const (
	// mostChoices is how many hosts with room are compared for a VM.
	mostChoices = 32
	// retries is how often one search for the restarts of a failure may go back on a choice.
	retries = 100
)

// survives finds restarts for all VMs at hand, or for none. It tries the quickest ways first.
func (f *failover) survives() bool {
	standby := len(f.standby)
	if f.inTurn(f.hinted) {
		return true
	}
	f.standby = f.standby[:standby]
	if f.inTurn(f.firstShelter) {
		return true
	}
	f.problem.SortLargestFirst(f.vms)
	for _, tightestFirst := range []bool{false, true} {
		f.left = retries
		if f.search(0, tightestFirst) {
			return true
		}
	}
	return false
}

// inTurn restarts each VM on the host that pick returns, and takes all back if that is ever none.
func (f *failover) inTurn(pick func(v int32) int32) bool {
	for i, v := range f.vms {
		to := pick(v)
		if to == none {
			for _, u := range f.vms[:i] {
				f.cancel(u)
			}
			return false
		}
		f.restart(v, to)
	}
	return true
}

func (f *failover) hinted(v int32) int32 {
	if f.hints == nil || f.hints[v] == none || !f.takes(v, f.hints[v]) {
		return none
	}
	return f.hints[v]
}

func (f *failover) firstShelter(v int32) int32 {
	for h := range f.shelters(v) {
		return h
	}
	return none
}

// search restarts the VMs from index i on, depth first.
func (f *failover) search(i int, tightestFirst bool) bool {
	if i == len(f.vms) {
		return true
	}
	v := f.vms[i]
	choices := f.choices(v)
	if tightestFirst {
		slices.Reverse(choices)
	}
	for _, c := range choices {
		f.restart(v, c.host)
		if f.search(i+1, tightestFirst) {
			return true
		}
		f.cancel(v)
		f.left--
		if f.left <= 0 {
			break
		}
	}
	return false
}

type choice struct {
	host int32
	room float64
}

// choices returns hosts that take VM v, the one with the most room to spare first.
func (f *failover) choices(v int32) (choices []choice) {
	for h := range f.shelters(v) {
		choices = append(choices, choice{h, f.roomAfter(h, f.problem.Demand(v))})
		if len(choices) == mostChoices {
			break
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.room, a.room) })
	return choices
}
