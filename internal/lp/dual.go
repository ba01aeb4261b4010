package lp

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// perturbation is the size of the random cost shifts that keep the dual method from stalling on ties.
const perturbation = 1e-6

// startDual shifts costs so that the basis is dual feasible, which lets the dual method start anywhere.
// A variable keeps its shift until the primal method takes over with the true costs.
func (p *Program) startDual() {
	p.computeReducedCosts()
	for j, side := range p.position {
		sign, v := float64(side), &p.vars[j]
		if slack := sign * p.reduced[j]; side != basic && (slack < -tolerance || v.shift == 0) {
			shift := sign * (max(0, -slack) + perturbation*(1+p.ties.Float64()))
			v.shift, p.reduced[j] = v.shift+shift, p.reduced[j]+shift
		}
	}
}

// leavingSlot returns the basis slot whose variable is furthest out of bounds per length of its edge, or −1.
func (p *Program) leavingSlot() int {
	best, worst := -1, 0.0
	for slot, j := range p.basis {
		v := &p.vars[j]
		excess := v.Low - v.value
		if excess < 0 {
			excess = v.value - v.High
		}
		if excess > tolerance*(1+math.Abs(v.value)) && excess*excess > worst*p.rowWeight[slot] {
			best, worst = slot, excess*excess/p.rowWeight[slot]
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
	p.updateRowWeights(slot)
	p.weight[p.basis[slot]] = 0
	p.exchange(j, slot, side)
	return Optimal, false
}

// blockingVariable returns the variable whose reduced cost reaches 0 first, or −1 if none can bring
// the leaving one back within its bounds.
func (p *Program) blockingVariable(sign float64) int {
	p.test.reset()
	for j, rate := range p.pivotRow {
		side := float64(p.position[j])
		rate *= sign * side
		if side*p.reduced[j] < p.test.longest*rate && rate > pivotTolerance && p.vars[j].Low < p.vars[j].High {
			p.test.consider(j, side*p.reduced[j], rate)
		}
	}
	j, _ := p.test.winner()
	return j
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

// updateRowWeights keeps the weights at the squared lengths of the rows of the basis's inverse,
// by the recurrence of Forrest and Goldfarb. It uses up rho.
func (p *Program) updateRowWeights(leaving int) {
	const least = 1e-4
	pivot, length := p.column[leaving], floats.Dot(p.rho, p.rho)
	p.factors.solve(p.rho)
	for slot, rate := range p.column {
		rate /= pivot
		p.rowWeight[slot] += rate * (rate*length - 2*p.rho[slot])
		if p.rowWeight[slot] < least {
			p.rowWeight[slot] = least
		}
	}
	p.rowWeight[leaving] = max(least, length/(pivot*pivot))
}
