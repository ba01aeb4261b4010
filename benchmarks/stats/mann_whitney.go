package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// MaxExactSamples is the largest size of both samples together for which Mann and Whitney's p-value is exact.
const MaxExactSamples = 40

// MannWhitneyTest asks whether the values of one sample tend to be larger than those of another.
type MannWhitneyTest struct {
	// A is Vargha and Delaney's effect size: the chance that a value of the first sample
	// is the larger, a tie counting half.
	A float64
	P float64 // two-sided
}

// MannWhitney is the rank-sum test of two samples, neither empty. Up to MaxExactSamples values, P is exact
// given the ties. Beyond, it is the normal approximation with their variance and a continuity correction.
func MannWhitney(first, second []float64) MannWhitneyTest {
	ranks := Ranks(slices.Concat(first, second))
	m, n := float64(len(first)), float64(len(second))
	middle := (m + n + 1) / 2
	var lead, squares float64
	for i, rank := range ranks {
		squares += (rank - middle) * (rank - middle)
		if i < len(first) {
			lead += rank - middle
		}
	}
	test := MannWhitneyTest{A: 0.5 + lead/(m*n), P: 1}
	switch {
	case lead == 0:
	case len(ranks) <= MaxExactSamples:
		test.P = exactRankSumP(ranks, len(first))
	default:
		variance := m * n * squares / ((m + n) * (m + n - 1))
		test.P = math.Erfc((math.Abs(lead) - 0.5) / math.Sqrt(2*variance))
	}
	return test
}

// exactRankSumP is twice the smaller tail of the sum of the first so many ranks, among all ways to choose as many.
func exactRankSumP(ranks []float64, size int) float64 {
	observed, most := 0, len(ranks)*(len(ranks)+1) // doubled, since tied ranks end in a half
	ways := make([][]float64, size+1)              // to reach each sum with so many ranks
	for k := range ways {
		ways[k] = make([]float64, most+1)
	}
	ways[0][0] = 1
	for i, rank := range ranks {
		weight := int(2 * rank)
		if i < size {
			observed += weight
		}
		for k := size; k > 0; k-- {
			floats.Add(ways[k][weight:], ways[k-1][:most+1-weight])
		}
	}
	sums := ways[size]
	return min(1, 2*min(floats.Sum(sums[:observed+1]), floats.Sum(sums[observed:]))/floats.Sum(sums))
}
