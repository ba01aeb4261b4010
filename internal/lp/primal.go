package lp

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// enteringVariable returns the variable that lowers the cost fastest per length of its edge, or −1.
func (p *Program) enteringVariable() int {
	best, steepest := -1, 0.0
	for j, reduced := range p.reduced {
		if reduced*float64(p.position[j]) < -tolerance && reduced*reduced > steepest*p.weight[j] &&
			p.vars[j].Low < p.vars[j].High {
			best, steepest = j, reduced*reduced/max(1, p.weight[j])
		}
	}
	return best
}

func (p *Program) primalStep() (status Status, done bool) {
	j := p.enteringVariable()
	if j < 0 {
		return Optimal, true
	}
	p.computeColumn(j)
	direction := float64(p.position[j])
	slot, step := p.blockingSlot(direction)
	if span := p.vars[j].High - p.vars[j].Low; span <= step {
		if math.IsInf(span, 0) {
			return Unbounded, true
		}
		p.advance(j, direction*span)
		p.position[j] = -p.position[j]
		return Optimal, false
	}
	p.advance(j, direction*step)
	p.computePivotRow(slot)
	p.updateEdges(slot)
	if direction*p.column[slot] > 0 {
		p.exchange(j, slot, atLow)
	} else {
		p.exchange(j, slot, atHigh)
	}
	return Optimal, false
}

// blockingSlot returns the basic variable that stops the entering one, and after what step.
func (p *Program) blockingSlot(direction float64) (slot int, step float64) {
	p.test.reset()
	for slot, rate := range p.column {
		rate *= direction
		if rate > pivotTolerance {
			v := &p.vars[p.basis[slot]]
			p.test.consider(slot, v.value-v.Low, rate)
		} else if rate < -pivotTolerance {
			v := &p.vars[p.basis[slot]]
			p.test.consider(slot, v.High-v.value, -rate)
		}
	}
	return p.test.winner()
}

// updateEdges keeps the weights at the squared lengths of the edges, by the recurrence of Goldfarb and Reid.
func (p *Program) updateEdges(slot int) {
	pivot, length := p.column[slot], 1+floats.Dot(p.column, p.column)
	copy(p.rho, p.column)
	p.factors.solveTransposed(p.rho)
	for j, rate := range p.pivotRow {
		if rate != 0 && p.position[j] != basic {
			rate /= pivot
			p.weight[j] += rate * (rate*length - 2*dot(p.vars[j].entries, p.rho))
			if least := 1 + rate*rate; p.weight[j] < least {
				p.weight[j] = least
			}
		}
	}
	p.weight[p.basis[slot]] = length / (pivot * pivot)
}

// startPrimal measures the edges that lead down and have no weight yet.
func (p *Program) startPrimal() {
	p.computeReducedCosts()
	for j, weight := range p.weight {
		if weight == 0 && p.reduced[j]*float64(p.position[j]) < -tolerance {
			p.computeColumn(j)
			p.weight[j] = 1 + floats.Dot(p.column, p.column)
		}
	}
}
