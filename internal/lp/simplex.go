package lp

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	// attempts bounds how often a solve starts over after rounding has spoiled its answer.
	attempts = 8
	// pivotsPerVariable bounds an attempt, which is the only defense against cycling that never fails.
	pivotsPerVariable = 20
)

// Solve optimizes from the last basis: the dual method makes it feasible, then the primal one optimal.
// After each pivot it tells proceed roughly how many operations that took, and stops on false.
func (p *Program) Solve(proceed func(work int) bool) Status {
	for range attempts {
		p.computeValues()
		if p.leavingSlot() >= 0 {
			status := p.iterate(p.startDual, p.dualStep, proceed)
			for j := range p.vars {
				p.vars[j].shift = 0
			}
			if status != Optimal {
				return status
			}
		}
		if status := p.iterate(p.startPrimal, p.primalStep, proceed); status != Optimal {
			return status
		}
		p.computeValues()
		p.computeReducedCosts()
		if p.leavingSlot() < 0 && p.enteringVariable() < 0 {
			return Optimal
		}
	}
	return Stopped
}

// iterate pivots until step reports an end. It calls start again whenever it has factored the basis anew.
func (p *Program) iterate(start func(), step func() (Status, bool), proceed func(int) bool) Status {
	start()
	for range pivotsPerVariable * len(p.vars) {
		status, done := step()
		if done {
			return status
		}
		if !proceed(p.factors.size() + p.nonzeros + 3*len(p.vars)) {
			return Stopped
		}
		if p.factors.stale() {
			p.factor()
			p.computeValues()
			start()
		}
	}
	return Optimal // for Solve to verify
}

// factor factors the basis, and first puts row activities in place of any columns that make it singular.
func (p *Program) factor() {
	for {
		slots, rows := p.factors.decompose(func(slot int) []Entry { return p.vars[p.basis[slot]].entries })
		if len(slots) == 0 {
			return
		}
		for _, slot := range slots {
			p.position[p.basis[slot]] = atLow
		}
		for i, slot := range slots {
			p.basis[slot], p.position[rows[i]] = rows[i], basic
		}
	}
}

// computeValues puts the variables outside the basis on their bounds and solves for the others.
func (p *Program) computeValues() {
	if p.factors.stale() {
		p.factor()
	}
	clear(p.column)
	for j := range p.vars {
		v := &p.vars[j]
		if p.position[j] == basic {
			continue
		}
		if math.IsInf(v.Low, 0) || (p.position[j] == atHigh && !math.IsInf(v.High, 0)) {
			p.position[j], v.value = atHigh, v.High
		} else {
			p.position[j], v.value = atLow, v.Low
		}
		if v.value != 0 {
			subtract(p.column, v.value, v.entries)
		}
	}
	p.factors.solve(p.column)
	for slot, j := range p.basis {
		p.vars[j].value = p.column[slot]
	}
}

func (p *Program) computeReducedCosts() {
	for slot, j := range p.basis {
		p.duals[slot] = p.vars[j].cost + p.vars[j].shift
	}
	p.factors.solveTransposed(p.duals)
	for j := range p.vars {
		p.reduced[j] = 0
		if p.position[j] != basic {
			p.reduced[j] = p.vars[j].cost + p.vars[j].shift - dot(p.vars[j].entries, p.duals)
		}
	}
}

// computeColumn expresses variable j in the basis.
func (p *Program) computeColumn(j int) {
	clear(p.column)
	subtract(p.column, -1, p.vars[j].entries)
	p.factors.solve(p.column)
}

// computePivotRow gives every variable's coefficient in the equation of one basis slot.
func (p *Program) computePivotRow(slot int) {
	clear(p.rho)
	p.rho[slot] = 1
	p.factors.solveTransposed(p.rho)
	clear(p.pivotRow)
	for i, factor := range p.rho {
		if math.Abs(factor) > negligible {
			subtract(p.pivotRow, -factor, p.byRow[i])
		}
	}
}

// advance moves variable j by step and the basic variables with it.
func (p *Program) advance(j int, step float64) {
	p.vars[j].value += step
	for slot, rate := range p.column {
		if rate != 0 {
			p.vars[p.basis[slot]].value -= step * rate
		}
	}
}

// exchange brings variable j into a basis slot, whose variable leaves for the given bound.
func (p *Program) exchange(j, slot int, bound position) {
	pivot, leaving := p.column[slot], p.basis[slot]
	if math.Abs(pivot-p.pivotRow[j]) > 1e-6*math.Abs(pivot) {
		p.factors.spoiled = true
	}
	floats.AddScaled(p.reduced, -p.reduced[j]/pivot, p.pivotRow)
	p.reduced[j] = 0
	p.position[leaving], p.position[j], p.basis[slot] = bound, basic, int32(j)
	p.factors.replace(slot, p.column)
}
