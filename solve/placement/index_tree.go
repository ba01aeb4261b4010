package placement

import "slices"

// fanout is the most entries or children of a node.
const fanout = 16

// rank is a host's place in an index's order.
type rank struct {
	key      float64
	position int32 // in the index's list of hosts
}

func (r rank) before(o rank) bool {
	return r.key < o.key || (r.key == o.key && r.position < o.position)
}

func compareRanks(a, b rank) int {
	switch {
	case a.before(b):
		return -1
	case b.before(a):
		return 1
	}
	return 0
}

// roomTree is a B-tree of hosts by rank, in which each branch has an envelope of the room below it.
// Envelopes grow at once but shrink only when a search has entered them in vain.
type roomTree struct {
	root   *node
	keys   []float64 // per position
	leafOf []*node   // per position
}

// A node has vacancies if it is a leaf, else branches and an envelope for each.
type node struct {
	vacancies []vacancy
	envelopes []envelope
	branches  []branch
	parent    *node
	loose     bool // whether its envelope may be larger than its contents need
}

type branch struct {
	child *node
	from  rank // no host in the child is before it, unless the child is the first
}

// newRoomTree returns a tree of the given hosts, one for each position. It takes over both lists.
func newRoomTree(vacancies []vacancy, keys []float64) *roomTree {
	t := &roomTree{root: &node{}, keys: keys, leafOf: make([]*node, len(keys))}
	slices.SortFunc(vacancies, func(a, b vacancy) int { return compareRanks(t.rank(a.position), t.rank(b.position)) })
	var row []branch
	for part := range slices.Chunk(vacancies, fanout) {
		row = append(row, t.adopt(&node{vacancies: part}))
	}
	for len(row) > 1 {
		var above []branch
		for part := range slices.Chunk(row, fanout) {
			above = append(above, t.adopt(&node{branches: part}))
		}
		row = above
	}
	if len(row) > 0 {
		t.root = row[0].child
	}
	return t
}

func (t *roomTree) rank(position int32) rank { return rank{t.keys[position], position} }

// adopt links a new node's contents to it, and returns a branch to it.
func (t *roomTree) adopt(n *node) branch {
	if n.branches == nil {
		for _, v := range n.vacancies {
			t.leafOf[v.position] = n
		}
		return branch{n, t.rank(n.vacancies[0].position)}
	}
	n.envelopes = make([]envelope, len(n.branches))
	for i, b := range n.branches {
		b.child.parent, n.envelopes[i] = n, b.child.envelope()
	}
	return branch{n, n.branches[0].from}
}

func (n *node) envelope() (e envelope) {
	for _, v := range n.vacancies {
		e[v.tightest] = e[v.tightest].join(v.room)
	}
	for i := range n.envelopes {
		e.join(&n.envelopes[i])
	}
	return e
}

func (n *node) find(need PackedRoom, accept func(position int32) bool) bool {
	for _, v := range n.vacancies {
		if v.room.Covers(need) && accept(v.position) {
			return true
		}
	}
	for i := range n.envelopes {
		if !n.envelopes[i].covers(need) {
			continue
		}
		child := n.branches[i].child
		if child.find(need, accept) {
			return true
		}
		if child.loose {
			n.envelopes[i], n.loose, child.loose = child.envelope(), true, false
		}
	}
	return false
}

func (t *roomTree) set(v vacancy, key float64) {
	leaf := t.leafOf[v.position]
	i := slices.IndexFunc(leaf.vacancies, func(o vacancy) bool { return o.position == v.position })
	leaf.loose = true
	if key != t.keys[v.position] {
		leaf.vacancies = slices.Delete(leaf.vacancies, i, i+1)
		t.prune(leaf)
		t.keys[v.position] = key
		t.insert(v)
		return
	}
	old := leaf.vacancies[i]
	leaf.vacancies[i] = v
	// An envelope that covers the old room still covers a smaller one, whichever lane is tightest now.
	if !old.room.Covers(v.room) {
		for n := leaf; n.parent != nil; n = n.parent {
			n.parent.widen(n.slot(), v)
		}
	}
}

func (n *node) slot() int {
	return slices.IndexFunc(n.parent.branches, func(b branch) bool { return b.child == n })
}

func (n *node) widen(i int, v vacancy) {
	n.envelopes[i][v.tightest] = n.envelopes[i][v.tightest].join(v.room)
}

// prune drops n and its ancestors as far as they are empty. Thin nodes are left as they are.
func (t *roomTree) prune(n *node) {
	for len(n.vacancies)+len(n.branches) == 0 {
		if n.parent == nil {
			t.root = &node{}
			return
		}
		i, parent := n.slot(), n.parent
		parent.branches = slices.Delete(parent.branches, i, i+1)
		parent.envelopes = slices.Delete(parent.envelopes, i, i+1)
		parent.loose, n = true, parent
	}
}

func (t *roomTree) insert(v vacancy) {
	n, r := t.root, t.rank(v.position)
	for n.branches != nil {
		i := 0
		for i+1 < len(n.branches) && !r.before(n.branches[i+1].from) {
			i++
		}
		n.widen(i, v)
		n = n.branches[i].child
	}
	i, _ := slices.BinarySearchFunc(n.vacancies, r, func(o vacancy, r rank) int {
		return compareRanks(t.rank(o.position), r)
	})
	n.vacancies, t.leafOf[v.position] = slices.Insert(n.vacancies, i, v), n
	for ; len(n.vacancies)+len(n.branches) > fanout; n = n.parent {
		t.split(n)
	}
}

// split moves the second half of a full node to a new sibling.
func (t *roomTree) split(n *node) {
	const half = fanout / 2
	sibling := &node{}
	if n.branches == nil {
		sibling.vacancies = append(make([]vacancy, 0, fanout+1), n.vacancies[half:]...)
		n.vacancies = n.vacancies[:half]
	} else {
		sibling.branches = slices.Clone(n.branches[half:])
		n.branches, n.envelopes = n.branches[:half], n.envelopes[:half]
	}
	added := t.adopt(sibling)
	if n.parent == nil {
		t.root = t.adopt(&node{branches: []branch{{child: n}, added}}).child
		return
	}
	i, parent := n.slot(), n.parent
	sibling.parent, parent.envelopes[i] = parent, n.envelope()
	parent.branches = slices.Insert(parent.branches, i+1, added)
	parent.envelopes = slices.Insert(parent.envelopes, i+1, sibling.envelope())
}
