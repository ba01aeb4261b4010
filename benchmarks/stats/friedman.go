package stats

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// FriedmanTest asks whether any of several treatments tends to rank ahead of another.
type FriedmanTest struct {
	MeanRanks             []float64
	ChiSquare, ChiSquareP float64 // Friedman's statistic, corrected for ties
	// F is Iman and Davenport's less conservative statistic. Where all blocks rank alike it is
	// infinite, and P is ChiSquareP instead of a certainty that no sample can give.
	F, P     float64
	DF1, DF2 float64 // degrees of freedom: F has both, ChiSquare the first
}

// Friedman tests blocks (instances) that each hold one value per treatment (algorithm).
// There must be a block. Without a difference in any block, both p-values are 1.
func Friedman(blocks [][]float64) FriedmanTest {
	n, k := float64(len(blocks)), float64(len(blocks[0]))
	middle := (k + 1) / 2
	sums := make([]float64, len(blocks[0]))
	var total, between float64 // sums of squares; of halves, so exact
	for _, block := range blocks {
		for treatment, rank := range Ranks(block) {
			sums[treatment] += rank
			total += (rank - middle) * (rank - middle)
		}
	}
	test := FriedmanTest{ChiSquareP: 1, P: 1, DF1: k - 1, DF2: (k - 1) * (n - 1)}
	for _, sum := range sums {
		between += (sum - n*middle) * (sum - n*middle)
		test.MeanRanks = append(test.MeanRanks, sum/n)
	}
	if total == 0 {
		return test
	}
	test.ChiSquare = (k - 1) * between / total
	test.ChiSquareP = distuv.ChiSquared{K: test.DF1}.Survival(test.ChiSquare)
	test.F, test.P = math.Inf(1), test.ChiSquareP
	if residual := n*total - between; residual > 0 {
		test.F = (n - 1) * between / residual
		// distuv.F takes the tail from 1 - CDF, which is 0 below 1e-16.
		test.P = mathext.RegIncBeta(test.DF2/2, test.DF1/2, residual/(n*total))
	}
	return test
}

// CriticalDifference is the least distance at which two mean ranks differ in Nemenyi's test at level alpha.
func CriticalDifference(treatments, blocks int, alpha float64) float64 {
	k := float64(treatments)
	low, high := 0.0, 20.0
	for high-low > 1e-10 {
		if middle := (low + high) / 2; normalRangeCDF(middle, k) < 1-alpha {
			low = middle
		} else {
			high = middle
		}
	}
	return high * math.Sqrt(k*(k+1)/(12*float64(blocks)))
}

// normalRangeCDF is the chance that k standard normal values lie within width of each other.
func normalRangeCDF(width, k float64) float64 {
	normal := distuv.UnitNormal
	largestAt := func(z float64) float64 {
		return k * normal.Prob(z) * math.Pow(normal.CDF(z)-normal.CDF(z-width), k-1)
	}
	return quad.Fixed(largestAt, -9, 9, 200, nil, 0)
}

// RankDifference tests two mean ranks after Friedman's test, as Demšar (2006) does against a control. P is two-sided.
func RankDifference(difference float64, treatments, blocks int) (z, p float64) {
	k := float64(treatments)
	z = difference / math.Sqrt(k*(k+1)/(6*float64(blocks)))
	return z, math.Erfc(math.Abs(z) / math.Sqrt2)
}
