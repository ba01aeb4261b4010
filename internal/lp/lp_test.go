package lp

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	gonumlp "gonum.org/v1/gonum/optimize/convex/lp"
)

func always(int) bool { return true }

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-6*(1+math.Abs(a)) }

func randomRange(rng *rand.Rand) Range {
	low := rng.Float64()*4 - 1
	return []Range{AtLeast(low), AtMost(low + 4), {low, low + 6*rng.Float64()}}[rng.IntN(3)]
}

func addRandomColumn(p *Program, rng *rand.Rand) {
	var entries []Entry
	for i := range int32(p.rows) {
		if rng.IntN(2) == 0 {
			entries = append(entries, Entry{i, rng.Float64()*4 - 1})
		}
	}
	p.AddColumn(rng.Float64()*3-1, Range{0, 1 + 4*rng.Float64()}, entries)
}

// solveWithGonum states every bound as an inequality with a slack, which is gonum's standard form.
func solveWithGonum(p *Program) (float64, error) {
	n := p.Columns()
	var rows [][]float64
	var limits []float64
	limit := func(sign, bound float64, entries []Entry) {
		if math.IsInf(bound, 0) {
			return
		}
		row := make([]float64, n)
		for _, e := range entries {
			if j := int(e.Index) - p.rows; j >= 0 {
				row[j] = sign * e.Value
			}
		}
		rows, limits = append(rows, row), append(limits, sign*bound)
	}
	for j, v := range p.vars {
		entries := []Entry{{int32(j), 1}}
		if j < p.rows {
			entries = p.byRow[j]
			limit(-1, v.Low, entries)
		}
		limit(1, v.High, entries)
	}
	a, costs := mat.NewDense(len(rows), n+len(rows), nil), make([]float64, n+len(rows))
	for i, row := range rows {
		copy(a.RawRowView(i), row)
		a.Set(i, n+i, 1)
	}
	for j := range n {
		costs[j] = p.vars[p.rows+j].cost
	}
	optimum, _, err := gonumlp.Simplex(costs, a, limits, 1e-10, nil)
	return optimum, err
}

func TestWarmSolvesAgreeWithGonum(t *testing.T) {
	seen := map[Status]int{}
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 0))
		rows := make([]Range, 1+rng.IntN(8))
		for i := range rows {
			rows[i] = randomRange(rng)
		}
		p := New(rows)
		for round := range 4 {
			for range 1 + rng.IntN(5) {
				addRandomColumn(p, rng)
			}
			p.SetRow(rng.IntN(len(rows)), randomRange(rng))
			p.SetColumn(rng.IntN(p.Columns()), Range{0, rng.Float64()})
			status := p.Solve(always)
			seen[status]++
			switch want, err := solveWithGonum(p); {
			case errors.Is(err, gonumlp.ErrInfeasible):
				if status != Infeasible {
					t.Fatalf("seed %d, round %d: status %d, want infeasible", seed, round, status)
				}
			case err != nil:
				t.Fatal(err)
			case status != Optimal || !near(p.Objective(), want) || !near(p.Bound(), want):
				t.Fatalf("seed %d, round %d: status %d, objective %g, bound %g; want %g",
					seed, round, status, p.Objective(), p.Bound(), want)
			}
			p.DropColumns(func(int) bool { return rng.IntN(4) == 0 })
		}
	}
	if seen[Optimal] < 100 || seen[Infeasible] < 20 {
		t.Errorf("the cases are one-sided: %v", seen)
	}
}

// cover returns a degenerate set-covering program, like those that column generation makes.
func cover(rows, columns int) *Program {
	rng := rand.New(rand.NewPCG(7, 0))
	bounds := make([]Range, rows)
	for i := range bounds {
		bounds[i] = AtLeast(1)
	}
	p := New(bounds)
	for range columns {
		var entries []Entry
		for _, i := range rng.Perm(rows)[:2+rng.IntN(3)] {
			entries = append(entries, Entry{int32(i), 1})
		}
		p.AddColumn(1, Range{0, 2}, entries)
	}
	return p
}

func TestDualsProveALargeDegenerateOptimum(t *testing.T) {
	p := cover(200, 1500)
	if status := p.Solve(always); status != Optimal || !near(p.Objective(), p.Bound()) {
		t.Fatalf("status %d, objective %g, bound %g", status, p.Objective(), p.Bound())
	}
	for i := range p.rows {
		if covered := dot(p.byRow[i][1:], values(p)); covered < 1-1e-7 ||
			!near(covered, p.Activity(i)) || p.Dual(i) < -1e-7 {
			t.Errorf("row %d: covered %g, activity %g, dual %g", i, covered, p.Activity(i), p.Dual(i))
		}
	}
}

func values(p *Program) []float64 {
	x := make([]float64, len(p.vars))
	for j := range p.Columns() {
		x[p.rows+j] = p.Value(j)
	}
	return x
}

func TestStoppedSolveResumesAndWarmStartSavesPivots(t *testing.T) {
	p, pivots := cover(100, 700), 0
	if status := p.Solve(func(int) bool { pivots++; return pivots < 10 }); status != Stopped || pivots != 10 {
		t.Fatalf("status %d after %d pivots, want a stop after 10", status, pivots)
	}
	count := func(int) bool { pivots++; return true }
	if status := p.Solve(count); status != Optimal {
		t.Fatalf("status %d after resuming", status)
	}
	cold := pivots
	pivots = 0
	p.SetRow(0, AtLeast(1.5))
	if status := p.Solve(count); status != Optimal || pivots > cold/4 {
		t.Errorf("status %d after %d warm pivots; the cold solve took %d", status, pivots, cold)
	}
}

func TestUnbounded(t *testing.T) {
	p := New([]Range{AtLeast(1)})
	p.AddColumn(-1, AtLeast(0), []Entry{{0, 1}})
	if status := p.Solve(always); status != Unbounded {
		t.Errorf("status %d, want unbounded", status)
	}
}

func BenchmarkCover(b *testing.B) {
	pivots := 0
	for b.Loop() {
		cover(500, 3000).Solve(func(int) bool { pivots++; return true })
	}
	b.ReportMetric(float64(pivots)/float64(b.N), "pivots/op")
}
