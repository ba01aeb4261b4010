package greedy

import (
	"math"

	"github.com/vmpack/vmpack/solve/placement"
)

const leafVMs = 16

// demandTree is a k-d tree of the VMs that wait for a host. The box around the demands below a node
// tells whether any of them can fit, and bounds their dot products.
//
// Node 1 spans all VMs, and node n has the halves 2n and 2n+1.
type demandTree struct {
	state   *placement.State
	vms     []int32 // None where one has been taken
	demands []int64 // of the vms, which a search so finds side by side
	boxes   []int64 // per node: the least demand for each resource, then the largest

	// The search under way.
	host    int32
	free    []int64
	weights []float64 // what a unit of each resource adds to the product
	found   int       // index into vms
	product float64
}

// span is a node with its part of the VMs.
type span struct{ node, from, to int }

func (n span) isLeaf() bool { return n.to-n.from <= leafVMs }

func (n span) halves() (left, right span) {
	middle := (n.from + n.to) / 2
	return span{2 * n.node, n.from, middle}, span{2*n.node + 1, middle, n.to}
}

func newDemandTree(s *placement.State, vms []int32) *demandTree {
	resources, nodes := len(s.Problem.Resources), 2
	for size := len(vms); size > leafVMs; size = (size + 1) / 2 {
		nodes *= 2
	}
	t := &demandTree{state: s, vms: vms, boxes: make([]int64, nodes*2*resources), weights: make([]float64, resources)}
	t.divide(t.root())
	t.demands = make([]int64, 0, len(vms)*resources)
	for _, v := range vms {
		t.demands = append(t.demands, s.Problem.Demand(v)...)
	}
	return t
}

func (t *demandTree) root() span { return span{1, 0, len(t.vms)} }

func (t *demandTree) box(n span) (least, largest []int64) {
	resources := len(t.weights)
	box := t.boxes[n.node*2*resources:]
	return box[:resources], box[resources : 2*resources]
}

// divide halves the VMs of a node, and so on down, by the resource in which they differ most.
func (t *demandTree) divide(n span) {
	t.enclose(n)
	if n.isLeaf() {
		return
	}
	p, widest, width := t.state.Problem, 0, 0.0
	least, largest := t.box(n)
	for r := range least {
		if w := float64(largest[r]-least[r]) * p.PerMeanHost[r]; w > width {
			widest, width = r, w
		}
	}
	if width > 0 {
		placement.SortFalling(t.vms[n.from:n.to], func(v int32) float64 {
			return float64(largest[widest] - p.Demand(v)[widest])
		})
	}
	left, right := n.halves()
	t.divide(left)
	t.divide(right)
}

// enclose fits a node's box to its VMs. Nothing fits the box of none.
func (t *demandTree) enclose(n span) {
	least, largest := t.box(n)
	for r := range least {
		least[r], largest[r] = math.MaxInt64, 0
	}
	for _, v := range t.vms[n.from:n.to] {
		if v == placement.None {
			continue
		}
		for r, amount := range t.state.Problem.Demand(v) {
			least[r], largest[r] = min(least[r], amount), max(largest[r], amount)
		}
	}
}

// findBestFor returns the largest dot product of a VM that fits on host h, or −1.
func (t *demandTree) findBestFor(h int32) float64 {
	t.host, t.free, t.found, t.product = h, t.state.Free(h), -1, -1
	for r, perMeanHost := range t.state.Problem.PerMeanHost {
		t.weights[r] = float64(t.free[r]) * perMeanHost * perMeanHost
	}
	t.search(t.root(), t.bound(t.root()))
	return t.product
}

// take removes and returns the VM that was found last, or None.
func (t *demandTree) take() int32 {
	if t.found < 0 {
		return placement.None
	}
	v := t.vms[t.found]
	t.remove(t.root(), t.found)
	return v
}

// bound returns a dot product that no VM of a node passes while it fits; −1 if none can fit.
func (t *demandTree) bound(n span) float64 { return t.dot(t.box(n)) }

func (t *demandTree) dot(least, largest []int64) (product float64) {
	for r, free := range t.free {
		if least[r] > free {
			return -1
		}
		product += float64(min(largest[r], free)) * t.weights[r]
	}
	return product
}

func (t *demandTree) search(n span, bound float64) {
	switch {
	case bound <= t.product:
	case n.isLeaf():
		for i, v := range t.vms[n.from:n.to] {
			if v == placement.None {
				continue
			}
			demand := t.demands[(n.from+i)*len(t.free):]
			if product := t.dot(demand, demand); product > t.product && t.state.Fits(v, t.host) {
				t.found, t.product = n.from+i, product
			}
		}
	default:
		first, second := n.halves()
		high, low := t.bound(first), t.bound(second)
		if high < low {
			first, second, high, low = second, first, low, high
		}
		t.search(first, high)
		t.search(second, low)
	}
}

func (t *demandTree) remove(n span, i int) {
	if n.isLeaf() {
		t.vms[i] = placement.None
		t.enclose(n)
		return
	}
	half, other := n.halves()
	if i >= half.to {
		half, other = other, half
	}
	t.remove(half, i)
	least, largest := t.box(n)
	leastA, largestA := t.box(half)
	leastB, largestB := t.box(other)
	for r := range least {
		least[r], largest[r] = min(leastA[r], leastB[r]), max(largestA[r], largestB[r])
	}
}
