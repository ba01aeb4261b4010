package consolidate

import "github.com/vmpack/vmpack/solve/simulate"

// cpuLoads is the CPU that the VMs of each host last asked for, as the moves of a step change it.
type cpuLoads struct {
	view *simulate.View
	load []float64 // per host
}

func readLoads(w *simulate.View) cpuLoads {
	l := cpuLoads{w, make([]float64, len(w.Instance.Hosts))}
	for h := range int32(len(l.load)) {
		for _, v := range w.VMsOn(h) {
			l.load[h] += w.Loads()[v]
		}
	}
	return l
}

func (l cpuLoads) used(h int32) float64 { return l.view.Machine(h).Utilization(l.load[h]) }

func (l cpuLoads) moves() moves {
	loads := l.view.Loads()
	return moves{
		size:  func(v int32) float64 { return loads[v] },
		takes: func(v, target int32) bool { return loads[v] <= l.view.Machine(target).Core },
		add:   func(v, target int32, sign float64) { l.load[target] += sign * loads[v] },
	}
}
