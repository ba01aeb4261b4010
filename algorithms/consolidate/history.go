package consolidate

import (
	"math/bits"

	"github.com/vmpack/vmpack/solve/simulate"
)

// remembered is the number of steps for which the loads of a VM are kept.
const remembered = 30

// series is the latest loads of a VM or a host, the newest first.
type series [remembered]float64

// history holds the latest loads of all VMs. Those from before a VM ran are 0.
type history struct {
	loads   [][]float64 // by age, then by VM
	nonzero []uint32    // per VM: a bit for each age at which it had load
}

// newHistory keeps the loads of so many steps, but knows of all remembered ones whether they were 0.
func newHistory(vms, kept int) *history {
	h := &history{loads: make([][]float64, kept), nonzero: make([]uint32, vms)}
	for age := range h.loads {
		h.loads[age] = make([]float64, vms)
	}
	return h
}

func (h *history) record(w *simulate.View) {
	newest := h.loads[len(h.loads)-1]
	copy(h.loads[1:], h.loads)
	h.loads[0] = newest
	for v, load := range w.Loads() {
		h.nonzero[v] = h.nonzero[v] << 1 & (1<<remembered - 1)
		if load == 0 || w.Age(int32(v)) == 0 {
			load = 0
		} else {
			h.nonzero[v] |= 1
		}
		newest[v] = load
	}
}

// span returns the length of a VM's history without its oldest zeros.
func (h *history) span(v int32) int { return bits.Len32(h.nonzero[v]) }

func (h *history) add(s *series, v int32, sign float64) {
	for age, loads := range h.loads {
		s[age] += sign * loads[v]
	}
}
