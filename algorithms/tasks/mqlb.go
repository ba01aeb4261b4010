package tasks

import (
	"math"

	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

var mqlbParameters = []solve.Parameter{
	{Name: "time", Usage: "weight of the time until the task would end", Default: 0.5, Max: 1000},
	{Name: "price", Usage: "weight of what its run would cost", Default: 0.25, Max: 1000},
	{Name: "load", Usage: "weight of the work that the VM has queued", Default: 0.25, Max: 1000},
}

// criteria are a VM's finish time, price and load for a task.
type criteria [3]float64

// mqlb weighs the criteria, each as a share of its highest value among the candidates.
type mqlb struct {
	*simulate.Cluster
	*shortlist
	times   *times
	weights criteria
	offers  []criteria
}

func newMQLB(d *dispatcher, values solve.Parameters) rule {
	weights := criteria{values.Float("time"), values.Float("price"), values.Float("load")}
	return &mqlb{Cluster: d.Cluster, shortlist: newShortlist(d.Cluster), times: d.times, weights: weights}
}

func (m *mqlb) pick(task int32) int32 {
	candidates := m.of(started)
	var highest criteria
	m.offers = m.offers[:0]
	for _, v := range candidates {
		seconds, queued := m.times.of(task, v), m.FreeAt(v)-m.Now()
		offer := criteria{queued + seconds, seconds * m.Price(v), queued}
		for i, value := range offer {
			if value > highest[i] {
				highest[i] = value
			}
		}
		m.offers = append(m.offers, offer)
	}
	var weights criteria
	for i, weight := range m.weights {
		if highest[i] > 0 {
			weights[i] = weight / highest[i]
		}
	}
	best, lowest := int32(none), math.Inf(1)
	for i, offer := range m.offers {
		if score := weights[0]*offer[0] + weights[1]*offer[1] + weights[2]*offer[2]; best == none || score < lowest {
			best, lowest = candidates[i], score
		}
	}
	return best
}
