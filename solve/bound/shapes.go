package bound

import (
	"math"
	"math/rand/v2"
)

// mostShapes bounds the grid of shapes, and with it the rows of the divisible LP.
const mostShapes = 200

// shapeGrid cuts each VM into parts whose shapes (the proportions among resources) lie on a grid.
// Hosts that hold whole VMs also hold their parts, so an LP over the few shapes is a relaxation,
// however many different VMs there are; and it is a close one, as the parts are much like the whole.
//
// The grid is Freudenthal's triangulation of the simplex of proportions, with the mean VM at its center.
type shapeGrid struct {
	perDemand  []float64 // turns an amount into a share of the demand of all VMs
	resolution int
	keys       []uint64 // a shape's key is the sum of these over its steps
	index      map[uint64]int32
	shapes     []shape

	steps     []int // scratch
	fractions []float64
	order     []int
	parts     []part
}

// shape is a direction in resource space, and how much of all demand lies along it.
type shape struct {
	shares []float64 // per resource; they sum to 1
	mass   float64
}

// part is the mass of one VM that lies along one shape.
type part struct {
	shape int32
	mass  float64
}

func (r *Relaxation) newShapeGrid(most int) *shapeGrid {
	n := len(r.Demand)
	g := &shapeGrid{
		perDemand: make([]float64, n), resolution: 1, keys: make([]uint64, n), index: map[uint64]int32{},
		steps: make([]int, n), fractions: make([]float64, n),
	}
	rng, used := rand.New(rand.NewPCG(1, 1)), 0
	for k, demand := range r.Demand {
		g.keys[k] = rng.Uint64()
		if demand > 0 {
			g.perDemand[k] = 1 / demand
			used++
		}
	}
	const finest = 40
	for points := float64(used); g.resolution < finest; g.resolution++ {
		points *= float64(g.resolution+used) / float64(g.resolution+1)
		if points > float64(most) {
			break
		}
	}
	for _, v := range r.vms {
		for _, part := range g.cut(r.Problem.Demand(v)) {
			g.shapes[part.shape].mass += part.mass
		}
	}
	return g
}

// cut returns the parts of a demand; they last until the next call.
func (g *shapeGrid) cut(demand []int64) []part {
	mass := 0.0
	for k, amount := range demand {
		mass += float64(amount) * g.perDemand[k]
		g.fractions[k] = mass
	}
	g.parts, g.order = g.parts[:0], g.order[:0]
	if mass == 0 {
		return nil
	}
	// In running sums of the shares, the grid is the integer lattice. Its cell around the demand is
	// reached from the floor by rounding up one sum after another, by falling fraction.
	key, before := uint64(0), 0
	for k, sum := range g.fractions {
		whole, fraction := math.Modf(sum / mass * float64(g.resolution))
		g.steps[k], g.fractions[k], before = int(whole)-before, fraction, int(whole)
		key += uint64(g.steps[k]) * g.keys[k]
		if fraction > 0 {
			at := len(g.order)
			for g.order = append(g.order, k); at > 0 && g.fractions[g.order[at-1]] < fraction; at-- {
				g.order[at], g.order[at-1] = g.order[at-1], k
			}
		}
	}
	left := 1.0
	for _, k := range g.order {
		g.emit(key, mass*(left-g.fractions[k]))
		g.steps[k]++
		g.steps[k+1]--
		key, left = key+g.keys[k]-g.keys[k+1], g.fractions[k]
	}
	g.emit(key, mass*left)
	return g.parts
}

func (g *shapeGrid) emit(key uint64, mass float64) {
	if mass <= 0 {
		return
	}
	i, known := g.index[key]
	if !known {
		i = int32(len(g.shapes))
		shares := make([]float64, len(g.steps))
		for k, steps := range g.steps {
			shares[k] = float64(steps) / float64(g.resolution)
		}
		g.index[key], g.shapes = i, append(g.shapes, shape{shares: shares})
	}
	g.parts = append(g.parts, part{i, mass})
}
