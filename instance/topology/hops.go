package topology

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// maxTabled host classes take 128 MiB once every row of their table has been asked for.
	maxTabled = 8192
	// notTabled stands in a row for a distance that is too long for it, or infinite.
	notTabled = math.MaxUint16

	// A slot of the pair cache holds two classes and their distance.
	slotBits     = 20
	classBits    = 25
	distanceBits = 64 - 2*classBits
)

// Hops returns the number of links on the shortest path between two nodes.
// Where there is no path it returns Nodes(), which is longer than any.
//
// Nodes with the same neighbors, such as the hosts of a rack, form a class. With up to 8,192
// classes of hosts, the answer for two hosts comes from a table whose rows are filled on first
// use. Beyond that it takes a search from both ends, and recent answers are remembered.
func (g *Graph) Hops(a, b int32) int {
	d := g.distances
	from, to := d.class[a], d.class[b]
	switch {
	case a == b:
		return 0
	case int(max(from, to)) < len(d.rows):
		if hops := d.row(from)[to]; hops != notTabled {
			return int(hops)
		}
	}
	if hops := d.pair(min(from, to), max(from, to)); hops != unseen {
		return int(hops)
	}
	return g.Nodes()
}

// distances measures paths between different nodes in the smaller graph of their classes.
type distances struct {
	class []int32 // per node; the classes of hosts come first
	links adjacency
	rows  []atomic.Pointer[[]uint16] // per class of hosts; empty if those are too many
	slots func() []atomic.Uint64
	walks sync.Pool // of *[2]walk
}

func newDistances(links adjacency, hosts int) *distances {
	d := &distances{
		class: make([]int32, links.nodes()),
		links: adjacency{starts: []int32{0}},
		slots: sync.OnceValue(func() []atomic.Uint64 { return make([]atomic.Uint64, 1<<slotBits) }),
		walks: sync.Pool{New: func() any { return new([2]walk) }},
	}
	classes := map[string]int32{}
	var firsts []int32
	var key []byte
	for node := range int32(links.nodes()) {
		key = key[:0]
		for _, neighbor := range links.of(node) {
			key = binary.AppendUvarint(key, uint64(neighbor))
		}
		class, ok := classes[string(key)]
		if !ok {
			class = int32(len(firsts))
			classes[string(key)], firsts = class, append(firsts, node)
		}
		d.class[node] = class
	}
	for _, node := range firsts {
		// A neighbor of one node of a class is a neighbor of all, so their first stands for them.
		for _, neighbor := range links.of(node) {
			if class := d.class[neighbor]; firsts[class] == neighbor {
				d.links.targets = append(d.links.targets, class)
			}
		}
		d.links.endNode()
	}
	if hostClasses, _ := slices.BinarySearch(firsts, int32(hosts)); hostClasses <= maxTabled {
		d.rows = make([]atomic.Pointer[[]uint16], hostClasses)
	}
	return d
}

func (d *distances) row(from int32) []uint16 {
	if row := d.rows[from].Load(); row != nil {
		return *row
	}
	return d.fillRow(from)
}

// fillRow may run twice at once for one class; both runs store the same numbers.
func (d *distances) fillRow(from int32) []uint16 {
	walks := d.walks.Get().(*[2]walk)
	defer d.walks.Put(walks)
	walks[0].cover(d.links, from)
	row := make([]uint16, len(d.rows))
	for to := range row {
		row[to] = uint16(min(uint32(walks[0].depth[to]), notTabled))
	}
	row[from] = uint16(min(uint32(d.within(from)), notTabled))
	d.rows[from].Store(&row)
	return row
}

// within returns the distance between two nodes of one class: there and back over any neighbor.
func (d *distances) within(class int32) int32 {
	if len(d.links.of(class)) == 0 {
		return unseen
	}
	return 2
}

// pair returns the distance between the classes low ≤ high, or unseen.
func (d *distances) pair(low, high int32) int32 {
	if low == high {
		return d.within(low)
	}
	const fibonacci = 0x9e3779b97f4a7c15
	key := uint64(low)<<classBits | uint64(high)
	slot := &d.slots()[key*fibonacci>>(64-slotBits)]
	cacheable := high < 1<<classBits
	if held := slot.Load(); cacheable && held>>distanceBits == key {
		return int32(held&(1<<distanceBits-1)) - 1
	}
	walks := d.walks.Get().(*[2]walk)
	hops := meet(d.links, &walks[0], &walks[1], low, high)
	d.walks.Put(walks)
	if cacheable && hops+1 < 1<<distanceBits {
		slot.Store(key<<distanceBits | uint64(hops+1))
	}
	return hops
}
