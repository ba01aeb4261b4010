package placement

import (
	"cmp"
	"math"
	"slices"
)

// A Sketch packs rounded amounts of four resources into one word, so that one subtraction compares them all.
// Rounding keeps their order: if a demand is within some room, the room's sketch covers the demand's.
// The zero sketch covers no demand.
type Sketch uint64

const (
	lanes     = 4
	laneBits  = 16
	guardBits = 0x8000_8000_8000_8000 // the top bit of each lane, which catches its borrow
)

// Covers reports false only if the need is not within the room s.
func (s Sketch) Covers(need Sketch) bool { return ((s|guardBits)-need)&guardBits == guardBits }

// join returns the larger amount in every lane.
func (s Sketch) join(o Sketch) Sketch {
	larger := ((s | guardBits) - o) & guardBits
	keep := larger - larger>>(laneBits-1)
	return s&keep | o&^keep
}

// level is a logarithm of an amount with nine bits after the point: 1 for 0, and 0 for less.
func level(amount int64) Sketch {
	const mantissaBits, keptBits, exponentBias = 52, 9, 1023
	if amount < 0 {
		return 0
	}
	return Sketch(math.Float64bits(float64(amount+1))>>(mantissaBits-keptBits) - exponentBias<<keptBits + 1)
}

// An envelope bounds the room of many hosts, with one sketch for those that are shortest of each resource.
// A single maximum would join the CPU of one host to the memory of another, and rule out almost nothing.
type envelope [lanes]Sketch

func (e *envelope) covers(need Sketch) bool {
	return e[0].Covers(need) || e[1].Covers(need) || e[2].Covers(need) || e[3].Covers(need)
}

func (e *envelope) join(o *envelope) {
	for i := range e {
		e[i] = e[i].join(o[i])
	}
}

// sketcher draws the sketches of one problem. The lanes hold its scarcest resources. If there are
// fewer than four, the last lane holds their sum, which rules out hosts that are low on all of them.
type sketcher struct {
	resources []int          // per lane
	typical   [lanes]int     // per lane: the level of the mean demand
	weights   [lanes]float64 // per lane: what a unit adds to the sum
}

// Sketch returns that of a demand, or of some room.
func (p *Problem) Sketch(amounts []int64) Sketch {
	s, _ := p.sketcher.draw(amounts, amounts)
	return s
}

func newSketcher(p *Problem) sketcher {
	const meanHostSum = 1 << 24
	mean := p.Asked.Mean
	resources := make([]int, p.resources)
	for r := range resources {
		resources[r] = r
	}
	slices.SortStableFunc(resources, func(a, b int) int {
		return cmp.Compare(mean[b]*p.PerMeanHost[b], mean[a]*p.PerMeanHost[a])
	})
	k := sketcher{resources: resources[:min(lanes, len(resources))]}
	for lane, r := range k.resources {
		k.typical[lane], k.weights[lane] = int(level(int64(mean[r]))), meanHostSum*p.PerMeanHost[r]
	}
	return k
}

// draw sketches amounts, each cut off at its limit, and names the lane that is lowest for its typical demand.
func (k *sketcher) draw(amounts, limits []int64) (s Sketch, tightest uint8) {
	least, sum := math.MaxInt, 0.0
	for lane, r := range k.resources {
		amount := min(amounts[r], limits[r])
		sum += float64(amount) * k.weights[lane]
		s |= level(amount) << (lane * laneBits)
		if spare := int(level(amount)) - k.typical[lane]; spare < least && limits[r] > 0 {
			least, tightest = spare, uint8(lane)
		}
	}
	if len(k.resources) < lanes {
		s |= level(int64(min(max(sum, 0), 1<<60))) << ((lanes - 1) * laneBits)
	}
	return s, tightest
}
