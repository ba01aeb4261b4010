package bound

import (
	"hash/maphash"
	"slices"
)

// Size is the VMs that have one demand.
type Size struct {
	Demand []int64
	VMs    []int32
}

// sizes groups the VMs by demand, or returns nil if there are more than most groups.
func (r *Relaxation) sizes(most int) (sizes []Size, sizeOf []int32) {
	p := r.Problem
	seed, byHash := maphash.MakeSeed(), map[uint64][]int32{}
	sizeOf = make([]int32, len(p.VMs))
	for i, v := range r.vms {
		demand := p.Demand(v)
		if i > 0 && slices.Equal(demand, p.Demand(r.vms[i-1])) {
			sizeOf[v] = sizeOf[r.vms[i-1]]
		} else {
			var hash uint64
			for _, amount := range demand {
				hash = maphash.Comparable(seed, [2]uint64{hash, uint64(amount)})
			}
			alike := byHash[hash]
			at := slices.IndexFunc(alike, func(size int32) bool { return slices.Equal(sizes[size].Demand, demand) })
			if at < 0 {
				if len(sizes) == most {
					return nil, nil
				}
				at, byHash[hash], sizes = len(alike), append(alike, int32(len(sizes))), append(sizes, Size{Demand: demand})
			}
			sizeOf[v] = byHash[hash][at]
		}
		sizes[sizeOf[v]].VMs = append(sizes[sizeOf[v]].VMs, v)
	}
	return sizes, sizeOf
}
