package bound

import (
	"hash/maphash"
	"slices"

	"github.com/vmpack/vmpack/instance"
)

// Size is the VMs that have one demand and one filter.
type Size struct {
	Demand []int64
	VMs    []int32

	barred []bool // per class: whether the filter rules out all of its hosts; nil without a filter
}

// mostAsked is the size of a class beyond which it passes every filter unasked.
const mostAsked = 256

func (r *Relaxation) barredClasses(v int32) (barred []bool) {
	if r.Problem.VMs[v].Filter == instance.None {
		return nil
	}
	for _, class := range r.Classes {
		barred = append(barred, len(class.Hosts) <= mostAsked && !slices.ContainsFunc(class.Hosts, func(h int32) bool {
			return r.Problem.Passes(v, h)
		}))
	}
	return barred
}

// sizes groups the VMs, or returns nil if there are more than most groups.
func (r *Relaxation) sizes(most int) (sizes []Size, sizeOf []int32) {
	p := r.Problem
	seed, byHash := maphash.MakeSeed(), map[uint64][]int32{}
	sizeOf = make([]int32, len(p.VMs))
	same := func(u, v int32) bool {
		return p.VMs[u].Filter == p.VMs[v].Filter && slices.Equal(p.Demand(u), p.Demand(v))
	}
	for i, v := range r.vms {
		demand := p.Demand(v)
		if i > 0 && same(v, r.vms[i-1]) {
			sizeOf[v] = sizeOf[r.vms[i-1]]
		} else {
			hash := uint64(p.VMs[v].Filter)
			for _, amount := range demand {
				hash = maphash.Comparable(seed, [2]uint64{hash, uint64(amount)})
			}
			alike := byHash[hash]
			at := slices.IndexFunc(alike, func(size int32) bool { return same(v, sizes[size].VMs[0]) })
			if at < 0 {
				if len(sizes) == most {
					return nil, nil
				}
				at, byHash[hash], sizes = len(alike), append(alike, int32(len(sizes))),
					append(sizes, Size{Demand: demand, barred: r.barredClasses(v)})
			}
			sizeOf[v] = byHash[hash][at]
		}
		sizes[sizeOf[v]].VMs = append(sizes[sizeOf[v]].VMs, v)
	}
	return sizes, sizeOf
}
