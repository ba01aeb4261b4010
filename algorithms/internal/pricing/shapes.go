package pricing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/solve/placement"
)

// PerUnitScale times the mean demand is the scale of a trait that says what a unit adds to a utilization.
const PerUnitScale = 4

// Shapes gives the traits of a host to rules that compare its resources: for each, its utilization
// less the mean of all; and then for each, what a unit adds to that.
type Shapes struct{ State *placement.State }

// Scales returns those of the traits.
func (sh Shapes) Scales() []float64 {
	p := sh.State.Problem
	perUnit := floats.ScaleTo(make([]float64, len(p.Resources)), PerUnitScale, p.Asked.Mean)
	return append(slices.Repeat([]float64{1}, len(p.Resources)), perUnit...)
}

// Describe writes the traits of host h.
func (sh Shapes) Describe(h int32, traits []float64) {
	full := sh.State.Problem.TypeOf(h).Full
	used, perUnit := traits[:len(full)], traits[len(full):]
	for r := range full {
		used[r], perUnit[r] = sh.State.Utilization(h, r), 0
		if full[r] > 0 {
			perUnit[r] = 1 / full[r]
		}
	}
	floats.AddConst(-floats.Sum(used)/float64(len(used)), used)
}

// Added returns the least and the most that a demand adds to the utilization of resource r, in a box of Shapes.
func (b *Box) Added(demand []int64, r int) (least, most float64) {
	return float64(demand[r]) * b.Low[len(demand)+r], float64(demand[r]) * b.High[len(demand)+r]
}

// LeastSpread returns the least distance between the highest and the lowest utilization that a demand leaves
// in a box of Shapes, and those two resources. It leaves out those that weigh 0; nil weighs all.
func (b *Box) LeastSpread(demand []int64, weights []float64) (spread float64, above, below int) {
	highest, lowest := math.Inf(-1), math.Inf(1)
	for r := range demand {
		if b.Low[len(demand)+r] == 0 || weights != nil && weights[r] == 0 {
			continue
		}
		least, most := b.Added(demand, r)
		if b.Low[r]+least > highest {
			highest, above = b.Low[r]+least, r
		}
		if b.High[r]+most < lowest {
			lowest, below = b.High[r]+most, r
		}
	}
	if highest > lowest {
		spread = highest - lowest
	}
	return spread, above, below
}
