// Package rsbp predicts how long a task will run on a node, by resource similarity and back-propagation
// (Guo, Modern Electronics Technique, 2016 (1)).
//
// It asks the node's own history first, then that of the most similar node, and then a neural network.
package rsbp

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/vmpack/vmpack/internal/param"
	"github.com/vmpack/vmpack/solve"
)

// Run is a task on a node. All runs of a Predictor have the same attributes, none of them negative.
type Run struct {
	Node           int // counted from 0
	NodeAttributes []float64
	TaskAttributes []float64
	Work           float64 // to which the run time on one node is about proportional; 1 if nothing is
	Seconds        float64 // above 0; not needed for Predict
}

// Source is the way in which a prediction was made.
type Source int

// The sources, in the order in which they are tried.
const (
	History Source = iota
	SimilarNode
	Network
	Unknown // there are too few runs to predict from
	Line    // not one of RSBP's, but the baseline of a linear fit
)

func (s Source) String() string {
	return [...]string{"history", "similar node", "network", "unknown", "linear fit"}[s]
}

// Parameters are those that New takes.
var Parameters = []solve.Parameter{
	{Name: "smoothing", Usage: "RSBP: weight of the latest run in a node's exponential average",
		Default: 0.3, Min: 0.001, Max: 1},
	{Name: "similarity", Usage: "RSBP: how alike two nodes must be for one to stand in for the other",
		Default: 0.95, Max: 1},
	{Name: "hidden", Usage: "RSBP: hidden units of the network", Default: 8, Min: 1, Max: 256, Integer: true},
	{Name: "supplement", Usage: "RSBP: new runs after which the network is trained again; 0 for no supplement",
		Default: 16, Max: 1e6, Integer: true},
	{Name: "samples", Usage: "RSBP: size to which the training set is thinned",
		Default: 500, Min: leastSamples, Max: 1e5, Integer: true},
}

// Values returns a value for each of Parameters: its default, unless the settings give it by name, as text.
func Values(settings map[string]string) (solve.Parameters, error) {
	return param.Parse(Parameters, settings)
}

func orDefaults(values solve.Parameters) solve.Parameters {
	if values == nil {
		values, _ = Values(nil)
	}
	return values
}

// leastSamples is the number of runs on which the network is first trained.
const leastSamples = 8

// Predictor learns from finished runs.
type Predictor struct {
	smoothing, similarity float64
	histories             []history // per node
	models                []model   // one node with a history for each set of attributes
	modeled               map[string]bool
	trainer               trainer
	inputs                []float64
}

// history is the exponential averages of a node's runs. Their ratio lets a tiny task,
// whose time is mostly overhead, count for little.
type history struct{ seconds, work float64 }

func (h history) predict(work float64) float64 { return work * h.seconds / h.work }

type model struct {
	node       int
	attributes []float64
}

// New returns a predictor that knows no run. The values come from [Values]; nil stands for the defaults.
func New(values solve.Parameters, random *rand.Rand) *Predictor {
	values = orDefaults(values)
	return &Predictor{
		smoothing: values.Float("smoothing"), similarity: values.Float("similarity"), modeled: map[string]bool{},
		trainer: trainer{hidden: values.Int("hidden"), batch: values.Int("supplement"),
			capacity: values.Int("samples"), random: random},
	}
}

// Observe adds a finished run to the history of its node, and to the supplement of the training set.
func (p *Predictor) Observe(r Run) {
	for len(p.histories) <= r.Node {
		p.histories = append(p.histories, history{})
	}
	if h := &p.histories[r.Node]; h.work > 0 {
		h.seconds, h.work = h.seconds+p.smoothing*(r.Seconds-h.seconds), h.work+p.smoothing*(r.Work-h.work)
	} else {
		*h = history{r.Seconds, r.Work}
		p.addModel(r)
	}
	p.trainer.add(appendInputs(nil, r), r.Seconds)
}

func (p *Predictor) addModel(r Run) {
	var key []byte
	for _, x := range r.NodeAttributes {
		key = binary.BigEndian.AppendUint64(key, math.Float64bits(x))
	}
	if key != nil && !p.modeled[string(key)] {
		p.modeled[string(key)], p.models = true, append(p.models, model{r.Node, slices.Clone(r.NodeAttributes)})
	}
}

func appendInputs(inputs []float64, r Run) []float64 {
	return append(append(append(inputs, r.Work), r.NodeAttributes...), r.TaskAttributes...)
}

// Predict returns the seconds that a run will take, which are 0 if the source is Unknown.
func (p *Predictor) Predict(r Run) (float64, Source) {
	if r.Node < len(p.histories) && p.histories[r.Node].work > 0 {
		return p.histories[r.Node].predict(r.Work), History
	}
	best, highest := -1, p.similarity
	for _, m := range p.models {
		if s := similarity(r.NodeAttributes, m.attributes); s >= highest {
			best, highest = m.node, s
		}
	}
	if best >= 0 {
		return p.histories[best].predict(r.Work), SimilarNode
	}
	return p.AskNetwork(r)
}

// AskNetwork is Predict without the histories.
func (p *Predictor) AskNetwork(r Run) (float64, Source) {
	n := p.trainer.current()
	if n == nil {
		return 0, Unknown
	}
	p.inputs = appendInputs(p.inputs[:0], r)
	return n.predict(p.inputs), Network
}

// similarity is 1 less the largest relative difference of an attribute.
func similarity(a, b []float64) float64 {
	least := 1.0
	for i, x := range a {
		if y := b[i]; x != y {
			least = min(least, min(x, y)/max(x, y))
		}
	}
	return least
}
