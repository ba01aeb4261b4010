package stats_test

import (
	"testing"

	"github.com/vmpack/vmpack/benchmarks/stats"
	"github.com/vmpack/vmpack/internal/testkit"
)

// The values are those of SciPy 1.15: mannwhitneyu by all permutations, exact, and asymptotic.
func TestMannWhitney(t *testing.T) {
	cycle := func(count, period, from int) (values []float64) {
		for i := range count {
			values = append(values, float64(from+i%period))
		}
		return values
	}
	for _, test := range []struct {
		first, second []float64
		p, a          float64
	}{
		{[]float64{1, 2, 2, 5, 7}, []float64{2, 6, 7, 8, 9, 9}, 0.06060606060606061, 0.15},
		{[]float64{1, 3, 4}, []float64{2, 5, 6, 7}, 0.22857142857142856, 1.0 / 6},
		{cycle(30, 7, 0), cycle(25, 5, 2), 0.03324130335694762, 1.0 / 3},
		{cycle(30, 1, 4), cycle(30, 1, 4), 1, 0.5},
	} {
		got := stats.MannWhitney(test.first, test.second)
		testkit.Near(t, "p", got.P, test.p)
		testkit.Near(t, "A", got.A, test.a)
	}
}

func TestRankDifference(t *testing.T) {
	z, p := stats.RankDifference(1.25, 4, 14)
	testkit.Near(t, "z", z, 2.5617376914898995)
	testkit.Near(t, "p", p, 0.010414994659063268)
}
