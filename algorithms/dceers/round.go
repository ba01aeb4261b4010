package dceers

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/algorithms/internal/rebuild"
	"github.com/vmpack/vmpack/solve/placement"
)

// rounding turns a flow into a placement of whole VMs.
type rounding struct {
	commodityOf []int32            // per VM, or None
	owed        [][]float64        // per commodity and pool: the VMs that the flow has yet to bring there
	pools       []*placement.Index // the hosts that the master switched on
	fleet       *placement.Index   // those, then all others
}

// round places the VMs, largest first, by first fit in the pool that the flow owes most of their kind.
// A VM that finds no room there takes any host that is on, or else switches on another.
// It reports whether the state is a result.
func round(s *placement.State, m *model, f *flow, stopped func() bool) bool {
	p := s.Problem
	r := rounding{commodityOf: slices.Repeat([]int32{placement.None}, len(p.VMs))}
	poolOf := slices.Repeat([]int32{placement.None}, len(p.Hosts)) // of the hosts that are on
	for i, from := range m.pools {
		for _, h := range from.hosts[:int(f.hosts[i])] {
			poolOf[h] = int32(i)
		}
	}
	for k, c := range m.commodities {
		owed := floats.ScaleTo(make([]float64, len(m.pools)), float64(len(c.vms)), f.shares[k])
		for _, v := range c.vms {
			r.commodityOf[v] = int32(k)
			// A running VM stays where it is if its host stays on.
			if h := p.VMs[v].Current; h != placement.None && poolOf[h] != placement.None && s.Fits(v, h) {
				s.Move(v, h)
				owed[poolOf[h]]--
			}
		}
		r.owed = append(r.owed, owed)
	}
	for i, from := range m.pools {
		r.pools = append(r.pools, placement.NewIndex(s, from.hosts[:int(f.hosts[i])], nil))
	}
	r.fleet = placement.NewIndex(s, fallbackOrder(s, poolOf), nil)

	vms := s.Unplaced()
	p.SortLargestFirst(vms)
	return rebuild.Complete(s, vms, placement.Chooser{Pick: r.pick, Stopped: stopped, Changed: func(h int32) {
		r.fleet.Update(h)
		if poolOf[h] != placement.None {
			r.pools[poolOf[h]].Update(h)
		}
	}})
}

func (r *rounding) pick(v int32) int32 {
	if k := r.commodityOf[v]; k != placement.None {
		pool := floats.MaxIdx(r.owed[k])
		r.owed[k][pool]--
		if h := r.pools[pool].First(v); h != placement.None {
			return h
		}
	}
	return r.fleet.First(v)
}

// fallbackOrder returns the hosts that are on, then the others by their cost at full load for their capacity.
func fallbackOrder(s *placement.State, poolOf []int32) []int32 {
	p := s.Problem
	var on, off []int32
	for h, pool := range poolOf {
		if pool != placement.None || s.IsActive(int32(h)) {
			on = append(on, int32(h))
		} else {
			off = append(off, int32(h))
		}
	}
	var prices []float64
	for _, traits := range hostTraits(p) {
		prices = append(prices, traits[len(traits)-1]/max(floats.Sum(traits[:len(p.Resources)]), tolerance))
	}
	slices.SortStableFunc(off, func(a, b int32) int {
		return cmp.Compare(prices[p.Hosts[a].Type], prices[p.Hosts[b].Type])
	})
	return append(on, off...)
}
