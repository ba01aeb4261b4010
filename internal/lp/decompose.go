package lp

import (
	"math"
	"slices"
)

// pivotThreshold is the least share of its column's largest entry that a pivot may have.
const pivotThreshold = 0.1

// activeMatrix is the part of the basis that elimination has yet to reach.
type activeMatrix struct {
	rows       [][]Entry // indexed by slot
	rowsOf     [][]int32 // per slot: the rows that have or had an entry in it
	count      []int32   // per slot: its entries in rows not yet eliminated; −1 once it is
	rowDone    []bool
	remaining  []int32 // a superset of the slots not yet eliminated
	singles    []int32 // slots that may be pivoted on without fill
	place      []int32 // per slot: 1 + its index in the pivot row, else 0
	merged     []bool  // per index in the pivot row
	candidates []Entry
	work       int
}

func newActiveMatrix(m int) activeMatrix {
	return activeMatrix{
		rows: make([][]Entry, m), rowsOf: make([][]int32, m), count: make([]int32, m), rowDone: make([]bool, m),
		place: make([]int32, m), merged: make([]bool, m),
	}
}

func (a *activeMatrix) load(column func(slot int) []Entry) {
	a.remaining, a.singles, a.work = a.remaining[:0], a.singles[:0], 0
	for i := range a.rows {
		a.rows[i], a.rowsOf[i], a.rowDone[i] = a.rows[i][:0], a.rowsOf[i][:0], false
	}
	for slot := range int32(len(a.rows)) {
		for _, e := range column(int(slot)) {
			a.rows[e.Index] = append(a.rows[e.Index], Entry{slot, e.Value})
			a.rowsOf[slot] = append(a.rowsOf[slot], e.Index)
		}
		a.count[slot] = int32(len(a.rowsOf[slot]))
		a.remaining = append(a.remaining, slot)
	}
	for _, row := range a.rows {
		if len(row) == 1 {
			a.singles = append(a.singles, row[0].Index)
		}
	}
	for slot, count := range a.count {
		if count == 1 {
			a.singles = append(a.singles, int32(slot))
		}
	}
}

// nextSlot returns a slot that causes no fill or, failing that, the sparsest; −1 when none is left.
func (a *activeMatrix) nextSlot() int32 {
	for len(a.singles) > 0 {
		slot := a.singles[len(a.singles)-1]
		a.singles = a.singles[:len(a.singles)-1]
		if a.count[slot] >= 0 {
			return slot
		}
	}
	best := int32(-1)
	for i := 0; i < len(a.remaining); i++ {
		slot := a.remaining[i]
		if a.count[slot] < 0 {
			a.remaining[i] = a.remaining[len(a.remaining)-1]
			a.remaining, i = a.remaining[:len(a.remaining)-1], i-1
		} else if best < 0 || a.count[slot] < a.count[best] {
			best = slot
			if a.count[slot] <= 2 {
				break
			}
		}
	}
	return best
}

// extract moves a slot's entries from their rows to the candidates, and returns the one to pivot on:
// that of the shortest row among the large enough. Its row is −1 if all are too small.
func (a *activeMatrix) extract(slot int32) (pivot Entry) {
	a.candidates, a.count[slot] = a.candidates[:0], -1
	largest := 0.0
	for _, i := range a.rowsOf[slot] {
		if a.rowDone[i] {
			continue
		}
		row := a.rows[i]
		at := slices.IndexFunc(row, func(e Entry) bool { return e.Index == slot })
		a.candidates = append(a.candidates, Entry{i, row[at].Value})
		largest = max(largest, math.Abs(row[at].Value))
		row[at] = row[len(row)-1]
		a.rows[i] = row[:len(row)-1]
	}
	pivot.Index = -1
	for _, c := range a.candidates {
		if math.Abs(c.Value) >= max(pivotThreshold*largest, 100*negligible) &&
			(pivot.Index < 0 || len(a.rows[c.Index]) < len(a.rows[pivot.Index])) {
			pivot = c
		}
	}
	return pivot
}

// reduce takes a multiple of the pivot row, whose entries are marked in place, from row i.
func (a *activeMatrix) reduce(i int32, multiple float64, pivotRow []Entry) {
	row := a.rows[i]
	for k, e := range row {
		if at := a.place[e.Index]; at > 0 {
			row[k].Value -= multiple * pivotRow[at-1].Value
			a.merged[at-1] = true
		}
	}
	for at, e := range pivotRow {
		if !a.merged[at] {
			row = append(row, Entry{e.Index, -multiple * e.Value})
			a.rowsOf[e.Index] = append(a.rowsOf[e.Index], i)
			a.count[e.Index]++
		}
		a.merged[at] = false
	}
	a.rows[i] = row
	a.work += 2 * len(row)
	if len(row) == 1 {
		a.singles = append(a.singles, row[0].Index)
	}
}

// decompose factors the basis with the given columns. If it is singular, it returns the slots
// that depend on others and as many rows that were left without a pivot.
func (f *factors) decompose(column func(slot int) []Entry) (slots, rows []int32) {
	a := &f.active
	a.load(column)
	f.steps, f.updates, f.entries = f.steps[:0], f.updates[:0], f.entries[:0]
	for slot := a.nextSlot(); slot >= 0; slot = a.nextSlot() {
		if pivot := a.extract(slot); pivot.Index >= 0 {
			f.eliminate(slot, pivot)
		} else {
			slots = append(slots, slot)
		}
	}
	for i, done := range a.rowDone {
		if !done {
			rows = append(rows, int32(i))
		}
	}
	f.fresh, f.spent, f.spoiled = len(f.entries), 0, false
	return slots, rows
}

func (f *factors) eliminate(slot int32, pivot Entry) {
	a, start := &f.active, len(f.entries)
	a.rowDone[pivot.Index] = true
	for _, e := range a.rows[pivot.Index] {
		if math.Abs(e.Value) > negligible {
			f.entries = append(f.entries, e)
			a.place[e.Index] = int32(len(f.entries) - start)
		}
	}
	upper := f.entries[start:]
	for _, c := range a.candidates {
		if c.Index != pivot.Index && math.Abs(c.Value) > negligible {
			a.reduce(c.Index, c.Value/pivot.Value, upper)
			f.entries = append(f.entries, Entry{c.Index, c.Value / pivot.Value})
		}
	}
	for _, e := range a.rows[pivot.Index] {
		a.place[e.Index] = 0
		a.count[e.Index]--
		if a.count[e.Index] == 1 {
			a.singles = append(a.singles, e.Index)
		}
	}
	f.steps = append(f.steps, elimination{pivot.Index, slot, pivot.Value, f.entries[start+len(upper):], upper})
}
