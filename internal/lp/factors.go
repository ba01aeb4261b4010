package lp

import "math"

// negligible is the magnitude under which a computed coefficient counts as rounding.
const negligible = 1e-12

// factors represents the inverse of a basis: sparse LU factors, and one product-form update per pivot since.
// Vectors are indexed by row on one side of it and by basis slot on the other.
type factors struct {
	steps   []elimination
	updates []update
	entries []Entry // backs the sparse vectors of both
	fresh   int     // the entries of the LU factors alone
	spent   int     // the work that updates have added to solves
	spoiled bool
	work    []float64
	active  activeMatrix
}

// elimination is one step of Gaussian elimination.
type elimination struct {
	row, slot int32
	pivot     float64
	lower     []Entry // per row: the multiple of the pivot row that was taken from it
	upper     []Entry // per slot: the rest of the pivot row
}

type update struct {
	slot   int32
	pivot  float64
	others []Entry
}

func newFactors(m int) factors {
	return factors{spoiled: true, work: make([]float64, m), active: newActiveMatrix(m)}
}

func (f *factors) size() int { return 2 * (len(f.entries) + 4*len(f.work)) }

// stale reports whether to factor anew: when the updates have cost as much as that will, or rounding has grown.
func (f *factors) stale() bool {
	const mostUpdates = 100
	return f.spoiled || len(f.updates) >= mostUpdates || f.spent > 40*f.fresh+f.active.work+40*len(f.work)
}

// replace records that the variable in a slot gave way to one with the given column, as solve returned it.
func (f *factors) replace(slot int, column []float64) {
	start := len(f.entries)
	for i, value := range column {
		if math.Abs(value) > negligible && i != slot {
			f.entries = append(f.entries, Entry{int32(i), value})
		}
	}
	f.updates = append(f.updates, update{int32(slot), column[slot], f.entries[start:]})
	f.spent += len(f.entries) - f.fresh
}

// solve turns b, by row, into the x, by slot, for which Bx = b.
func (f *factors) solve(b []float64) {
	for i := range f.steps {
		if step := &f.steps[i]; len(step.lower) > 0 && b[step.row] != 0 {
			subtract(b, b[step.row], step.lower)
		}
	}
	x := f.work
	for i := len(f.steps) - 1; i >= 0; i-- {
		step := &f.steps[i]
		x[step.slot] = (b[step.row] - dot(step.upper, x)) / step.pivot
	}
	for _, u := range f.updates {
		x[u.slot] /= u.pivot
		if math.Abs(x[u.slot]) > negligible {
			subtract(x, x[u.slot], u.others)
		}
	}
	copy(b, x)
}

// solveTransposed turns c, by slot, into the y, by row, for which yB = c.
func (f *factors) solveTransposed(c []float64) {
	for i := len(f.updates) - 1; i >= 0; i-- {
		u := &f.updates[i]
		c[u.slot] = (c[u.slot] - dot(u.others, c)) / u.pivot
	}
	y := f.work
	for i := range f.steps {
		step := &f.steps[i]
		y[step.row] = c[step.slot] / step.pivot
		if y[step.row] != 0 {
			subtract(c, y[step.row], step.upper)
		}
	}
	for i := len(f.steps) - 1; i >= 0; i-- {
		step := &f.steps[i]
		y[step.row] -= dot(step.lower, y)
	}
	copy(c, y)
}
