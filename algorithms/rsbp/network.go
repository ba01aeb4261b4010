package rsbp

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

const (
	trainingSteps = 200
	// decay weighs the squares of the weights against the squared errors, which keeps a network of few samples smooth.
	decay = 1e-3
)

// network has one hidden layer of tanh units and a linear output. Its weights are those into the hidden
// units, each with its bias last, then those into the output, and then the output's bias.
type network struct {
	scaling scaling
	hidden  int
	weights []float64
	row     []float64
}

func (n *network) layers(weights []float64) (first *mat.Dense, second *mat.VecDense, bias *float64) {
	split := n.hidden * (len(n.scaling.inputs) + 1)
	return mat.NewDense(n.hidden, len(n.scaling.inputs)+1, weights[:split]),
		mat.NewVecDense(n.hidden, weights[split:split+n.hidden]), &weights[split+n.hidden]
}

func (n *network) predict(inputs []float64) float64 {
	n.row = n.scaling.appendScaled(n.row[:0], inputs)
	first, second, bias := n.layers(n.weights)
	y := *bias
	for unit := range n.hidden {
		y += second.AtVec(unit) * math.Tanh(floats.Dot(first.RawRowView(unit), n.row))
	}
	return n.scaling.output.invert(y)
}

// lesson is a network with the samples that it is to fit.
type lesson struct {
	*network
	x                *mat.Dense
	y, errors        *mat.VecDense
	activity, blames *mat.Dense // samples × hidden units
	passed           []float64  // the weights of the last forward pass
}

func newLesson(samples []sample, hidden int, random *rand.Rand) *lesson {
	scaling, x, y := scaled(samples)
	n := &network{scaling: scaling, hidden: hidden}
	n.weights = make([]float64, hidden*(len(n.scaling.inputs)+2)+1)
	for i := range n.weights {
		n.weights[i] = 0.3 * random.NormFloat64()
	}
	return &lesson{
		network: n, x: x, y: y,
		errors: mat.NewVecDense(len(samples), nil), activity: mat.NewDense(len(samples), hidden, nil),
		blames: mat.NewDense(len(samples), hidden, nil),
	}
}

// loss is the forward pass.
func (l *lesson) loss(weights []float64) float64 {
	l.passed = append(l.passed[:0], weights...)
	first, second, bias := l.layers(weights)
	l.activity.Mul(l.x, first.T())
	l.activity.Apply(func(_, _ int, sum float64) float64 { return math.Tanh(sum) }, l.activity)
	l.errors.MulVec(l.activity, second)
	l.errors.SubVec(l.errors, l.y)
	floats.AddConst(*bias, l.errors.RawVector().Data)
	return (mat.Dot(l.errors, l.errors) + decay*floats.Dot(weights, weights)) / 2
}

// gradient propagates the errors back.
func (l *lesson) gradient(gradient, weights []float64) {
	if !slices.Equal(weights, l.passed) {
		l.loss(weights)
	}
	_, second, _ := l.layers(weights)
	toFirst, toSecond, toBias := l.layers(gradient)
	*toBias = mat.Sum(l.errors)
	toSecond.MulVec(l.activity.T(), l.errors)
	l.blames.Apply(func(i, unit int, a float64) float64 { return l.errors.AtVec(i) * second.AtVec(unit) * (1 - a*a) },
		l.activity)
	toFirst.Mul(l.blames.T(), l.x)
	floats.AddScaled(gradient, decay, weights)
}

func train(samples []sample, hidden int, random *rand.Rand) *network {
	l := newLesson(samples, hidden, random)
	// An error means that a line search has stalled, and still comes with the best weights so far.
	result, _ := optimize.Minimize(optimize.Problem{Func: l.loss, Grad: l.gradient}, l.weights,
		&optimize.Settings{MajorIterations: trainingSteps}, &optimize.LBFGS{})
	if result != nil {
		l.weights = result.X
	}
	return l.network
}
