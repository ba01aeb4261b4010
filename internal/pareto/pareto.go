// Package pareto compares vectors of objectives, all of which are minimized.
package pareto

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Covers reports whether a is nowhere worse than b.
func Covers(a, b []float64) bool {
	for i, x := range a {
		if x > b[i] {
			return false
		}
	}
	return true
}

// Dominates reports whether a is nowhere worse than b, and somewhere better.
func Dominates(a, b []float64) bool { return Covers(a, b) && !Covers(b, a) }

// NonDominated returns the different vectors that no other dominates, in lexical order.
func NonDominated(vectors [][]float64) (front [][]float64) {
	for _, v := range slices.SortedFunc(slices.Values(vectors), slices.Compare) {
		if !slices.ContainsFunc(front, func(kept []float64) bool { return Covers(kept, v) }) {
			front = append(front, v)
		}
	}
	return front
}

// Box is the extent of some vectors.
type Box struct{ Ideal, Range []float64 }

// BoxOf needs a vector. Where all agree, the range is their size or 1, so that it can divide.
func BoxOf(vectors [][]float64) Box {
	b := Box{slices.Clone(vectors[0]), make([]float64, len(vectors[0]))}
	for i, nadir := range vectors[0] {
		for _, v := range vectors {
			b.Ideal[i], nadir = min(b.Ideal[i], v[i]), max(nadir, v[i])
		}
		b.Range[i] = nadir - b.Ideal[i]
		if b.Range[i] == 0 {
			b.Range[i] = max(math.Abs(nadir), 1)
		}
	}
	return b
}

// Normalize returns vectors on the scale where the box runs from 0 to 1.
func (b Box) Normalize(vectors [][]float64) [][]float64 {
	scaled := make([][]float64, len(vectors))
	for i, v := range vectors {
		scaled[i] = floats.SubTo(make([]float64, len(v)), v, b.Ideal)
		floats.Div(scaled[i], b.Range)
	}
	return scaled
}

// Reference returns the point a tenth of the range beyond the box, from which its extremes count too.
func (b Box) Reference() []float64 {
	return floats.AddScaledTo(make([]float64, len(b.Ideal)), b.Ideal, 1.1, b.Range)
}

// Spread returns the indices of at most so many vectors: the best in each objective, and then always
// the one that is farthest from those before.
func Spread(vectors [][]float64, most int) (kept []int) {
	scaled := BoxOf(vectors).Normalize(vectors)
	distances := slices.Repeat([]float64{math.Inf(1)}, len(scaled))
	keep := func(i int) {
		kept = append(kept, i)
		for k, v := range scaled {
			distances[k] = min(distances[k], floats.Distance(v, scaled[i], 2))
		}
	}
	for objective := range scaled[0] {
		best := slices.IndexFunc(scaled, func(v []float64) bool { return v[objective] == 0 })
		if len(kept) < most && distances[best] > 0 {
			keep(best)
		}
	}
	for len(kept) < most && floats.Max(distances) > 0 {
		keep(floats.MaxIdx(distances))
	}
	slices.Sort(kept)
	return kept
}
