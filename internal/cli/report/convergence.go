package report

import (
	"math"
	"time"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/internal/ticks"
	"github.com/vmpack/vmpack/solve"
)

// convergence charts the best total and the lower bound against the logarithm of time; nil without a trace.
// Totals with more VMs unplaced than in the result are left out, since they price less.
func convergence(r *solve.Result) *chart {
	complete := func(s solve.Standing) bool { return s.Unplaced == len(r.Unplaced) }
	bounded := func(s solve.Standing) bool { return r.Objective.Bounded && s.Bound > 0 }
	y := axis{r.Objective.Total, r.Objective.Total}
	x := axis{math.Inf(1), decade(r.Elapsed)}
	for _, s := range r.Trace {
		if complete(s) {
			y.high = max(y.high, s.Total)
		}
		if bounded(s) {
			y.low = min(y.low, s.Bound)
		}
		if complete(s) || bounded(s) {
			x = axis{min(x.low, decade(s.At)), max(x.high, decade(s.At))}
		}
	}
	if math.IsInf(x.low, 1) {
		return nil
	}
	// Margins keep the lines off the frame, and give a flat line or a single moment some room.
	margin := max((y.high-y.low)/10, y.high/1000, 1e-9)
	y = axis{max(0, y.low-margin), y.high + margin}
	x = axis{min(x.low, x.high-1) - 0.05, x.high + 0.05}

	var total, bound staircase
	for _, s := range r.Trace {
		if complete(s) {
			total.step(x.at(decade(s.At)), y.at(s.Total))
		}
		if bounded(s) {
			bound.step(x.at(decade(s.At)), y.at(s.Bound))
		}
	}
	return &chart{
		Title: "convergence", Main: total.end(100), Reference: bound.end(100),
		X: timeTicks(x), Y: y.roundTicks(0, prose.Number),
	}
}

// decade returns the logarithm of a time in seconds.
func decade(d time.Duration) float64 { return math.Log10(max(d, 10*time.Microsecond).Seconds()) }

// timeTicks labels the powers of ten and, on a short axis, three times each.
func timeTicks(x axis) []tick {
	digits := []float64{1}
	if x.high-x.low < 2.5 {
		digits = append(digits, 3)
	}
	return lists.Map(ticks.Log(math.Pow(10, x.low), math.Pow(10, x.high), digits...), func(seconds float64) tick {
		if seconds < 1 {
			return x.tick(math.Log10(seconds), prose.Number(1000*seconds)+" ms")
		}
		return x.tick(math.Log10(seconds), prose.Number(seconds)+" s")
	})
}
