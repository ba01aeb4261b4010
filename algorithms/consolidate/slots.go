package consolidate

import (
	"slices"

	"github.com/vmpack/vmpack/solve/simulate"
)

// slots counts how many VMs of some sizes the open hosts have room for, in the resource besides cpu that runs out first.
// Where that resource binds, it shows quickly that nearly no host can be emptied.
type slots struct {
	resource int     // or none
	sizes    []int64 // ascending, above 0
	counts   []int64 // per size
	smallest int64   // the least that a VM takes
	rank     []int8  // per VM: how many of the sizes it reaches
}

const mostSizes = 8

func newSlots(w *simulate.View) *slots {
	s := &slots{resource: scarcest(w), rank: make([]int8, len(w.Instance.VMs))}
	if s.resource == none {
		return s
	}
	var sizes []int64
	for v := range int32(len(s.rank)) {
		sizes = append(sizes, w.Demand(v)[s.resource])
	}
	slices.Sort(sizes)
	s.smallest, sizes = sizes[0], slices.DeleteFunc(slices.Compact(sizes), func(size int64) bool { return size == 0 })
	for i := range min(mostSizes, len(sizes)) {
		s.sizes = append(s.sizes, sizes[i*len(sizes)/min(mostSizes, len(sizes))])
	}
	for v := range s.rank {
		rank, _ := slices.BinarySearch(s.sizes, w.Demand(int32(v))[s.resource]+1)
		s.rank[v] = int8(rank)
	}
	s.counts = make([]int64, len(s.sizes))
	return s
}

// scarcest returns the resource besides cpu of which the running VMs take the largest share, or none.
func scarcest(w *simulate.View) int {
	in, scarce, highest := w.Instance, none, 0.0
	for r := range in.Resources {
		taken, room := 0.0, 0.0
		for h := range int32(len(in.Hosts)) {
			for _, v := range w.VMsOn(h) {
				taken += float64(w.Demand(v)[r])
			}
			room += float64(in.TypeOf(h).Limit[r])
		}
		if taken > highest*room {
			scarce, highest = r, taken/room
		}
	}
	return scarce
}

// of picks the scarce resource from amounts.
func (s *slots) of(amounts []int64) int64 {
	if s.resource == none {
		return 0
	}
	return amounts[s.resource]
}

// count adds the slots in a host's free room (sign 1), or takes them away (sign −1).
func (s *slots) count(free, sign int64) {
	for i, size := range s.sizes {
		if free >= size {
			s.counts[i] += sign * slotsIn(free, size)
		}
	}
}

func slotsIn(free, size int64) int64 {
	const plenty = 1 << 32 // so that sums cannot overflow
	return min(max(0, free/size), plenty)
}

// lackRoomFor reports whether the VMs of a host with so much free room are more than the other hosts have slots for.
func (s *slots) lackRoomFor(vms []int32, free int64) bool {
	var byRank [mostSizes + 1]int64
	for _, v := range vms {
		byRank[s.rank[v]]++
	}
	needed := int64(0)
	for i, size := range slices.Backward(s.sizes) {
		needed += byRank[i+1]
		if needed > 0 && (needed > s.counts[i] || needed > s.counts[i]-slotsIn(free, size)) {
			return true
		}
	}
	return false
}
