package rsbp

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/vmpack/vmpack/internal/testkit"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// noisyRuns take length ÷ speed + size ÷ bandwidth, give or take 5 %.
func noisyRuns(count, nodes int) (runs []Run) {
	random := seeded()
	var machines [][]float64
	for range nodes {
		machines = append(machines, []float64{200 + 4000*random.Float64(), 100 + 900*random.Float64()})
	}
	for range count {
		node, length, size := random.IntN(nodes), 1000+1e5*random.Float64(), 2000*random.Float64()
		seconds := (length/machines[node][0] + size/machines[node][1]) * (1 + 0.05*random.NormFloat64())
		runs = append(runs, Run{node, machines[node], []float64{size}, length, seconds})
	}
	return runs
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	var samples []sample
	for _, r := range noisyRuns(25, 10) {
		samples = append(samples, sample{appendInputs(nil, r), r.Seconds})
	}
	l := newLesson(samples, 5, seeded())
	got := make([]float64, len(l.weights))
	l.gradient(got, l.weights)
	if want := fd.Gradient(nil, l.loss, l.weights,
		&fd.Settings{Formula: fd.Central}); !floats.EqualApprox(got, want, 1e-7) {
		t.Errorf("back-propagation gives\n%v\nand finite differences\n%v", got, want)
	}
}

func TestSourcesAreTriedInOrder(t *testing.T) {
	p := New(nil, seeded())
	on := func(node int, speed float64) Run { return Run{Node: node, NodeAttributes: []float64{speed}, Work: 10} }
	check := func(r Run, seconds float64, source Source) {
		t.Helper()
		got, from := p.Predict(r)
		if from != source || math.Abs(got-seconds) > 0.05*seconds {
			t.Errorf("node %d: %g s from %v, want %g from %v", r.Node, got, from, seconds, source)
		}
	}
	check(on(0, 100), 0, Unknown)
	p.Observe(Run{0, []float64{100}, nil, 5, 10})
	p.Observe(Run{0, []float64{100}, nil, 1, 3})
	p.Observe(Run{1, []float64{104}, nil, 1, 7})
	got, _ := p.Predict(on(0, 100))
	testkit.Near(t, "the exponential average", got, 10*(0.7*10+0.3*3)/(0.7*5+0.3*1))
	check(on(2, 101), 20.8, SimilarNode)
	check(on(2, 103), 70, SimilarNode)
	check(on(2, 150), 0, Unknown)

	p = New(nil, seeded())
	for node := range 12 {
		speed, work := 100*math.Pow(1.3, float64(node)), float64(5+3*(node%4))
		p.Observe(Run{node, []float64{speed}, nil, work, 1000 * work / speed})
	}
	check(on(12, 250), 40, Network)
}

func TestAllMethodsAreFarAheadOfTheMean(t *testing.T) {
	scores, err := Evaluate(noisyRuns(300, 150), 60, nil, seeded)
	testkit.Check(t, err)
	for _, s := range scores[:5] {
		if s.Runs != 60 || s.Mean < 0.03 || 5*s.Mean > scores[5].Mean {
			t.Errorf("%+v against %+v", s, scores[5])
		}
	}
}

func TestTheBestMethodDependsOnTheRuns(t *testing.T) {
	random := seeded()
	var described, bare []Run // with and without the speed of their nodes
	for range 200 {
		node, work := random.IntN(10), 1+100*random.Float64()
		speed := float64(1 + node)
		seconds := work / speed * (1 + 0.05*random.NormFloat64())
		described = append(described, Run{node, []float64{speed}, nil, work, seconds})
		bare = append(bare, Run{node, nil, nil, work, seconds})
	}
	if _, source := fitBest(described, nil, seeded)(described[0]); source != Line && source != Network {
		t.Errorf("with speeds, the source is %v", source)
	}
	if _, source := fitBest(bare, nil, seeded)(bare[0]); source != History {
		t.Errorf("without speeds, the source is %v", source)
	}
}

func TestWithoutTheSupplementTheTrainingSetStillFills(t *testing.T) {
	values, err := Values(map[string]string{"supplement": "0", "samples": "100"})
	testkit.Check(t, err)
	p, networks := New(values, seeded()), map[*network]int{}
	for i, r := range noisyRuns(200, 100) {
		p.Observe(r)
		if n := p.trainer.current(); n != nil && networks[n] == 0 {
			networks[n] = i + 1
		}
	}
	if got, want := slices.Sorted(maps.Values(networks)), []int{8, 16, 32, 64, 100}; !slices.Equal(got, want) {
		t.Errorf("it is trained after %v runs, want %v", got, want)
	}
}

func TestTheSupplementTeachesTheNetworkANewRegion(t *testing.T) {
	runs := noisyRuns(200, 100)
	for i := range runs[100:] {
		runs[100+i].TaskAttributes[0] *= 100
		runs[100+i].Seconds += 0.99 * runs[100+i].TaskAttributes[0] / runs[100+i].NodeAttributes[1]
	}
	if scores, err := Evaluate(runs, 100, nil, seeded); err != nil || scores[3].Mean > scores[2].Mean/2 {
		t.Errorf("%+v, %v", scores, err)
	}
}

func TestThinningDropsOldSamplesOfDenseRegions(t *testing.T) {
	samples := []sample{{[]float64{1000}, 0}, {[]float64{1}, 1}}
	for age := 2; age < 30; age++ {
		samples = append(samples, sample{[]float64{50}, float64(age)})
	}
	var kept []float64
	for _, s := range thin(samples, 5) {
		kept = append(kept, s.seconds)
	}
	if want := []float64{0, 1, 27, 28, 29}; !slices.Equal(kept, want) {
		t.Errorf("kept %v, want %v", kept, want)
	}
}
