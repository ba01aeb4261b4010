package bound

import (
	"math"
	"slices"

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

const (
	// smoothing is the weight of the best prices so far against the LP's duals, which swing (Wentges).
	smoothing = 0.8
	// gainTolerance is the share of a host's cost that a new pattern must gain.
	gainTolerance = 1e-7
)

// Generate solves the LP and then adds the patterns that its duals favor: one round of column generation.
// The search for each pattern gives up after effort nodes, which keeps the Bound valid but may leave it weak.
// It reports false if it was stopped.
func (m *Patterns) Generate(effort int, proceed Proceed) (Estimate, bool) {
	if m.center == nil {
		m.start(proceed)
	}
	value, ok := m.Solve(proceed)
	if !ok {
		return Estimate{}, false
	}
	duals := make([]float64, len(m.Sizes)+len(m.Classes))
	for i := range duals {
		duals[i] = m.program.Dual(i) * m.costScale
	}
	m.prune()
	estimate := Estimate{Value: value}
	prices := make([]float64, len(m.Sizes))
	for _, weight := range []float64{smoothing, smoothing / 2, 0} {
		for i := range prices {
			prices[i] = weight*m.center[i] + (1-weight)*max(0, duals[i])
		}
		found := m.pricer.search(prices, duals, weight, effort, proceed)
		bound, hope := m.lagrangian(prices, found.ceiling), m.lagrangian(prices, found.best)
		estimate.Bound = max(estimate.Bound, m.total(bound))
		if hope > m.lagrangian(m.center, m.centerGains) {
			m.center, m.centerGains = slices.Clone(prices), found.best
		}
		if m.addAll(found.patterns) > 0 {
			return estimate, proceed(0)
		}
	}
	estimate.Converged = true
	return estimate, proceed(0)
}

// Solve solves the LP over the patterns so far, and returns its value in terms of the problem's total.
func (m *Patterns) Solve(proceed Proceed) (value float64, ok bool) {
	for i, needed := range m.needed {
		m.program.SetRow(i, lp.AtLeast(float64(needed)-m.jitter[i]))
	}
	for c := range m.Classes {
		m.program.SetRow(len(m.Sizes)+c, lp.Range{Low: float64(m.Spare(c)), High: float64(m.Spare(c))})
	}
	status := m.program.Solve(proceed)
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

// start centers the prices on volume, each resource counting as it is scarce, and adds the fullest patterns.
func (m *Patterns) start(proceed Proceed) {
	weights, highest := make([]float64, len(m.Limits)), 0.0
	for k, demand := range m.Demand {
		highest = max(highest, demand*m.Problem.PerMeanHost[k])
	}
	total := 0.0
	for k, demand := range m.Demand {
		if demand > 0 {
			weights[k] = math.Pow(demand*m.Problem.PerMeanHost[k]/highest, 8) / demand
			total += weights[k] * demand
		}
	}
	m.center = make([]float64, len(m.Sizes))
	worth := m.Volume() - m.offset
	for i, size := range m.Sizes {
		for k, amount := range size.Demand {
			if amount > 0 {
				m.center[i] += weights[k] * float64(amount) / total * worth
			}
		}
	}
	duals := slices.Concat(m.center, make([]float64, len(m.Classes)))
	for c, class := range m.Classes {
		duals[len(m.Sizes)+c] = 0.05 * class.idle()
	}
	found := m.pricer.search(m.center, duals, 0, 100, proceed)
	m.centerGains = found.best
	m.addAll(found.patterns)
}

// lagrangian returns a bound on the cost of the classes from prices on the VMs and, for each class,
// the most that one of its hosts can gain at those prices over its cost.
//
// Scaling all prices by θ scales a gain to at most θ·gain − (1−θ)·idle. Where hosts are plentiful the
// best θ is the one that wipes out some class's gain, as in Farley's bound.
func (m *Patterns) lagrangian(prices, gains []float64) float64 {
	worth := 0.0
	for i, price := range prices {
		worth += price * float64(m.needed[i])
	}
	at := func(scale float64) float64 {
		bound := m.spent + scale*worth
		for c := range m.Classes {
			cost, _ := m.Classes[c].cheapest((1-scale)*m.Classes[c].idle()-scale*gains[c], m.taken[c])
			bound += cost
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
