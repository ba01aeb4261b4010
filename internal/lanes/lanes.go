// Package lanes packs resource vectors into two machine words, so that a few operations
// measure the overload of ten resources.
//
// Large amounts are scaled down and resources past the tenth are left out, always so that an
// overload seems no larger than it is. A test on lanes rules a candidate out;
// whether it is in is for the exact integers to say.
package lanes

import "math"

const (
	width   = 12
	perWord = 5
	ones    = 0x001_001_001_001_001
	guards  = ones << (width - 1)
	// top is the largest amount in a lane; sums of two, with a margin, stay under the guard bit.
	top = 1000
)

// Vector is a packed demand or strain.
type Vector struct{ Low, High uint64 }

// Packer packs the vectors of one problem.
type Packer struct {
	limits []int64   // of the resources that have a lane
	scales []float64 // of all resources; whole where amounts are exact
}

// NewPacker takes the largest amount that matters of each resource.
func NewPacker(limits []int64) *Packer {
	p := &Packer{limits: limits[:min(len(limits), 2*perWord)]}
	for _, limit := range limits {
		scale := top / float64(max(1, limit))
		if scale > 1 {
			scale = math.Floor(scale)
		}
		p.scales = append(p.scales, scale)
	}
	return p
}

// Wide reports whether High holds anything.
func (p *Packer) Wide() bool { return len(p.limits) > perWord }

func (v *Vector) add(lane int, amount int64) {
	if lane < perWord {
		v.Low += uint64(amount) << (width * lane)
	} else {
		v.High += uint64(amount) << (width * (lane - perWord))
	}
}

func (p *Packer) scaled(r int, amount int64) int64 {
	return int64(float64(min(max(amount, -p.limits[r]), p.limits[r])) * p.scales[r])
}

// Demand packs what a VM takes.
func (p *Packer) Demand(amounts []int64) (v Vector) {
	for r := range p.limits {
		v.add(r, p.scaled(r, amounts[r]))
	}
	return v
}

// Strain packs how far a host is over its limits, given what it has free, for Excess.
// One Demand may be added to its words, and one taken away.
func (p *Packer) Strain(free []int64) Vector {
	// Rounding the room and two demands down can overstate the excess by this much.
	const margin = 3
	v := Vector{guards - ones, guards - ones}
	for r := range p.limits {
		amount := p.scaled(r, free[r])
		if p.scales[r] < 1 {
			amount += margin
		}
		v.add(r, -amount)
	}
	return v
}

// Excess keeps, of one word of a strain, the lanes that are over their limit, each raised by toll−1.
func Excess(strain, toll uint64) uint64 {
	over := strain & guards
	flags := over >> (width - 1)
	return strain&(over-flags) + flags*toll
}

// Sum adds up the lanes of a word. It wraps around, and so understates, from 4096.
func Sum(word uint64) int32 { return int32(word * ones >> (width * (perWord - 1)) & (1<<width - 1)) }

// Scale returns the lane units per unit of a resource. They bring its limit to between 500 and 1000.
func (p *Packer) Scale(r int) float64 { return p.scales[r] }
