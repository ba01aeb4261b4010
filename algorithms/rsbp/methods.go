package rsbp

import (
	"math"
	"math/rand/v2"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/suggest"
	"github.com/vmpack/vmpack/solve"
)

// Answer is like [Predictor.Predict].
type Answer func(Run) (float64, Source)

// Method learns from finished runs, the oldest first. The values are as for [New].
type Method func(runs []Run, values solve.Parameters, random func() *rand.Rand) Answer

// Best names the method that takes whichever of the others best predicts the last fifth of the runs from the rest.
const Best = "best"

type namedMethod struct {
	name string
	fit  Method
}

var candidates = []namedMethod{
	{"rsbp", func(runs []Run, values solve.Parameters, random func() *rand.Rand) Answer {
		return Fit(runs, values, random()).Predict
	}},
	{"network", func(runs []Run, values solve.Parameters, random func() *rand.Rand) Answer {
		return Fit(runs, values, random()).AskNetwork
	}},
	{"linear", func(runs []Run, _ solve.Parameters, _ func() *rand.Rand) Answer { return fitLine(runs).predict }},
}

func methods() []namedMethod { return append([]namedMethod{{Best, fitBest}}, candidates...) }

// Methods returns the names that MethodNamed takes.
func Methods() []string { return lists.Map(methods(), func(m namedMethod) string { return m.name }) }

// MethodNamed returns the method with the given name.
func MethodNamed(name string) (Method, error) {
	m, err := suggest.Find("method", name, methods(), func(m namedMethod) string { return m.name })
	return m.fit, err
}

func fitBest(runs []Run, values solve.Parameters, random func() *rand.Rand) Answer {
	best, least := candidates[0], math.Inf(1)
	past, future := runs[:len(runs)-len(runs)/5], runs[len(runs)-len(runs)/5:]
	if len(past) < leastSamples {
		return best.fit(runs, values, random)
	}
	for _, m := range candidates {
		var score Score
		answer := m.fit(past, values, random)
		for _, r := range future {
			seconds, _ := answer(r)
			score.Add(seconds, r.Seconds)
		}
		if score.Mean < least {
			best, least = m, score.Mean
		}
	}
	return best.fit(runs, values, random)
}
