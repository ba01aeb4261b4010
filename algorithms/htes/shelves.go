package htes

import (
	"iter"
	"math"
	"math/bits"

	"github.com/vmpack/vmpack/solve/placement"
)

// shelves sorts hosts by the resource that they are shortest of, and by how much of it they have left.
// Most hosts in use are nearly full, and a search for room passes over their shelves unseen.
type shelves struct {
	state   *placement.State
	typical []float64   // per resource: the demand of a sample of VMs
	hosts   [][][]int32 // per resource and grade
	spots   map[int32]spot
}

type spot struct{ resource, grade, index int }

// grade is a logarithm of an amount, with four steps to each doubling.
func grade(amount int64) int {
	shift := max(0, bits.Len64(uint64(max(amount, 0)))-3)
	return 4*shift + int(max(amount, 0)>>shift)
}

func newShelves(s *placement.State) *shelves {
	const samples = 256
	p := s.Problem
	// An instance without resources still needs a shelf.
	x := &shelves{state: s, typical: make([]float64, len(p.Resources)), hosts: make([][][]int32, max(1, len(p.Resources))), spots: map[int32]spot{}}
	for v := 0; v < len(p.VMs); v += 1 + len(p.VMs)/samples {
		for r, amount := range p.Demand(int32(v)) {
			x.typical[r] += float64(amount)
		}
	}
	return x
}

func (x *shelves) add(h int32) {
	at, least := spot{}, math.Inf(1)
	for r, free := range x.state.Free(h) {
		// A resource that the host lacks says nothing of how full it is.
		spare := math.MaxFloat64
		if x.typical[r] > 0 && x.state.Problem.TypeOf(h).Full[r] > 0 {
			spare = float64(free) / x.typical[r]
		}
		if spare < least {
			at, least = spot{resource: r, grade: grade(free)}, spare
		}
	}
	grades := &x.hosts[at.resource]
	for len(*grades) <= at.grade {
		*grades = append(*grades, nil)
	}
	at.index = len((*grades)[at.grade])
	(*grades)[at.grade], x.spots[h] = append((*grades)[at.grade], h), at
}

// remove does nothing if host h is on no shelf.
func (x *shelves) remove(h int32) {
	at, shelved := x.spots[h]
	if !shelved {
		return
	}
	shelf := &x.hosts[at.resource][at.grade]
	last := (*shelf)[len(*shelf)-1]
	(*shelf)[at.index], x.spots[last] = last, at
	*shelf = (*shelf)[:len(*shelf)-1]
	delete(x.spots, h)
}

// withRoom yields the hosts that have room for a demand, in no particular order.
func (x *shelves) withRoom(demand []int64) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for r, grades := range x.hosts {
			lowest := 0
			if r < len(demand) {
				lowest = min(grade(demand[r]), len(grades))
			}
			for _, shelf := range grades[lowest:] {
				for _, h := range shelf {
					if placement.Within(demand, x.state.Free(h)) && !yield(h) {
						return
					}
				}
			}
		}
	}
}
