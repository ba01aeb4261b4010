package figures

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
)

// linearTicks marks multiples of 1, 2 or 5 times a power of ten. gonum's own choice of ticks
// prefers to hit the ends of the data, with labels such as 1.003, 4.003 and 7.003.
func linearTicks(low, high float64) []plot.Tick {
	const mostSteps = 8
	step := math.Pow(10, math.Floor(math.Log10((high-low)/mostSteps)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > mostSteps {
			step *= factor
		}
	}
	var ticks []plot.Tick
	for i := range mostSteps + 1 {
		if value := (math.Ceil(low/step) + float64(i)) * step; value <= high+step*1e-9 {
			ticks = append(ticks, labeled(min(value, high)))
		}
	}
	return ticks
}

// logTicks labels the powers of ten, and on a short axis their doubles and fivefolds.
// gonum's own draws each power twice and skips the first decade below 1.
func logTicks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	for power := int(math.Floor(math.Log10(low))); math.Pow10(power) <= high; power++ {
		for digit := 1; digit < 10; digit++ {
			tick := plot.Tick{Value: float64(digit) * math.Pow10(power)}
			if digit == 1 || high < 300*low && (digit == 2 || digit == 5) {
				tick = labeled(tick.Value)
			}
			if low <= tick.Value && tick.Value <= high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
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
