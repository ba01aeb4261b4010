// Package lp solves sparse linear programs by the revised simplex method:
//
//	minimize c·x subject to rowLow ≤ Ax ≤ rowHigh and low ≤ x ≤ high.
//
// A Program keeps its basis, so solving again after adding columns or changing bounds takes few
// pivots. That serves column generation, diving and branching alike.
// Tolerances are absolute: scale coefficients and costs to about 1.
package lp

import (
	"math"
	"math/rand/v2"
)

// Status says how a solve ended.
type Status int

// The ways in which a solve ends.
const (
	Optimal Status = iota
	Infeasible
	Unbounded
	Stopped // by the caller, or because rounding defeated the method
)

// Entry is one coefficient of a sparse row or column.
type Entry struct {
	Index int32
	Value float64
}

// Range holds the bounds of a row or a column; at least one of them is finite.
type Range struct{ Low, High float64 }

// AtLeast returns the range from low upwards.
func AtLeast(low float64) Range { return Range{low, math.Inf(1)} }

// AtMost returns the range up to high.
func AtMost(high float64) Range { return Range{math.Inf(-1), high} }

const (
	tolerance      = 1e-9 // on bounds and on reduced costs
	pivotTolerance = 1e-7
)

// position says where a variable stands.
type position int8

const (
	atHigh position = -1
	basic  position = 0
	atLow  position = 1
)

// variable is a column or, for the first of them, the activity of a row: Ax − activity = 0.
type variable struct {
	Range
	cost    float64
	shift   float64 // added to the cost by the dual method
	value   float64
	entries []Entry
}

// Program is a linear program and the state of its solution.
type Program struct {
	rows     int
	vars     []variable
	position []position
	reduced  []float64 // per variable: its reduced cost
	weight   []float64 // per variable: the squared length of its edge; 0 if not known
	pivotRow []float64 // per variable: its coefficient in the leaving row
	byRow    [][]Entry // A again, indexed by variable
	nonzeros int

	basis     []int32 // per basis slot: its variable
	factors   factors
	duals     []float64
	column    []float64 // the entering column, per basis slot
	rho       []float64 // the leaving row of the basis's inverse
	rowWeight []float64 // per basis slot: about the squared length of its row of the basis's inverse
	test      ratioTest
	ties      *rand.Rand
}

// New returns a program with the given rows and no columns.
func New(rows []Range) *Program {
	m := len(rows)
	p := &Program{
		rows: m, byRow: make([][]Entry, m), basis: make([]int32, m), factors: newFactors(m),
		duals: make([]float64, m), column: make([]float64, m), rho: make([]float64, m), rowWeight: make([]float64, m),
		ties: rand.New(rand.NewPCG(1, 1)),
	}
	for i, bounds := range rows {
		p.AddColumn(0, bounds, []Entry{{int32(i), -1}})
		p.position[i], p.basis[i], p.rowWeight[i] = basic, int32(i), 1
	}
	return p
}

// AddColumn adds a column and returns its index. The program keeps the entries, which name each row at most once.
func (p *Program) AddColumn(cost float64, bounds Range, entries []Entry) int {
	j := len(p.vars)
	p.vars = append(p.vars, variable{Range: bounds, cost: cost, entries: entries})
	p.position, p.weight = append(p.position, atLow), append(p.weight, 0)
	p.reduced, p.pivotRow = append(p.reduced, 0), append(p.pivotRow, 0)
	p.link(j)
	return j - p.rows
}

func (p *Program) link(j int) {
	for _, e := range p.vars[j].entries {
		p.byRow[e.Index] = append(p.byRow[e.Index], Entry{int32(j), e.Value})
	}
	p.nonzeros += len(p.vars[j].entries)
}

// DropColumns removes the columns outside the basis that unwanted picks; the others close up in order.
// It returns the former index of each column that is left.
func (p *Program) DropColumns(unwanted func(column int) bool) (former []int) {
	renamed, kept := make([]int32, len(p.vars)), 0
	for i := range p.byRow {
		p.byRow[i] = p.byRow[i][:0]
	}
	p.nonzeros = 0
	for j := range p.vars {
		if j >= p.rows {
			if p.position[j] != basic && unwanted(j-p.rows) {
				continue
			}
			former = append(former, j-p.rows)
		}
		p.vars[kept], p.position[kept], p.reduced[kept], p.weight[kept] = p.vars[j],
			p.position[j], p.reduced[j], p.weight[j]
		p.link(kept)
		renamed[j] = int32(kept)
		kept++
	}
	p.vars, p.position, p.weight = p.vars[:kept], p.position[:kept], p.weight[:kept]
	p.reduced, p.pivotRow = p.reduced[:kept], p.pivotRow[:kept]
	for slot, j := range p.basis {
		p.basis[slot] = renamed[j]
	}
	return former
}

// Columns returns the number of columns.
func (p *Program) Columns() int { return len(p.vars) - p.rows }

// SetRow changes the bounds of a row.
func (p *Program) SetRow(row int, bounds Range) { p.vars[row].Range = bounds }

// SetColumn changes the bounds of a column.
func (p *Program) SetColumn(column int, bounds Range) { p.vars[p.rows+column].Range = bounds }

// Value returns a column's value in the last solution.
func (p *Program) Value(column int) float64 { return p.vars[p.rows+column].value }

// Activity returns a row's value in the last solution.
func (p *Program) Activity(row int) float64 { return p.vars[row].value }

// Dual returns the change in the optimum per unit of a row's binding bound.
func (p *Program) Dual(row int) float64 { return p.duals[row] }

// ReducedCost returns a column's cost less the dual price of its entries.
func (p *Program) ReducedCost(column int) float64 { return p.reduced[p.rows+column] }

// Objective returns the cost of the last solution.
func (p *Program) Objective() float64 {
	total := 0.0
	for j := range p.vars {
		total += p.vars[j].cost * p.vars[j].value
	}
	return total
}

// Bound returns the Lagrangian value of the last duals. Unlike Objective it is a lower bound on the
// optimum whatever the tolerances let through, and it is finite if every column's bounds are.
func (p *Program) Bound() float64 { return p.lagrangian(p.duals, 1, 0) }

// lagrangian minimizes costScale × c·x − y·(Ax − activity) over the bounds alone, ignoring coefficients within noise.
// It first clears the multipliers that would press on an infinite bound.
func (p *Program) lagrangian(y []float64, costScale, noise float64) float64 {
	for i := range y {
		if (y[i] > 0 && math.IsInf(p.vars[i].Low, 0)) || (y[i] < 0 && math.IsInf(p.vars[i].High, 0)) {
			y[i] = 0
		}
	}
	total := 0.0
	for j := range p.vars {
		v := &p.vars[j]
		if reduced := costScale*v.cost - dot(v.entries, y); reduced > noise {
			total += reduced * v.Low
		} else if reduced < -noise {
			total += reduced * v.High
		}
	}
	return total
}

func dot(entries []Entry, dense []float64) float64 {
	sum := 0.0
	for _, e := range entries {
		sum += e.Value * dense[e.Index]
	}
	return sum
}

// subtract takes factor × entries from dense.
func subtract(dense []float64, factor float64, entries []Entry) {
	for _, e := range entries {
		dense[e.Index] -= factor * e.Value
	}
}
