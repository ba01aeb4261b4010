package bound

import (
	"cmp"
	"math"
	"slices"

	"github.com/vmpack/vmpack/internal/lp"
)

// wholeTolerance is how far from a whole number a count of hosts may be and pass for one.
const wholeTolerance = 1e-5

// Brancher branches on the numbers of active hosts in the divisible LP. That raises its bound where
// single hosts matter, and yields allocations.
type Brancher struct {
	divisible *divisible
	open      []*node // by falling bound
	next      *node   // the child that the search goes on with, or nil
	settled   float64 // the least bound of the nodes that need no more branching
}

// node is its parent with one count restricted.
type node struct {
	parent  *node
	counter int
	bounds  lp.Range
	bound   float64
}

// NewBrancher returns nil if there are too many host types and resources for the LP.
func (r *Relaxation) NewBrancher() *Brancher {
	d := r.newDivisible()
	if d == nil {
		return nil
	}
	return &Brancher{divisible: d, next: &node{counter: -1}, settled: math.Inf(1)}
}

// Bound returns the least total that the nodes so far leave possible; +Inf if not all VMs can be placed.
func (p *Brancher) Bound() float64 {
	bound := p.settled
	if p.next != nil {
		bound = min(bound, p.next.bound)
	}
	if len(p.open) > 0 {
		bound = min(bound, p.open[len(p.open)-1].bound)
	}
	return bound
}

// Step solves one node, unless its bound reaches cutoff, and returns its allocation if all counts are whole.
// It reports false when no node is left. Nodes come depth first until one ends, then best first.
func (p *Brancher) Step(cutoff float64, proceed Proceed) (allocation *Allocation, more bool) {
	n := p.next
	p.next = nil
	if n == nil {
		if len(p.open) == 0 {
			return nil, false
		}
		n, p.open = p.open[len(p.open)-1], p.open[:len(p.open)-1]
	}
	if n.bound < cutoff {
		ranges := p.restrict(n)
		switch p.divisible.program.Solve(proceed) {
		case lp.Infeasible:
			return nil, true
		case lp.Optimal:
			n.bound = max(n.bound, p.divisible.Round(p.divisible.total(p.divisible.program.Bound()*p.divisible.costScale)))
			if n.bound < cutoff {
				if p.branch(n, ranges) {
					return nil, true
				}
				allocation = p.divisible.allocation()
			}
		default:
		}
	}
	p.settled = min(p.settled, n.bound)
	return allocation, true
}

// restrict gives the program the bounds of a node, and returns them.
func (p *Brancher) restrict(n *node) []lp.Range {
	ranges := make([]lp.Range, len(p.divisible.counters))
	for i, c := range p.divisible.counters {
		ranges[i].High = c.hosts
	}
	for ; n.parent != nil; n = n.parent {
		r := &ranges[n.counter]
		r.Low, r.High = max(r.Low, n.bounds.Low), min(r.High, n.bounds.High)
	}
	for i, c := range p.divisible.counters {
		p.divisible.program.SetRow(c.row, ranges[i])
	}
	p.requireSpare(ranges)
	return ranges
}

// branch splits a node on the count whose rounding costs most, classes before groups. It reports false if all are whole.
func (p *Brancher) branch(n *node, ranges []lp.Range) bool {
	if class := p.unprotectedClass(ranges); class >= 0 {
		p.split(&node{n, class, lp.AtLeast(1), n.bound}, &node{n, class, lp.AtMost(0), n.bound})
		return true
	}
	chosen, worst := -1, -1.0
	for i, c := range p.divisible.counters {
		if i == len(p.divisible.Classes) && chosen >= 0 {
			break
		}
		count := p.divisible.program.Activity(c.row)
		if off := math.Abs(count - math.Round(count)); off > wholeTolerance && off*c.cost > worst &&
			count > ranges[i].Low && count < ranges[i].High {
			chosen, worst = i, off*c.cost
		}
	}
	if chosen < 0 {
		return false
	}
	count := p.divisible.program.Activity(p.divisible.counters[chosen].row)
	near := &node{n, chosen, lp.AtLeast(math.Ceil(count)), n.bound}
	far := &node{n, chosen, lp.AtMost(math.Floor(count)), n.bound}
	if count-math.Floor(count) < 0.5 {
		near, far = far, near
	}
	p.split(near, far)
	return true
}

// split goes on with one child, and keeps the other for later.
func (p *Brancher) split(near, far *node) {
	at, _ := slices.BinarySearchFunc(p.open, far, func(a, b *node) int { return cmp.Compare(b.bound, a.bound) })
	p.next, p.open = near, slices.Insert(p.open, at, far)
}
