package pricing

import (
	"cmp"
	"math"
	"slices"
)

const leafSeats = 16

// tree is a k-d tree that stays balanced by building a part anew once that has grown lopsided.
type tree struct {
	hostType int32 // of one of the family that it holds
	root     *node
	scales   []float64
	spare    []entry
}

// node has either halves or members. Its box encloses the points below it.
type node struct {
	low, high []float64
	size      int
	parent    *node
	members   []entry

	halves [2]*node
	axis   int // on which the second half begins at the pivot
	pivot  spot
}

// spot orders hosts along an axis.
type spot struct {
	at   float64
	host int32
}

func (s *member) on(axis int) spot { return spot{s.point[axis], s.host} }

func (a spot) compare(b spot) int {
	switch {
	case a.at < b.at:
		return -1
	case a.at > b.at:
		return 1
	}
	return cmp.Compare(a.host, b.host)
}

func newTree(hostType int32, scales []float64) *tree {
	t := &tree{hostType: hostType, scales: scales}
	t.root = t.newNode(nil)
	return t
}

func (t *tree) newNode(parent *node) *node {
	box := make([]float64, 2*len(t.scales))
	n := &node{parent: parent, low: box[:len(t.scales)], high: box[len(t.scales):]}
	n.enclose()
	return n
}

func (n *node) isLeaf() bool { return n.halves[0] == nil }

func (n *node) widen(low, high []float64) {
	for i := range n.low {
		if low[i] < n.low[i] {
			n.low[i] = low[i]
		}
		if high[i] > n.high[i] {
			n.high[i] = high[i]
		}
	}
}

// enclose fits the box and the size of a node to its members or its halves.
func (n *node) enclose() {
	for i := range n.low {
		n.low[i], n.high[i] = math.Inf(1), math.Inf(-1)
	}
	n.size = len(n.members)
	for _, s := range n.members {
		n.widen(s.point, s.point)
	}
	for _, half := range n.halves {
		if half != nil && half.size > 0 {
			n.widen(half.low, half.high)
			n.size += half.size
		}
	}
}

func (t *tree) insert(s entry) {
	var lopsided *node
	n := t.root
	for {
		n.widen(s.point, s.point)
		n.size++
		if n.isLeaf() {
			break
		}
		next := n.halves[min(1, 1+s.on(n.axis).compare(n.pivot))]
		if lopsided == nil && 8*next.size > 7*n.size {
			lopsided = n
		}
		n = next
	}
	n.members, s.leaf = append(n.members, s), n
	if lopsided != nil || n.size > leafSeats {
		n = cmp.Or(lopsided, n)
		t.spare = n.appendSeats(t.spare[:0])
		t.build(n, t.spare)
	}
}

func (n *node) appendSeats(members []entry) []entry {
	if n.isLeaf() {
		return append(members, n.members...)
	}
	return n.halves[1].appendSeats(n.halves[0].appendSeats(members))
}

// build gives a node the members, and halves them again and again along the axis on which they differ most.
func (t *tree) build(n *node, members []entry) {
	n.members, n.halves = members, [2]*node{}
	n.enclose()
	if len(members) <= leafSeats {
		n.members = append(make([]entry, 0, leafSeats+1), members...)
		for _, s := range members {
			s.leaf = n
		}
		return
	}
	widest := -1.0
	for axis, scale := range t.scales {
		if width := scale * (n.high[axis] - n.low[axis]); width > widest {
			n.axis, widest = axis, width
		}
	}
	slices.SortFunc(members, func(a, b entry) int { return a.on(n.axis).compare(b.on(n.axis)) })
	middle := len(members) / 2
	n.members, n.pivot, n.halves = nil, members[middle].on(n.axis), [2]*node{t.newNode(n), t.newNode(n)}
	t.build(n.halves[0], members[:middle])
	t.build(n.halves[1], members[middle:])
}

// touches reports whether the box may shrink without a point.
func (n *node) touches(point []float64) bool {
	for i, at := range point {
		if (at == n.low[i]) != (at == n.high[i]) {
			return true
		}
	}
	return n.size == 0
}

// leave takes a member out of its tree, if it is in one.
func (s *member) leave() {
	n := s.leaf
	if n == nil {
		return
	}
	i := s.indexIn(n.members)
	for n.members, s.leaf = slices.Delete(n.members, i, i+1), nil; n != nil; n = n.parent {
		n.size--
		if n.touches(s.point) {
			n.enclose()
		}
	}
}
