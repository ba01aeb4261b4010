package consolidate

import (
	"cmp"
	"slices"

	"github.com/vmpack/vmpack/solve/simulate"
)

// hostsByRoom keeps the hosts that may take VMs in order of their free CPU, to find the tightest fit.
type hostsByRoom struct {
	w      *simulate.View
	free   func(h int32) float64
	list   []keyed
	listed []float64 // per host: the free CPU under which it is in the list, or −1
	least  []int64   // per resource: the smallest demand of a running VM
}

// keyed is a host or a VM with a number to sort it by.
type keyed struct {
	key  float64
	item int32
}

func compareKeys(a, b keyed) int {
	switch {
	case a.key < b.key:
		return -1
	case a.key > b.key:
		return 1
	}
	return int(a.item - b.item)
}

func newHostsByRoom(w *simulate.View, hosts []int32, free func(h int32) float64) *hostsByRoom {
	r := &hostsByRoom{w: w, free: free, listed: slices.Repeat([]float64{-1}, len(w.Instance.Hosts))}
	for _, h := range hosts {
		for _, v := range w.VMsOn(h) {
			if r.least == nil {
				r.least = slices.Clone(w.Demand(v))
			}
			for k, amount := range w.Demand(v) {
				r.least[k] = min(r.least[k], amount)
			}
		}
	}
	for _, h := range hosts {
		if r.usable(h) {
			r.list, r.listed[h] = append(r.list, keyed{free(h), h}), free(h)
		}
	}
	slices.SortFunc(r.list, compareKeys)
	return r
}

func (r *hostsByRoom) usable(h int32) bool {
	for k, amount := range r.least {
		if r.w.Free(h)[k] < amount {
			return false
		}
	}
	return r.free(h) >= 0
}

func (r *hostsByRoom) remove(h int32) {
	if free := r.listed[h]; free >= 0 {
		i, _ := slices.BinarySearchFunc(r.list, keyed{free, h}, compareKeys)
		r.list, r.listed[h] = slices.Delete(r.list, i, i+1), -1
	}
}

// update lists host h under the room that it has now.
func (r *hostsByRoom) update(h int32) {
	r.remove(h)
	if r.usable(h) {
		entry := keyed{r.free(h), h}
		i, _ := slices.BinarySearchFunc(r.list, entry, compareKeys)
		r.list, r.listed[h] = slices.Insert(r.list, i, entry), entry.key
	}
}

// moves is how a policy measures and books a move.
type moves struct {
	size  func(v int32) float64 // the least free CPU that the VM needs
	takes func(v, target int32) bool
	add   func(v, target int32, sign float64)
	keep  func(target int32) // hears of the targets of a host that has been emptied
}

func (m moves) largestFirst(vms []int32) []int32 {
	return slices.SortedStableFunc(slices.Values(vms), func(a, b int32) int { return cmp.Compare(m.size(b), m.size(a)) })
}

// closeLook is the number of refusals after which a search strides over ever more hosts.
const closeLook = 32

// tightest returns the host with about the least room that takes VM v, or none.
func (r *hostsByRoom) tightest(v int32, m moves) int32 {
	from, _ := slices.BinarySearchFunc(r.list, keyed{m.size(v), none}, compareKeys)
	for i := from; i < len(r.list); i += 1 + (i-from)/closeLook {
		if h := r.list[i].item; m.takes(v, h) && r.w.Fits(v, h) {
			return h
		}
	}
	return none
}

// roomiest returns the host with about the most room that takes VM v, or none.
func (r *hostsByRoom) roomiest(v int32, m moves) int32 {
	for i := 0; i < len(r.list); i += 1 + i/closeLook {
		if h := r.list[len(r.list)-1-i].item; m.takes(v, h) && r.w.Fits(v, h) {
			return h
		}
	}
	return none
}

func (r *hostsByRoom) move(v, target int32, m moves) {
	r.w.Move(v, target)
	m.add(v, target, 1)
	r.update(target)
}

// empty moves all of the VMs off host h, the largest first, or none of them.
func (r *hostsByRoom) empty(h int32, vms []int32, m moves) bool {
	vms = m.largestFirst(vms)
	r.remove(h)
	var targets []int32
	emptied := r.w.Attempt(func() bool {
		for _, v := range vms {
			target := r.tightest(v, m)
			if target == none || !r.w.Movable(v) {
				return false
			}
			targets = append(targets, target)
			r.move(v, target, m)
		}
		return true
	})
	for i, target := range targets {
		if emptied {
			m.keep(target)
		} else {
			m.add(vms[i], target, -1)
			r.update(target)
		}
	}
	if !emptied {
		r.update(h)
	}
	return emptied
}
