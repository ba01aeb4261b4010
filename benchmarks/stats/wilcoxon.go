package stats

import (
	"math"

	"github.com/vmpack/vmpack/internal/lists"
)

// MaxExact is the largest number of nonzero differences for which Wilcoxon's p-value is exact.
const MaxExact = 50

// WilcoxonTest asks whether paired differences lean to one side of zero.
type WilcoxonTest struct {
	Positive, Negative float64 // sums of the ranks of the differences with that sign
	P                  float64 // two-sided
	// Effect is the rank-biserial correlation, from -1 to 1: Positive less Negative, as a share of
	// all ranks. Those of zeros count, so that a pair which mostly ties has a small effect.
	Effect float64
}

// Wilcoxon is the signed-rank test with Pratt's rule: zeros take the lowest ranks and count for
// neither side. Up to MaxExact nonzero differences, P is exact given the ties and zeros. Beyond,
// it is the normal approximation with their variance, without a continuity correction.
func Wilcoxon(differences []float64) WilcoxonTest {
	sizes := lists.Map(differences, math.Abs)
	var ranks []float64 // negative for a negative difference
	var variance float64
	test := WilcoxonTest{P: 1}
	for i, rank := range Ranks(sizes) {
		switch {
		case differences[i] == 0:
			continue
		case differences[i] > 0:
			test.Positive += rank
		default:
			test.Negative += rank
		}
		ranks = append(ranks, math.Copysign(rank, differences[i]))
		variance += rank * rank
	}
	if len(ranks) == 0 {
		return test
	}
	n, lead := float64(len(differences)), test.Positive-test.Negative
	test.Effect = lead / (n * (n + 1) / 2)
	if len(ranks) <= MaxExact {
		test.P = exactP(ranks, len(differences)-len(ranks))
	} else {
		test.P = math.Erfc(math.Abs(lead) / math.Sqrt(2*variance))
	}
	return test
}

// exactP is the share of all ways to sign the ranks that are at least as lopsided as the given one.
func exactP(signedRanks []float64, zeros int) float64 {
	// Once the zeros lift each rank by more than the sum of the unlifted ranks, further zeros do not
	// change which sums are smaller than which. Leaving them out keeps the table small.
	n := len(signedRanks)
	surplus := max(0, zeros-n*(n+1))
	var positive, negative int
	weights := make([]int, n) // doubled, since tied ranks end in a half
	for i, rank := range signedRanks {
		weights[i] = int(2*math.Abs(rank)) - 2*surplus
		if rank > 0 {
			positive += weights[i]
		} else {
			negative += weights[i]
		}
	}
	ways := make([]float64, min(positive, negative)+1) // to reach each sum
	ways[0] = 1
	for _, weight := range weights {
		for sum := len(ways) - 1; sum >= weight; sum-- {
			ways[sum] += ways[sum-weight]
		}
	}
	var tail float64
	for _, count := range ways {
		tail += count
	}
	return min(1, math.Ldexp(2*tail, -n))
}
