package dceers

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/internal/lp"
)

// mostNodes bounds the master's search, which then settles for the best choice that it has seen.
const mostNodes = 2000

// master picks the cheapest hosts that meet every cut, by branch and bound.
type master struct {
	*model
	cuts    []cut
	proceed func(int) bool
}

// newMaster begins with the cuts that need no subproblem: the hosts must add up to the demand for each resource.
func newMaster(m *model, proceed func(int) bool) *master {
	cuts := make([]cut, m.resources)
	for r := range cuts {
		for _, p := range m.pools {
			cuts[r].perHost = append(cuts[r].perHost, p.limit[r])
		}
		for _, c := range m.commodities {
			cuts[r].least += c.demand[r]
		}
	}
	return &master{model: m, cuts: cuts, proceed: proceed}
}

// choose returns the number of hosts to switch on in each pool, and their cost as far as the cuts know it.
// That is the least to within the relative gap. If no choice is found, it returns the whole fleet and false.
func (m *master) choose(gap float64) (hosts []float64, cost float64, found bool) {
	b := branching{master: m, program: m.relax(), gap: gap, cost: math.Inf(1)}
	for _, p := range m.pools {
		b.bounds = append(b.bounds, p.counts())
		b.best = append(b.best, p.counts().High)
	}
	b.search()
	return b.best, b.cost, !math.IsInf(b.cost, 1)
}

// counts returns how many of the pool's hosts may be on.
func (p *pool) counts() lp.Range {
	return lp.Range{Low: float64(p.active), High: float64(len(p.hosts))}
}

// relax returns the master's linear program: a column for each pool, then one for the cost of the flow.
func (m *master) relax() *lp.Program {
	rows, columns := make([]lp.Range, len(m.cuts)), make([][]lp.Entry, len(m.pools)+1)
	flowCost := len(m.pools)
	for i, c := range m.cuts {
		rows[i] = lp.AtLeast(c.least - tolerance/2)
		for p, value := range c.perHost {
			if value > 0 {
				columns[p] = append(columns[p], lp.Entry{Index: int32(i), Value: value})
			}
		}
		if c.onCost {
			columns[flowCost] = append(columns[flowCost], lp.Entry{Index: int32(i), Value: 1})
		}
	}
	program := lp.New(rows)
	for i, p := range m.pools {
		program.AddColumn(p.idle, p.counts(), columns[i])
	}
	program.AddColumn(1, lp.AtLeast(0), columns[flowCost])
	return program
}

// price returns the master's objective for a choice that meets the cuts on feasibility.
func (m *master) price(hosts []float64) float64 {
	cost := 0.0
	for _, c := range m.cuts {
		if c.onCost {
			cost = max(cost, c.least-floats.Dot(c.perHost, hosts))
		}
	}
	for i, p := range m.pools {
		cost += p.idle * hosts[i]
	}
	return cost
}

// branching is one depth-first search of the master.
type branching struct {
	master  *master
	program *lp.Program
	bounds  []lp.Range // per pool, at the present node
	gap     float64
	nodes   int
	best    []float64
	cost    float64
}

func (b *branching) search() {
	b.nodes++
	if b.nodes > mostNodes || b.program.Solve(b.master.proceed) != lp.Optimal || b.program.Objective() >= b.cost*(1-b.gap) {
		return
	}
	// More hosts never break a cut, so rounding up gives a choice at every node.
	hosts, pool, furthest := make([]float64, len(b.master.pools)), -1, tolerance
	for p := range hosts {
		count := b.program.Value(p)
		hosts[p] = math.Ceil(count - tolerance)
		if distance := math.Abs(count - math.Round(count)); distance > furthest {
			pool, furthest = p, distance
		}
	}
	if cost := b.master.price(hosts); cost < b.cost {
		b.best, b.cost = hosts, cost
	}
	if pool < 0 {
		return
	}
	outer := b.bounds[pool]
	branches := []lp.Range{{Low: hosts[pool], High: outer.High}, {Low: outer.Low, High: hosts[pool] - 1}}
	if hosts[pool]-b.program.Value(pool) > 0.5 {
		slices.Reverse(branches)
	}
	for _, inner := range branches {
		b.restrict(pool, inner)
		b.search()
	}
	b.restrict(pool, outer)
}

func (b *branching) restrict(pool int, bounds lp.Range) {
	b.bounds[pool] = bounds
	b.program.SetColumn(pool, bounds)
}
