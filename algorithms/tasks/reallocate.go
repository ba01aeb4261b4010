package tasks

import (
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

// reallocator returns the check that places all VMs anew with an algorithm.
func reallocator(c *simulate.Cluster, alg solve.Algorithm) func() {
	loads := newMeter(c)
	return func() {
		loads.read()
		c.Reallocate(alg, loads.of)
	}
}
