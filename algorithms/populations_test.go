package algorithms_test

import (
	"fmt"
	"testing"

	"github.com/vmpack/vmpack/algorithms/aco"
	"github.com/vmpack/vmpack/algorithms/ga"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

// mixedFleet has five types of host, and VMs that all differ.
func mixedFleet(tb testing.TB, seed, vms int) *instance.Instance {
	tb.Helper()
	return testkit.Generated(tb, "cloud", vms, seed, map[string]string{"sizes": "measured"})
}

func totalAfter(tb testing.TB, in *instance.Instance, algorithm solve.Algorithm, iterations, workers int) float64 {
	tb.Helper()
	result := testkit.Solve(tb, in, algorithm, solve.Options{Iterations: iterations, Workers: workers})
	if len(result.Unplaced) > 0 {
		tb.Fatalf("%s leaves %d VMs of %s unplaced", algorithm.Name, len(result.Unplaced), in.Name)
	}
	return result.Objective.Total
}

func TestAntsAndGenesImproveWithIterations(t *testing.T) {
	for _, algorithm := range []solve.Algorithm{aco.Algorithm, ga.Algorithm} {
		t.Run(algorithm.Name, func(t *testing.T) {
			t.Parallel()
			for seed := range 3 {
				in := mixedFleet(t, seed, 100)
				if short, long := totalAfter(t, in, algorithm, 1, 2), totalAfter(t, in, algorithm, 20, 2); long >= short {
					t.Errorf("%s: %g after 20 iterations, %g after one", in.Name, long, short)
				}
			}
		})
	}
}

// BenchmarkEvaluations counts the placements that are built and priced, at the default parameters.
func BenchmarkEvaluations(b *testing.B) {
	in := mixedFleet(b, 1, 2000)
	for _, c := range []struct {
		algorithm               solve.Algorithm
		iterations, evaluations int
	}{
		{aco.Algorithm, 3, 3 * 10},
		{ga.Algorithm, 20, 100 + 20*(50+33)},
	} {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/workers=%d", c.algorithm.Name, workers), func(b *testing.B) {
				for b.Loop() {
					totalAfter(b, in, c.algorithm, c.iterations, workers)
				}
				b.ReportMetric(float64(b.N*c.evaluations)/b.Elapsed().Seconds(), "evaluations/s")
			})
		}
	}
}
