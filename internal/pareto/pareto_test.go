package pareto_test

import (
	"slices"
	"testing"

	"github.com/vmpack/vmpack/internal/pareto"
	"github.com/vmpack/vmpack/internal/testkit"
)

// The values are those of pymoo 0.6.1.
func TestIndicators(t *testing.T) {
	two := [][]float64{{1, .2}, {.5, .5}, {.6, .6}, {0, 1}, {1.2, 0}}
	testkit.Near(t, "area", pareto.Hypervolume(two, []float64{1.1, 1.1}), 0.44)
	testkit.Near(t, "IGD+ of two", pareto.IGDPlus(two, [][]float64{{0, .8}, {.3, .3}, {.9, 0}}), 0.235483170074866)
	three := [][]float64{{0, .9, .5}, {.5, .5, .5}, {.9, .1, .8}, {.4, .6, 0}, {.6, .6, .6}}
	testkit.Near(t, "volume", pareto.Hypervolume(three, []float64{1.1, 1.1, 1.1}), 0.493)
	testkit.Near(t, "IGD+ of three", pareto.IGDPlus(three, [][]float64{{0, 0, 1}, {.3, .3, .3}}), 0.5116672736016927)
}

func TestSpreadKeepsTheEndsAndFillsTheWidestGap(t *testing.T) {
	line := [][]float64{{0, 1000}, {1, 900}, {2, 800}, {5, 500}, {9, 100}, {10, 0}}
	for most, want := range map[int][]int{1: {0}, 3: {0, 3, 5}, 9: {0, 1, 2, 3, 4, 5}} {
		if got := pareto.Spread(line, most); !slices.Equal(got, want) {
			t.Errorf("at most %d: %v, want %v", most, got, want)
		}
	}
}
