package stats_test

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vmpack/vmpack/benchmarks/stats"
)

// The expected values are SciPy 1.18's unless a test says otherwise.

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-8, 0)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func sequence(n int, at func(i int) int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(at(i))
	}
	return values
}

func TestRanks(t *testing.T) {
	expect(t, stats.Ranks([]float64{7, math.Inf(1), 3, 7, 7, math.Inf(1), -1}), []float64{4, 6.5, 2, 4, 4, 6.5, 1})
}

// wilcoxon(d, zero_method="pratt"), with method=PermutationMethod(n_resamples=inf) unless noted.
func TestWilcoxon(t *testing.T) {
	inf := math.Inf(1)
	for name, test := range map[string]struct {
		differences   []float64
		smallerSum, p float64
	}{
		"three wins":     {[]float64{1, 2, 3}, 0, 0.25},
		"six wins":       {[]float64{1, 2, 3, 4, 5, 6}, 0, 0.03125},
		"no ties":        {[]float64{6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75}, 24, 0.041259765625},
		"ties":           {[]float64{1, 1, 1, -1, 2, 2, -2, 3, 1, 1}, 11.5, 0.125},
		"ties and zeros": {[]float64{0, 0, 0, 1, 1, -1, 2, 3, 1, 2, 0, 1}, 7, 0.046875},
		"mostly zeros":   {append(make([]float64, 13), 1, 2, -3), 16, 1},
		"balanced":       {[]float64{1, -1}, 1.5, 1},
		"infinities":     {[]float64{inf, inf, -1, 2, -3, 4, 0}, 6, 0.21875},
		`method="exact"`: {sequence(50, func(i int) int { return (i + 1) * min(1, 2*((i+1)%3)-1) }),
			408, 0.02616696817119646},
		`method="asymptotic"`: {sequence(90, func(i int) int { return i*7%9 - 3 }), 1215, 0.0011304064374809165},
	} {
		t.Run(name, func(t *testing.T) {
			got := stats.Wilcoxon(test.differences)
			expect(t, []float64{min(got.Positive, got.Negative), got.P}, []float64{test.smallerSum, test.p})
		})
	}
}

func TestWilcoxonWithoutDifferences(t *testing.T) {
	expect(t, stats.Wilcoxon(nil), stats.WilcoxonTest{P: 1})
	expect(t, stats.Wilcoxon([]float64{0, 0}), stats.WilcoxonTest{P: 1})
}

func TestZerosShrinkTheEffect(t *testing.T) {
	expect(t, stats.Wilcoxon([]float64{-1, -2}).Effect, -1)
	expect(t, stats.Wilcoxon([]float64{0, 0, -1, -2}).Effect, -0.7)
}

func TestExactPAgainstAllSigns(t *testing.T) {
	differences := []float64{1, 1, -2, 3, 3, -4, 5, 6}
	for _, zeros := range []int{0, 1, 5, 71, 72, 73, 1000} {
		got := stats.Wilcoxon(append(make([]float64, zeros), differences...))
		asLopsided := 0.0
		for signs := range 1 << len(differences) {
			lead := 0.0
			for i, rank := range []float64{1.5, 1.5, 3, 4.5, 4.5, 6, 7, 8} {
				lead += (rank + float64(zeros)) * float64(signs>>i&1*2-1)
			}
			if math.Abs(lead) >= math.Abs(got.Positive-got.Negative) {
				asLopsided++
			}
		}
		expect(t, got.P, asLopsided/256)
	}
}

// friedmanchisquare, and f.sf of Iman and Davenport's formula.
func TestFriedman(t *testing.T) {
	for name, test := range map[string]struct {
		blocks [][]float64
		want   stats.FriedmanTest
	}{
		"small": {[][]float64{{1, 2, 3}, {2, 3, 1}, {1, 3, 2}}, stats.FriedmanTest{
			MeanRanks: []float64{4. / 3, 8. / 3, 2}, ChiSquare: 8. / 3,
			ChiSquareP: 0.26359713811572705, F: 1.6, P: 0.3086419753086424, DF1: 2, DF2: 4,
		}},
		"host counts": {[][]float64{{13, 13, 14, 13}, {20, 21, 21, 20}, {7, 7, 7, 7},
			{31, 33, 32, 30}, {9, 10, 10, 9}, {16, 17, 18, 16}}, stats.FriedmanTest{
			MeanRanks: []float64{11. / 6, 18.5 / 6, 20.5 / 6, 10. / 6},
			ChiSquare: 12.219512195121963, ChiSquareP: 0.006667813484460251,
			F: 10.569620253164588, P: 0.0005476550787898969, DF1: 3, DF2: 15,
		}},
		"unanimous": {slices.Repeat([][]float64{{1, 1, 2}}, 7), stats.FriedmanTest{
			MeanRanks: []float64{1.5, 1.5, 3}, ChiSquare: 14, ChiSquareP: 0.0009118819655545164,
			F: math.Inf(1), P: 0.0009118819655545164, DF1: 2, DF2: 12,
		}},
		"all tied, where SciPy gives NaN": {[][]float64{{4, 4, 4}, {5, 5, 5}}, stats.FriedmanTest{
			MeanRanks: []float64{2, 2, 2}, ChiSquareP: 1, P: 1, DF1: 2, DF2: 2,
		}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, stats.Friedman(test.blocks), test.want) })
	}
}

// studentized_range.ppf(1 - alpha, k, inf) * sqrt(k * (k + 1) / (12 * n))
func TestCriticalDifference(t *testing.T) {
	expect(t, stats.CriticalDifference(2, 10, 0.05), 0.6197950323045615)
	expect(t, stats.CriticalDifference(4, 14, 0.05), 1.253559147117606)
	expect(t, stats.CriticalDifference(10, 30, 0.1), 2.282582105392865)
	expect(t, stats.CriticalDifference(25, 100, 0.01), 4.263419440612971)
}

// R's p.adjust(p, "holm")
func TestHolm(t *testing.T) {
	expect(t, stats.Holm([]float64{0.01, 0.04, 0.03, 0.005, 0.6, 0.03, 0.7}),
		[]float64{0.06, 0.15, 0.15, 0.035, 1, 0.15, 1})
}
