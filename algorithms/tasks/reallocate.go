package tasks

import (
	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/solve/simulate"
)

// reallocator returns the check that places all VMs anew with mbfd, each at its mean load since the last check.
// A VM whose tasks are stuck on a failed host counts in full.
func reallocator(c *simulate.Cluster) func() {
	recorded, last := make([]float64, len(c.Instance.VMs)), 0.0
	return func() {
		c.Reallocate(greedy.MBFD, func(v int32) float64 {
			busy, _ := c.Records(v)
			share := (busy - recorded[v]) / (c.Now() - last)
			if recorded[v] = busy; !c.Up(v) && !c.Idle(v) {
				share = 1
			}
			return min(share, 1) * c.CPU(v)
		})
		last = c.Now()
	}
}
