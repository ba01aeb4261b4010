package simulate

import "github.com/vmpack/vmpack/instance"

// stepsAhead is how many samples of a trace are read at once, to spare a cache miss for each.
const stepsAhead = 16

// usage reads the traces of all VMs step by step.
type usage struct {
	timeline *instance.Timeline
	first    int
	rows     [][]float64 // per step from first on, and VM
}

// at returns the share of its demand that each VM uses in a step. The last step's go on for ever.
func (u *usage) at(step int) []float64 {
	now, _ := u.around(step)
	return now
}

// around is at for a step and the one after it.
func (u *usage) around(step int) (now, next []float64) {
	last := u.timeline.Steps - 1
	step = min(step, last)
	if step < u.first || min(step+1, last) >= u.first+len(u.rows) {
		u.read(step)
	}
	return u.rows[step-u.first], u.rows[min(step+1, last)-u.first]
}

func (u *usage) read(first int) {
	for u.first = first; len(u.rows) < min(stepsAhead, u.timeline.Steps); {
		u.rows = append(u.rows, make([]float64, len(u.timeline.Lives)))
	}
	rows := u.rows[:min(len(u.rows), u.timeline.Steps-first)]
	for v := range u.timeline.Lives {
		for i, row := range rows {
			row[v] = u.timeline.Usage(int32(v), first+i)
		}
	}
}
