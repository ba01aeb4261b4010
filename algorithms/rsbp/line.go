package rsbp

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/vmpack/vmpack/internal/lists"
)

// line is a least-squares fit on the same logarithms that the network gets.
type line struct {
	scaling
	coefficients []float64 // none if there were too few runs
}

func fitLine(runs []Run) line {
	if len(runs) < leastSamples {
		return line{}
	}
	samples := lists.Map(runs, func(r Run) sample { return sample{appendInputs(nil, r), r.Seconds} })
	scaling, x, y := scaled(samples)
	var svd mat.SVD
	var coefficients mat.VecDense
	if !svd.Factorize(x, mat.SVDThin) {
		return line{}
	}
	svd.SolveVecTo(&coefficients, y, svd.Rank(1e-13))
	return line{scaling, coefficients.RawVector().Data}
}

func (l line) predict(r Run) (float64, Source) {
	if l.coefficients == nil {
		return 0, Unknown
	}
	return l.output.invert(floats.Dot(l.coefficients, l.appendScaled(nil, appendInputs(nil, r)))), Line
}
