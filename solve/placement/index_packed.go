package placement

import (
	"cmp"
	"math"
	"slices"
)

// A PackedRoom packs rounded amounts of four resources into one word, so that one subtraction compares them all.
// Rounding keeps their order: if a demand is within some room, the room's word covers the demand's.
// The zero word covers no demand.
type PackedRoom uint64

const (
	lanes     = 4
	laneBits  = 16
	guardBits = 0x8000_8000_8000_8000 // the top bit of each lane, which catches its borrow
)

// Covers reports false only if the need is not within the room s.
func (s PackedRoom) Covers(need PackedRoom) bool { return ((s|guardBits)-need)&guardBits == guardBits }

// join returns the larger amount in every lane.
func (s PackedRoom) join(o PackedRoom) PackedRoom {
	larger := ((s | guardBits) - o) & guardBits
	keep := larger - larger>>(laneBits-1)
	return s&keep | o&^keep
}

// level is a logarithm of an amount with nine bits after the point: 1 for 0, and 0 for less.
func level(amount int64) PackedRoom {
	const mantissaBits, keptBits, exponentBias = 52, 9, 1023
	if amount < 0 {
		return 0
	}
	return PackedRoom(math.Float64bits(float64(amount+1))>>(mantissaBits-keptBits) - exponentBias<<keptBits + 1)
}

// An envelope bounds the room of many hosts, with one word for those that are shortest of each resource.
// A single maximum would join the CPU of one host to the memory of another, and rule out almost nothing.
type envelope [lanes]PackedRoom

func (e *envelope) covers(need PackedRoom) bool {
	return e[0].Covers(need) || e[1].Covers(need) || e[2].Covers(need) || e[3].Covers(need)
}

func (e *envelope) join(o *envelope) {
	for i := range e {
		e[i] = e[i].join(o[i])
	}
}

// roomPacker packs the rooms of one problem. The lanes hold its scarcest resources. If there are
// fewer than four, the last lane holds their sum, which rules out hosts that are low on all of them.
type roomPacker struct {
	resources []int          // per lane
	typical   [lanes]int     // per lane: the level of the mean demand
	weights   [lanes]float64 // per lane: what a unit adds to the sum
}

// Pack returns the word of a demand, or of some room.
func (p *Problem) Pack(amounts []int64) PackedRoom {
	s, _ := p.roomPacker.draw(amounts, amounts)
	return s
}

func newRoomPacker(p *Problem) roomPacker {
	const meanHostSum = 1 << 24
	mean := p.Asked.Mean
	resources := make([]int, p.resources)
	for r := range resources {
		resources[r] = r
	}
	slices.SortStableFunc(resources, func(a, b int) int {
		return cmp.Compare(mean[b]*p.PerMeanHost[b], mean[a]*p.PerMeanHost[a])
	})
	k := roomPacker{resources: resources[:min(lanes, len(resources))]}
	for lane, r := range k.resources {
		k.typical[lane], k.weights[lane] = int(level(int64(mean[r]))), meanHostSum*p.PerMeanHost[r]
	}
	return k
}

// draw packs amounts, each cut off at its limit, and names the lane that is lowest for its typical demand.
func (k *roomPacker) draw(amounts, limits []int64) (s PackedRoom, tightest uint8) {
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
