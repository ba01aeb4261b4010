package algorithms_test

import (
	"testing"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/algorithms/conformance"
	"github.com/vmpack/vmpack/solve"
)

func forEachAlgorithm(t *testing.T, test func(t *testing.T, algorithm solve.Algorithm)) {
	t.Helper()
	for _, algorithm := range append(algorithms.All(), nextFit) {
		t.Run(algorithm.Name, func(t *testing.T) {
			t.Parallel()
			test(t, algorithm)
		})
	}
}

func TestConformance(t *testing.T) { forEachAlgorithm(t, conformance.Algorithm) }
