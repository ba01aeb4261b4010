package bound

import (
	"math"
	"slices"
)

// prune drops columns once they slow the simplex down: those that hold VMs that are taken, which
// it shelves until a Release, and the least promising of the others.
func (m *Patterns) prune() {
	rows := len(m.Classes)
	for _, needed := range m.needed {
		rows += min(needed, 1)
	}
	keep := 3*rows + 100
	costs, unwanted := make([]float64, len(m.patterns)), 0
	for i, p := range m.patterns {
		costs[i] = m.program.ReducedCost(m.first + i)
		if !m.Wanted(p) && m.program.Value(m.first+i) == 0 {
			costs[i] = math.Inf(1)
			unwanted++
		}
	}
	threshold := math.MaxFloat64
	if len(m.patterns)-unwanted > 3*keep/2 {
		threshold = max(gainTolerance, slices.Sorted(slices.Values(costs))[keep])
	} else if unwanted < rows/2+len(m.patterns)/4 {
		return
	}
	former := m.program.DropColumns(func(column int) bool {
		i := column - m.first
		if i < len(m.Classes) || costs[i] <= threshold {
			return false
		}
		delete(m.known, m.patterns[i].key)
		if math.IsInf(costs[i], 0) {
			m.shelved = append(m.shelved, m.patterns[i])
		}
		return true
	})
	for i, column := range former[m.first:] {
		m.patterns[i] = m.patterns[column-m.first]
	}
	m.patterns = m.patterns[:len(former)-m.first]
}

// unshelve makes columns again of the patterns that a Release has made possible.
func (m *Patterns) unshelve() {
	if m.released {
		m.shelved = slices.DeleteFunc(m.shelved, func(p *Pattern) bool {
			wanted := m.Wanted(p)
			if wanted {
				m.add(p)
			}
			return wanted
		})
	}
	m.released = false
}
