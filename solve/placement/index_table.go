package placement

import "math/bits"

const (
	// A table has steps in each lane, spread evenly over 16 octaves around the typical demand.
	steps     = 256
	stepShift = 5
	// A cursor serves all needs whose steps are the same but for the last cellShift bits.
	cellShift  = 2
	cursorBits = 14
)

// roomTable serves many hosts in a fixed order. For each lane and step it has a row of bits, one for each
// host with at least that room, so the hosts that can cover a need are the intersection of a few rows.
// Where thousands of hosts nearly fit, reading rows beats wandering through a tree.
type roomTable struct {
	lanes  int
	bottom [lanes]int   // per lane: the level of step 0
	rooms  []PackedRoom // per position
	words  int          // in a row
	rows   []uint64     // lanes × steps × words

	cursors []cursor // by a hash of the cell
	era     uint32   // counts the times that some room has grown, which outdates all cursors
}

// A cursor says that no host before some word reaches a cell's steps.
type cursor struct{ cell, era, word uint32 }

func newRoomTable(vacancies []vacancy, k *roomPacker) *roomTable {
	t := &roomTable{
		lanes: max(1, len(k.resources)), rooms: make([]PackedRoom, len(vacancies)), words: (len(vacancies) + 63) / 64,
		cursors: make([]cursor, 1<<cursorBits),
	}
	t.rows = make([]uint64, t.lanes*steps*t.words)
	for lane := range t.lanes {
		t.bottom[lane] = k.typical[lane] - steps/2<<stepShift
		for _, v := range vacancies {
			t.rooms[v.position] = v.room
			if height := t.height(v.room, lane); height > 0 {
				t.row(lane, height-1)[v.position/64] |= 1 << (v.position % 64)
			}
		}
		for step := steps - 1; step > 0; step-- {
			below := t.row(lane, step-1)
			for w, hosts := range t.row(lane, step) {
				below[w] |= hosts
			}
		}
	}
	return t
}

func (t *roomTable) row(lane, step int) []uint64 {
	return t.rows[(lane*steps+step)*t.words:][:t.words]
}

// height returns how many steps of a lane a packed room reaches.
func (t *roomTable) height(s PackedRoom, lane int) int {
	level := int(uint16(s >> (lane * laneBits)))
	if level == 0 {
		return 0
	}
	return 1 + min(max(0, (level-t.bottom[lane])>>stepShift), steps-1)
}

func (t *roomTable) set(v vacancy) {
	old := t.rooms[v.position]
	t.rooms[v.position] = v.room
	if !old.Covers(v.room) {
		t.era++
	}
	word, bit := int(v.position/64), uint64(1)<<(v.position%64)
	for lane := range t.lanes {
		before, after := t.height(old, lane), t.height(v.room, lane)
		for step := min(before, after); step < max(before, after); step++ {
			t.rows[(lane*steps+step)*t.words+word] ^= bit
		}
	}
}

func (t *roomTable) find(need PackedRoom, accept func(position int32) bool) bool {
	var fine, coarse [lanes][]uint64
	cell := uint32(0)
	for i := range lanes {
		lane := min(i, t.lanes-1)
		step := t.height(need, lane) - 1
		fine[i], coarse[i] = t.row(lane, step), t.row(lane, step>>cellShift<<cellShift)
		cell = cell*steps + uint32(step>>cellShift)
	}
	const goldenRatio = 0x9e3779b9
	c := &t.cursors[cell*goldenRatio>>(32-cursorBits)]
	if c.cell != cell || c.era != t.era {
		*c = cursor{cell: cell, era: t.era}
	}
	w, _ := intersect(&coarse, int(c.word))
	for c.word = uint32(w); w < t.words; w++ {
		var hosts uint64
		for w, hosts = intersect(&fine, w); hosts != 0; hosts &= hosts - 1 {
			if position := int32(64*w + bits.TrailingZeros64(hosts)); t.rooms[position].Covers(need) && accept(position) {
				return true
			}
		}
	}
	return false
}

// intersect returns the first word from w on in which all rows share some bits, and those bits.
func intersect(rows *[lanes][]uint64, w int) (int, uint64) {
	a := rows[0]
	b, c, d := rows[1][:len(a)], rows[2][:len(a)], rows[3][:len(a)]
	for ; uint(w) < uint(len(a)); w++ {
		if shared := a[w] & b[w] & c[w] & d[w]; shared != 0 {
			return w, shared
		}
	}
	return len(a), 0
}
