package figures

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"github.com/vmpack/vmpack/internal/lists"
	"github.com/vmpack/vmpack/internal/ticks"
)

// linearTicks marks multiples of 1, 2 or 5 times a power of ten. gonum's own choice of ticks
// prefers to hit the ends of the data, with labels such as 1.003, 4.003 and 7.003.
func linearTicks(low, high float64) []plot.Tick {
	const mostSteps = 8
	return lists.Map(ticks.Linear(low, high, (high-low)/mostSteps), labeled)
}

// logTicks labels the powers of ten, and on a short axis their doubles and fivefolds.
// gonum's own draws each power twice and skips the first decade below 1.
func logTicks(low, high float64) []plot.Tick {
	named := ticks.Log(low, high, 1)
	if high < 300*low {
		named = ticks.Log(low, high, 1, 2, 5)
	}
	return lists.Map(ticks.Log(low, high, 1, 2, 3, 4, 5, 6, 7, 8, 9), func(value float64) plot.Tick {
		if slices.Contains(named, value) {
			return labeled(value)
		}
		return plot.Tick{Value: value}
	})
}

func labeled(value float64) plot.Tick {
	return plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'g', 10, 64)}
}

// widen keeps an axis from having no length, or none that its labels could show.
func widen(axis *plot.Axis) {
	if size := max(math.Abs(axis.Min), math.Abs(axis.Max)); axis.Max-axis.Min <= size*1e-8 {
		room := size / 100
		if room == 0 {
			room = 1
		}
		axis.Min, axis.Max = axis.Min-room, axis.Max+room
	}
}

// scale makes an axis logarithmic if its values are positive and span more than the given ratio.
func scale(axis *plot.Axis, ratio float64) {
	widen(axis)
	if axis.Min > 0 && axis.Max > ratio*axis.Min {
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logTicks)
	}
}

// valueAt returns the value that lies at a share of the axis's length.
func valueAt(axis plot.Axis, share float64) float64 {
	if _, ok := axis.Scale.(plot.LogScale); ok {
		return axis.Min * math.Pow(axis.Max/axis.Min, share)
	}
	return axis.Min + share*(axis.Max-axis.Min)
}
