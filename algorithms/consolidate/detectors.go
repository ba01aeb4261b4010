package consolidate

import (
	"math"
	"slices"

	"github.com/vmpack/vmpack/solve"
)

const (
	// fallbackThreshold judges a host whose history is too short for a detector.
	fallbackThreshold = 0.7
	// regressionWindow is the number of loads to which a line is fitted.
	regressionWindow = 10
)

// detector decides whether a host is overloaded.
type detector struct {
	name, summary string
	parameter     solve.Parameter
	least         int // loads that it needs of a host
	// spread, if set, measures a host's history, in any order; the host must keep that much free, times the parameter.
	spread   func(loads []float64) float64
	forecast bool // whether it compares the parameter times the next load on a fitted line with the capacity
}

var detectors = []detector{
	{name: "thr", summary: "a fixed threshold", parameter: solve.Parameter{
		Name: "threshold", Usage: "utilization above which a host is overloaded", Default: 0.8, Min: 0.01, Max: 1,
	}},
	{name: "iqr", summary: "the interquartile range", parameter: safety(1.5), least: 12, spread: interquartileRange},
	{name: "mad", summary: "the median absolute deviation",
		parameter: safety(2.5), least: 12, spread: medianAbsoluteDeviation},
	{name: "lr", summary: "local regression", parameter: safety(1.2), least: regressionWindow, forecast: true},
}

func safety(byDefault float64) solve.Parameter {
	return solve.Parameter{Name: "safety", Usage: "the higher, the sooner a host counts as overloaded",
		Default: byDefault, Min: 0.01, Max: 100}
}

func interquartileRange(loads []float64) float64 {
	slices.Sort(loads)
	quartile := func(share float64) float64 { return loads[int(math.Round(share*float64(len(loads)+1)))-1] }
	return quartile(0.75) - quartile(0.25)
}

func medianAbsoluteDeviation(loads []float64) float64 {
	slices.Sort(loads)
	n := len(loads)
	median := (loads[(n-1)/2] + loads[n/2]) / 2
	// The deviations rise from the middle outwards, so merging the two sides sorts them.
	below, above := (n-1)/2, (n-1)/2+1
	var deviations series
	for i := range n/2 + 1 {
		if above == n || below >= 0 && median-loads[below] <= loads[above]-median {
			deviations[i], below = median-loads[below], below-1
		} else {
			deviations[i], above = loads[above]-median, above+1
		}
	}
	return (deviations[(n-1)/2] + deviations[n/2]) / 2
}

// forecastWeights returns, by age, what each load adds to the next one on the least-squares line. That makes
// the forecast of a host the sum of those of its VMs. With tricube weights, recent loads count more.
func forecastWeights(tricube bool) (byAge [regressionWindow]float64) {
	var weights [regressionWindow]float64
	var total, meanAge, variance float64
	for age := range weights {
		weights[age] = 1
		if tricube {
			weights[age] = math.Pow(1-math.Pow(float64(age)/(regressionWindow-1), 3), 3)
		}
		total, meanAge = total+weights[age], meanAge+weights[age]*float64(age)
	}
	meanAge /= total
	for age, weight := range weights {
		variance += weight * (float64(age) - meanAge) * (float64(age) - meanAge)
	}
	const nextAge = -1
	for age, weight := range weights {
		byAge[age] = weight * (1/total + (nextAge-meanAge)*(float64(age)-meanAge)/variance)
	}
	return byAge
}
