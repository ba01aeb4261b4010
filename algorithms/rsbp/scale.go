package rsbp

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/vmpack/vmpack/internal/lists"
)

// scale turns a number into its logarithm, in standard deviations from the mean. Errors on that scale are relative ones.
type scale struct{ shift, mean, deviation float64 }

func newScale(values []float64, shiftShare float64) scale {
	s := scale{shift: shiftShare*stat.Mean(values, nil) + math.SmallestNonzeroFloat64}
	logs := lists.Map(values, func(x float64) float64 { return math.Log(x + s.shift) })
	s.mean, s.deviation = stat.PopMeanStdDev(logs, nil)
	if !(s.deviation > 1e-9) {
		s.deviation = math.Inf(1) // what has never varied tells nothing
	}
	return s
}

func (s scale) apply(x float64) float64 { return (math.Log(x+s.shift) - s.mean) / s.deviation }

func (s scale) invert(y float64) float64 {
	if math.IsInf(s.deviation, 1) {
		return math.Exp(s.mean)
	}
	return math.Exp(y*s.deviation + s.mean)
}

func inputScales(samples []sample) []scale {
	const shiftShare = 0.01 // so that an input may be 0
	scales, column := make([]scale, len(samples[0].inputs)), make([]float64, len(samples))
	for k := range scales {
		for i, s := range samples {
			column[i] = s.inputs[k]
		}
		scales[k] = newScale(column, shiftShare)
	}
	return scales
}

// scaling is the scales of all inputs, and that of the seconds.
type scaling struct {
	inputs []scale
	output scale
}

// appendScaled adds the inputs, and a 1 for the bias.
func (s scaling) appendScaled(row, inputs []float64) []float64 {
	for k, x := range inputs {
		row = append(row, s.inputs[k].apply(x))
	}
	return append(row, 1)
}

// scaled returns a scaling for the samples, and their inputs and seconds under it.
func scaled(samples []sample) (s scaling, x *mat.Dense, y *mat.VecDense) {
	s.inputs = inputScales(samples)
	var rows, seconds []float64
	for _, one := range samples {
		rows, seconds = s.appendScaled(rows, one.inputs), append(seconds, one.seconds)
	}
	s.output = newScale(seconds, 0)
	for i, value := range seconds {
		seconds[i] = s.output.apply(value)
	}
	return s, mat.NewDense(len(samples), len(s.inputs)+1, rows), mat.NewVecDense(len(samples), seconds)
}
