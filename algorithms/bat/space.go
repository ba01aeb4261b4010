package bat

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/algorithms/internal/rebuild"
	"github.com/vmpack/vmpack/solve/placement"
)

// space holds the vectors of one problem, as shares of the mean host's capacity. Workers share it.
type space struct {
	problem   *placement.Problem
	resources int
	hosts     []int32
	capacity  []float64 // hosts × resources: the centers from which K-means starts
	shapes    []float64 // VMs × resources: the shape of each demand

	blank *placement.State // where every decoding starts
	order []int32          // of the VMs that it places; one for all, so that a position alone decides
}

func newSpace(p *placement.Problem, largestFirst bool) *space {
	s := &space{problem: p, resources: len(p.Resources), hosts: p.AllHosts(), blank: rebuild.Blank(p)}
	s.order = s.blank.Unplaced()
	if largestFirst {
		p.SortLargestFirst(s.order)
	}
	s.capacity = make([]float64, len(p.Hosts)*s.resources)
	for _, h := range s.hosts {
		floats.MulTo(s.row(s.capacity, h), p.TypeOf(h).Full, p.PerMeanHost)
	}
	s.shapes = make([]float64, len(p.Demands))
	for _, v := range s.order {
		s.normalize(s.row(s.shapes, v), p.Demand(v), 1)
		toShape(s.row(s.shapes, v))
	}
	return s
}

func (s *space) shuffled(random *rand.Rand) []int32 {
	vms := slices.Clone(s.order)
	rebuild.Shuffle(vms, random)
	return vms
}

func (s *space) row(table []float64, i int32) []float64 {
	return table[int(i)*s.resources:][:s.resources]
}

// normalize writes the mean of count demands that add up to sum.
func (s *space) normalize(to []float64, sum []int64, count int) {
	for r, amount := range sum {
		to[r] = float64(amount) * s.problem.PerMeanHost[r] / float64(count)
	}
}

// toShape shifts and scales a vector to mean 0 and length 1, so that the dot product of two shapes
// is Pearson's ρ. A flat vector has no shape; it becomes 0, and so is uncorrelated with all.
func toShape(x []float64) {
	const flatness = 1e-9
	size := floats.Norm(x, 2)
	floats.AddConst(-floats.Sum(x)/float64(len(x)), x)
	if spread := floats.Norm(x, 2); spread > flatness*size {
		floats.Scale(1/spread, x)
	} else {
		clear(x)
	}
}

// distance returns (1 + ρ) ÷ 2 for two shapes.
func distance(a, b []float64) float64 {
	rho := 0.0
	for r, x := range a {
		rho += x * b[r]
	}
	return (1 + rho) / 2
}
