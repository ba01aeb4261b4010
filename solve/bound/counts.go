package bound

import (
	"math"

	"github.com/vmpack/vmpack/internal/lp"
)

// span is the whole numbers from low to high. Hosts become active in the order of their class, so a
// span of counts makes the first low of them active and closes all after the first high.
type span struct{ low, high int }

// within returns how many of the hosts from index from to before index to are among n hosts from index start.
func within(start, n, from, to int) float64 {
	return float64(max(0, min(start+n, to)-max(start, from)))
}

// cheapest returns the least that the hosts of a class that are not taken can cost, if each costs open when it is active.
func (m *Patterns) cheapest(class int, open float64) (cost float64) {
	start, low, high := 0, max(m.active[class].low, m.taken[class]), m.active[class].high
	for _, t := range m.Classes[class].tiers {
		cost += within(start, t.hosts, m.taken[class], low)*open + within(start, t.hosts, low, high)*min(open, t.closing)
		if closed := within(start, t.hosts, max(low, high), math.MaxInt); closed > 0 {
			cost += closed * t.closing
		}
		start += t.hosts
	}
	return cost
}

// restrict sets how many hosts of a class may be active.
func (m *Patterns) restrict(class int, active span) {
	m.active[class] = active
	column := len(m.Sizes)
	for c := range m.Classes[:class+1] {
		start := 0
		for _, t := range m.Classes[c].tiers {
			if !math.IsInf(t.closing, 0) {
				if c == class {
					m.program.SetColumn(column, lp.Range{
						Low:  within(start, t.hosts, active.high, math.MaxInt),
						High: within(start, t.hosts, active.low, math.MaxInt),
					})
				}
				column++
			}
			start += t.hosts
		}
	}
}

// Branch searches depth first over the numbers of active hosts of each class, with no host taken.
// It returns a bound, which is lower where it was stopped. Nodes that reach cutoff are dropped.
// Where all numbers are whole it calls leaf, which may Take hosts if it Releases them.
func (m *Patterns) Branch(cutoff func() float64, leaf func(), proceed Proceed) float64 {
	return m.branch(0, cutoff, leaf, proceed)
}

func (m *Patterns) branch(bound float64, cutoff func() float64, leaf func(), proceed Proceed) float64 {
	const effort = 20000
	for converged := false; !converged; {
		estimate, ok := m.Generate(effort, proceed)
		bound, converged = max(bound, m.Round(estimate.Bound)), estimate.Converged
		if !ok || bound >= cutoff() {
			return bound
		}
	}
	class, hosts := m.mostFractional()
	if class < 0 {
		leaf()
		return bound
	}
	parent, lowest := m.active[class], math.Inf(1)
	for _, child := range []span{{int(hosts) + 1, parent.high}, {parent.low, int(hosts)}} {
		m.restrict(class, child)
		lowest = min(lowest, m.branch(bound, cutoff, leaf, proceed))
	}
	m.restrict(class, parent)
	return lowest
}

// mostFractional returns the class whose number of active hosts costs most to round, or −1 if all are whole.
func (m *Patterns) mostFractional() (class int, hosts float64) {
	counts := make([]float64, len(m.Classes))
	for i, p := range m.patterns {
		counts[p.Class] += m.program.Value(m.first + i)
	}
	class, worst := -1, 0.0
	for c, count := range counts {
		// The margin is above what the jitter on the rows can add up to.
		if off := math.Abs(count - math.Round(count)); off > 1e-3 && off*m.Classes[c].peak() > worst {
			class, hosts, worst = c, count, off*m.Classes[c].peak()
		}
	}
	return class, hosts
}
