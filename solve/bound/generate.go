package bound

import (
	"math"

	"github.com/vmpack/vmpack/internal/lp"
)

// Estimate says where the optimum of the pattern LP lies, in terms of the problem's total.
type Estimate struct {
	// Bound holds for the placements that contain the taken hosts.
	Bound float64
	// Value is that of the patterns found, not rounded. Once Converged, no further pattern lowers it much.
	Value     float64
	Converged bool
}

// gainTolerance is the share of a host's cost that a new pattern must gain.
const gainTolerance = 1e-7

// Generate solves the LP and then adds the patterns that its duals favor: one round of column generation.
// The search for each pattern gives up after effort nodes, which keeps the Bound valid but may leave it weak.
// It reports false if it was stopped.
func (m *Patterns) Generate(effort int, proceed Proceed) (Estimate, bool) {
	value, ok := m.Solve(proceed)
	if !ok {
		return Estimate{}, false
	}
	duals := make([]float64, len(m.Sizes)+len(m.Classes))
	for i := range duals {
		duals[i] = m.program.Dual(i) * m.costScale
	}
	found, ok := m.pricer.search(duals, effort, proceed)
	if !ok {
		return Estimate{}, false
	}
	return Estimate{Bound: m.total(m.lagrangian(duals, found.ceiling)),
		Value: value, Converged: m.addAll(found.patterns) == 0}, true
}

// Solve solves the LP over the patterns so far, and returns its value in terms of the problem's total.
func (m *Patterns) Solve(proceed Proceed) (value float64, ok bool) {
	for i, needed := range m.needed {
		m.program.SetRow(i, lp.AtLeast(float64(needed)-m.jitter[i]))
	}
	for c := range m.Classes {
		hosts := float64(len(m.Classes[c].Hosts) - m.taken[c])
		m.program.SetRow(len(m.Sizes)+c, lp.Range{Low: hosts, High: hosts})
	}
	m.unshelve()
	status := m.program.Solve(proceed)
	m.prune()
	proceed(30 * len(m.patterns))
	return m.offset + m.spent + m.program.Objective()*m.costScale, status == lp.Optimal
}

func (m *Patterns) addAll(patterns []*Pattern) (added int) {
	for _, p := range patterns {
		if m.add(p) {
			added++
		}
	}
	return added
}

// SeekPerfectFits adds every pattern that could be part of a placement on as few hosts as the volume
// bound allows, where like hosts have next to no room to spare for that. Such patterns are rare, and
// column generation, whose duals would have to be exact, does not find them.
func (m *Patterns) SeekPerfectFits(proceed Proceed) {
	const mostSpare = 0.02 // of one host, in all
	if !m.Flat || len(m.Classes) != 1 {
		return
	}
	class := &m.Classes[0]
	hosts := math.Round((m.Round(m.Volume()) - m.offset) / class.idle())
	prices, spare, tight := make([]float64, len(m.Sizes)), 0.0, 0.0
	for k, demand := range m.Demand {
		if left := hosts - demand/float64(m.Limits[k]); left <= mostSpare {
			spare, tight = spare+left, tight+1
			for i, size := range m.Sizes {
				prices[i] += float64(size.Demand[k]) / float64(m.Limits[k])
			}
		}
	}
	if tight > 0 {
		m.addAll(m.pricer.enumerate(prices, tight-spare-1e-9, proceed))
	}
}

// lagrangian returns a bound on the cost of the classes from prices on the VMs and, for each class,
// the most that one of its hosts can gain at those prices over its cost.
//
// Scaling all prices by θ scales a gain to at most θ·gain − (1−θ)·idle. Where hosts are plentiful the
// best θ is the one that wipes out some class's gain, as in Farley's bound.
func (m *Patterns) lagrangian(prices, gains []float64) float64 {
	worth := 0.0
	for i, needed := range m.needed {
		worth += max(0, prices[i]) * float64(needed)
	}
	at := func(scale float64) float64 {
		bound := m.spent + scale*worth
		for c := range m.Classes {
			bound += m.cheapest(c, (1-scale)*m.Classes[c].idle()-scale*gains[c])
		}
		return bound
	}
	best := at(1)
	for c, gain := range gains {
		if idle := m.Classes[c].idle(); gain > 0 && idle > 0 {
			best = max(best, at(idle/(idle+gain)))
		}
	}
	return best
}
