package aco

import "github.com/vmpack/vmpack/solve/placement"

// trails holds the pheromone of every pair of a VM and a host. Evaporation draws a pair toward the
// initial level, so only pairs that have had a deposit differ from it, and only those are stored.
type trails struct {
	initial float64
	marks   [][]mark // per host
	updated []bool   // per VM: scratch of deposit
}

type mark struct {
	vm        int32
	pheromone float64
}

func newTrails(p *placement.Problem, reference *tour) *trails {
	return &trails{
		initial: 1 / (float64(len(p.VMs)) * reference.badness()),
		marks:   make([][]mark, len(p.Hosts)),
		updated: make([]bool, len(p.VMs)),
	}
}

// evaporate is the local update, which turns later ants away from the pairs of a tour.
func (t *trails) evaporate(used *tour, rate float64) { t.blend(used, t.initial, rate) }

// deposit is the global update, which draws ants to the pairs of a good tour.
func (t *trails) deposit(good *tour, strength, rate float64) {
	level := strength / good.badness()
	t.blend(good, level, rate)
	for v, h := range good.hosts {
		if h != placement.None && !t.updated[v] {
			t.marks[h] = append(t.marks[h], mark{int32(v), t.initial + rate*(level-t.initial)})
		}
	}
}

// blend moves the stored pairs of a tour toward a level, and notes their VMs as updated.
func (t *trails) blend(along *tour, level, rate float64) {
	clear(t.updated)
	for h, marks := range t.marks {
		for i := range marks {
			if m := &marks[i]; along.hosts[m.vm] == int32(h) {
				m.pheromone += rate * (level - m.pheromone)
				t.updated[m.vm] = true
			}
		}
	}
}
