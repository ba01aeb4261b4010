package lp

import "math"

// enteringVariable returns the variable that lowers the cost fastest by Devex's estimate, or −1.
func (p *Program) enteringVariable() int {
	best, steepest := -1, 0.0
	for j, reduced := range p.reduced {
		if reduced*float64(p.position[j]) < -dualTolerance && reduced*reduced > steepest*p.weight[j] &&
			p.vars[j].Low < p.vars[j].High {
			best, steepest = j, reduced*reduced/p.weight[j]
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
	if direction*p.column[slot] > 0 {
		p.exchange(j, slot, atLow)
	} else {
		p.exchange(j, slot, atHigh)
	}
	return Optimal, false
}

// blockingSlot is Harris's ratio test: of the basic variables that block the entering one within
// the tolerance, it takes the one with the largest pivot. The step is infinite if none blocks.
func (p *Program) blockingSlot(direction float64) (best int, step float64) {
	room := func(slot int) float64 {
		v := &p.vars[p.basis[slot]]
		if direction*p.column[slot] > 0 {
			return max(0, v.value-v.Low)
		}
		return max(0, v.High-v.value)
	}
	longest := math.Inf(1)
	for slot, rate := range p.column {
		if rate = math.Abs(rate); rate > pivotTolerance {
			if relaxed := room(slot) + primalTolerance/2; relaxed < longest*rate {
				longest = relaxed / rate
			}
		}
	}
	best, step = -1, math.Inf(1)
	largest := pivotTolerance
	for slot, rate := range p.column {
		if rate = math.Abs(rate); rate > largest && room(slot) <= longest*rate {
			best, largest, step = slot, rate, room(slot)/rate
		}
	}
	return best, step
}
