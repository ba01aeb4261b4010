package consolidate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/solve/simulate"
)

// ladders keeps the open hosts of each type in order of load, in a treap. What a VM adds to a host's draw
// only rises or only falls between two corners of the power curve, so in each such range of load the best
// host is the first from one end that takes the VM.
type ladders struct {
	t         *targets
	roots     []int32 // per type
	rungs     []rung  // per host
	machines  []*simulate.Machine
	slots     *slots
	sorted    []keyed
	stretches []stretch
}

type rung struct {
	load        float64
	own, below  vacancy // of the host, and the best of any in its subtree
	left, right int32
	priority    uint32
}

// vacancy is what rules a host out for most VMs.
type vacancy struct {
	forecast float64
	free     int64 // of the scarce resource
}

func (a vacancy) holds(need vacancy) bool { return a.forecast <= need.forecast && a.free >= need.free }

func newLadders(t *targets) *ladders {
	in := t.c.Instance
	l := &ladders{
		t: t, roots: make([]int32, len(in.HostTypes)), rungs: make([]rung, len(in.Hosts)),
		machines: make([]*simulate.Machine, len(in.HostTypes)), slots: newSlots(t.c.View),
	}
	priorities := rand.NewPCG(1, 1)
	for h, host := range in.Hosts {
		l.rungs[h].priority, l.machines[host.Type] = uint32(priorities.Uint64()), t.c.hosts[h].machine
	}
	return l
}

// fill starts over with the given hosts.
func (l *ladders) fill(hosts []int32) {
	clear(l.slots.counts)
	l.sorted = l.sorted[:0]
	for _, h := range hosts {
		if l.measure(h) {
			l.sorted = append(l.sorted, keyed{l.rungs[h].load, h})
		}
	}
	slices.SortFunc(l.sorted, compareKeys)
	spines := make([][]int32, len(l.roots)) // per type: the path from the root to the fullest host so far
	for _, entry := range l.sorted {
		r, spine := &l.rungs[entry.item], &spines[l.t.c.Instance.Hosts[entry.item].Type]
		r.left, r.right = l.unwind(spine, r.priority), none
		*spine = append(*spine, entry.item)
	}
	for kind := range l.roots {
		l.roots[kind] = l.unwind(&spines[kind], math.MaxUint32)
	}
}

// unwind takes the hosts of lower priority off a spine, and returns the subtree that they make.
func (l *ladders) unwind(spine *[]int32, priority uint32) int32 {
	subtree := int32(none)
	for n := len(*spine); n > 0 && l.rungs[(*spine)[n-1]].priority <= priority; n-- {
		l.rungs[(*spine)[n-1]].right = subtree
		subtree, *spine = l.refresh((*spine)[n-1]), (*spine)[:n-1]
	}
	return subtree
}

// measure sets the rung of host h, and reports whether it has room for any VM and so belongs on a ladder.
func (l *ladders) measure(h int32) bool {
	c, r := l.t.c, &l.rungs[h]
	if r.own.free = l.slots.of(c.Free(h)); r.own.free < l.slots.smallest {
		return false
	}
	if r.load, r.own.forecast = c.hosts[h].allocated, c.hosts[h].forecast; r.load == 0 {
		r.own.forecast = math.Inf(-1)
	}
	l.slots.count(r.own.free, 1)
	return true
}

func (l *ladders) insert(h int32) {
	if root := &l.roots[l.t.c.Instance.Hosts[h].Type]; l.measure(h) {
		*root = l.attach(*root, h)
	}
}

func (l *ladders) remove(h int32) {
	if root, free := &l.roots[l.t.c.Instance.Hosts[h].Type], l.rungs[h].own.free; free >= l.slots.smallest {
		l.slots.count(free, -1)
		*root = l.detach(*root, h)
	}
}

func (l *ladders) precedes(a, b int32) bool {
	return l.rungs[a].load < l.rungs[b].load || l.rungs[a].load == l.rungs[b].load && a < b
}

// side returns the child of node under which host h belongs.
func (l *ladders) side(node, h int32) *int32 {
	if l.precedes(h, node) {
		return &l.rungs[node].left
	}
	return &l.rungs[node].right
}

func (l *ladders) attach(node, h int32) int32 {
	if r := &l.rungs[h]; node == none || r.priority > l.rungs[node].priority {
		r.left, r.right = l.split(node, h)
		return l.refresh(h)
	}
	child := l.side(node, h)
	*child = l.attach(*child, h)
	return l.refresh(node)
}

func (l *ladders) split(node, h int32) (before, after int32) {
	if node == none {
		return none, none
	}
	r := &l.rungs[node]
	if l.precedes(node, h) {
		r.right, after = l.split(r.right, h)
		return l.refresh(node), after
	}
	before, r.left = l.split(r.left, h)
	return before, l.refresh(node)
}

func (l *ladders) detach(node, h int32) int32 {
	if node == h {
		return l.join(l.rungs[h].left, l.rungs[h].right)
	}
	child := l.side(node, h)
	*child = l.detach(*child, h)
	return l.refresh(node)
}

func (l *ladders) join(before, after int32) int32 {
	switch {
	case before == none || after == none:
		return max(before, after)
	case l.rungs[before].priority > l.rungs[after].priority:
		l.rungs[before].right = l.join(l.rungs[before].right, after)
		return l.refresh(before)
	}
	l.rungs[after].left = l.join(before, l.rungs[after].left)
	return l.refresh(after)
}

func (l *ladders) refresh(node int32) int32 {
	r := &l.rungs[node]
	r.below = r.own
	for _, child := range [2]int32{r.left, r.right} {
		if child != none {
			below := &l.rungs[child].below
			if r.below.free = max(r.below.free, below.free); below.forecast < r.below.forecast {
				r.below.forecast = below.forecast
			}
		}
	}
	return node
}
