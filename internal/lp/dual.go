package lp

import "math"

// perturbation is the size of the random cost shifts that keep the dual method from stalling on ties.
const perturbation = 1e-7

// startDual shifts costs so that the basis is dual feasible, which lets the dual method start
// anywhere. The shifts live in the reduced costs alone; the primal method sees the true costs again.
func (p *Program) startDual() {
	p.computeReducedCosts()
	for j, side := range p.position {
		sign := float64(side)
		p.reduced[j] = sign * (max(0, sign*p.reduced[j]) + perturbation*(1+p.ties.Float64()))
	}
}

// leavingSlot returns the basis slot whose variable is furthest out of bounds by Devex's estimate, or −1.
func (p *Program) leavingSlot() int {
	best, worst := -1, 0.0
	for slot, j := range p.basis {
		v := &p.vars[j]
		excess := v.Low - v.value
		if excess < 0 {
			excess = v.value - v.High
		}
		if excess > primalTolerance*(1+math.Abs(v.value)) && excess*excess > worst*p.rowWeight[slot] {
			best, worst = slot, excess*excess/max(1, p.rowWeight[slot])
		}
	}
	return best
}

func (p *Program) dualStep() (status Status, done bool) {
	slot := p.leavingSlot()
	if slot < 0 {
		return Optimal, true
	}
	leaving := &p.vars[p.basis[slot]]
	side, target := atLow, leaving.Low
	if leaving.value > leaving.High {
		side, target = atHigh, leaving.High
	}
	p.computePivotRow(slot)
	j := p.blockingVariable(-float64(side))
	if j < 0 {
		return p.certifyInfeasible(-float64(side)), true
	}
	p.computeColumn(j)
	pivot := p.column[slot]
	if math.Abs(pivot) < pivotTolerance/2 {
		p.factors.spoiled = true
		return Optimal, false
	}
	p.advance(j, (leaving.value-target)/pivot)
	weight := min(p.rowWeight[slot]/(pivot*pivot), largestWeight)
	for other, rate := range p.column {
		if grown := rate * rate * weight; grown > p.rowWeight[other] {
			p.rowWeight[other] = grown
		}
	}
	p.rowWeight[slot] = max(1, weight)
	p.exchange(j, slot, side)
	return Optimal, false
}

// blockingVariable is Harris's ratio test on the reduced costs. It returns −1 if no variable can
// bring the leaving one back within its bounds.
func (p *Program) blockingVariable(sign float64) int {
	best, longest, largest := -1, math.Inf(1), pivotTolerance
	p.blocking = p.blocking[:0]
	for j, rate := range p.pivotRow {
		side := float64(p.position[j])
		if rate *= sign * side; rate > pivotTolerance && side*p.reduced[j] <= longest*rate && p.vars[j].Low < p.vars[j].High {
			longest = min(longest, (max(0, side*p.reduced[j])+dualTolerance)/rate)
			p.blocking = append(p.blocking, j)
		}
	}
	for _, j := range p.blocking {
		if rate := math.Abs(p.pivotRow[j]); rate > largest && float64(p.position[j])*p.reduced[j] <= longest*rate {
			best, largest = j, rate
		}
	}
	return best
}

// certifyInfeasible checks Farkas's proof, the leaving row, against the data, so that a caller can
// prune on Infeasible without trusting the factors.
func (p *Program) certifyInfeasible(sign float64) Status {
	for i, factor := range p.rho {
		p.rho[i] = sign * factor
	}
	if p.lagrangian(p.rho, 0, negligible) > 0 {
		return Infeasible
	}
	return Stopped
}
