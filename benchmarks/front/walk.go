package front

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/internal/pareto"
	"github.com/vmpack/vmpack/solve/placement"
)

const (
	stepsPerWalk = 4000
	stepsPerLook = 32 // at the clock
	// sumShare is the part of the sum in a walk's distance, which else would ignore all terms but the worst.
	sumShare = 0.05
	// noise is the share of a term's range that a running total may be off by.
	noise = 1e-9
)

// walker is a Pareto local search. Each walk starts on a point of the front and anneals towards a target
// beside it, by the Tchebycheff distance. Whatever it passes that is not dominated is a find.
type walker struct {
	states []*placement.State // the same placement, priced by each term
	start  *placement.State
	random *rand.Rand

	points []*Point // those of the archive, and the finds
	known  map[*Point]bool

	box pareto.Box

	target, values []float64
	undo           []placement.Mark
	vms            []int32 // scratch
}

func newWalker(singles []*placement.Problem, random *rand.Rand) *walker {
	n := len(singles)
	w := &walker{
		start: singles[0].Start(), random: random,
		target: make([]float64, n), values: make([]float64, n), undo: make([]placement.Mark, n),
	}
	for _, p := range singles {
		w.states = append(w.states, p.Start())
	}
	return w
}

func (w *walker) begin(points []*Point) {
	w.points, w.known = slices.Clone(points), map[*Point]bool{}
	for _, point := range points {
		w.known[point] = true
	}
}

// finds returns the assignments that have joined the front since begin.
func (w *walker) finds() (assignments [][]int32) {
	for _, point := range w.points {
		if !w.known[point] {
			assignments = append(assignments, point.Assignment)
		}
	}
	return assignments
}

func (w *walker) walk(stopped func() bool) {
	vms := len(w.states[0].Problem.VMs)
	w.box = pareto.BoxOf(valuesOf(w.points))
	from := w.points[w.random.IntN(len(w.points))]
	reach := math.Pow(0.01, w.random.Float64()) / 2
	for i, s := range w.states {
		s.Assign(from.Assignment)
		w.target[i] = from.Values[i] + reach*(w.random.NormFloat64()-1)*w.box.Range[i]
	}
	hottest := math.Pow(0.01, w.random.Float64()) / float64(vms)
	distance := w.distance()
	for step := 0; step < stepsPerWalk && (step%stepsPerLook > 0 || !stopped()); step++ {
		for i, s := range w.states {
			w.undo[i] = s.Mark()
		}
		keep := false
		if w.change(int32(w.random.IntN(vms))) {
			after := w.distance()
			temperature := hottest * (1 - float64(step)/stepsPerWalk)
			keep = after <= distance+temperature*w.random.ExpFloat64()
			w.note()
			if keep {
				distance = after
			}
		}
		for i, s := range w.states {
			if keep {
				s.Keep(w.undo[i])
			} else {
				s.Undo(w.undo[i])
			}
		}
	}
}

// distance also brings the values up to date.
func (w *walker) distance() float64 {
	worst, sum := math.Inf(-1), 0.0
	for i, s := range w.states {
		w.values[i] = s.Score().Total + noise*w.box.Range[i]
		excess := (w.values[i] - w.target[i]) / w.box.Range[i]
		worst, sum = max(worst, excess), sum+excess
	}
	return worst + sumShare*sum
}

// note keeps the present placement unless a point covers it.
func (w *walker) note() {
	s := w.states[0]
	if s.Migrated() > s.Problem.MaxMigrations {
		return
	}
	if slices.ContainsFunc(w.points, func(point *Point) bool { return pareto.Covers(point.Values, w.values) }) {
		return
	}
	find := &Point{Values: slices.Clone(w.values), Assignment: s.Assignment(nil)}
	for i := range find.Values {
		find.Values[i] -= 2 * noise * w.box.Range[i]
	}
	w.points = append(slices.DeleteFunc(w.points, find.covers), find)
}
