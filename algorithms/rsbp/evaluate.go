package rsbp

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/solve"
)

// Score is the relative errors of one way to predict.
type Score struct {
	Method             string
	Runs               int
	Least, Mean, Worst float64
}

// Add counts one prediction.
func (s *Score) Add(predicted, actual float64) {
	miss := math.Abs(predicted-actual) / actual
	s.Runs++
	if s.Runs == 1 || miss < s.Least {
		s.Least = miss
	}
	s.Mean, s.Worst = s.Mean+(miss-s.Mean)/float64(s.Runs), max(s.Worst, miss)
}

// Evaluate fits RSBP, its network alone, a linear fit and a mean to all but the last
// heldOut runs, and scores them on those.
// The methods "with the supplement" learn from each of these runs too, once they have predicted it.
func Evaluate(runs []Run, heldOut int, values solve.Parameters, random func() *rand.Rand) ([]Score, error) {
	if heldOut < 1 || len(runs)-heldOut < leastSamples {
		return nil, fmt.Errorf("%d runs are too few to hold out %d and learn from at least %d",
			len(runs), max(heldOut, 1), leastSamples)
	}
	past, future := runs[:len(runs)-heldOut], runs[len(runs)-heldOut:]
	frozen := maps.Clone(orDefaults(values))
	frozen["supplement"] = 0
	fixed, learning := Fit(past, frozen, random()), Fit(past, values, random())
	if t := &learning.trainer; t.batch > 0 {
		const mostTrainings = 50
		t.batch = max(t.batch, heldOut/mostTrainings)
	}
	seconds := lists.Map(past, func(r Run) float64 { return r.Seconds })
	mean, linear := stat.Mean(seconds, nil), fitLine(past)
	only := func(seconds float64, _ Source) float64 { return seconds }
	scores := []Score{
		{Method: "rsbp"}, {Method: "rsbp with the supplement"},
		{Method: "network alone"}, {Method: "network with the supplement"},
		{Method: "linear fit"}, {Method: "global mean"},
	}
	for _, r := range future {
		predictions := []float64{
			only(fixed.Predict(r)), only(learning.Predict(r)), only(fixed.AskNetwork(r)), only(learning.AskNetwork(r)),
			only(linear.predict(r)), mean,
		}
		for i, predicted := range predictions {
			scores[i].Add(predicted, r.Seconds)
		}
		learning.Observe(r)
	}
	return scores, nil
}

// Fit returns a predictor that has observed the runs.
func Fit(runs []Run, values solve.Parameters, random *rand.Rand) *Predictor {
	p := New(values, random)
	for _, r := range runs {
		p.Observe(r)
	}
	return p
}
