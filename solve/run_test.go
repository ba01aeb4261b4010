package solve_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/explain"
)

func TestStatusAndBound(t *testing.T) {
	type outcome struct {
		Status     solve.Status
		Bounded    bool
		Bound, Gap float64
	}
	free := map[instance.Term]float64{instance.Cost: 0}
	for _, test := range []struct {
		name    string
		hosts   []int32
		bound   float64
		weights map[instance.Term]float64
		want    outcome
	}{
		{"no bound", []int32{1, 1}, 0, nil, outcome{Status: solve.Feasible}},
		{"a gap", []int32{1, 1}, 1, nil, outcome{solve.Feasible, true, 1, 0.5}},
		{"over a millionth", []int32{0, 0}, 1 - 0x1p-19, nil, outcome{solve.Feasible, true, 1 - 0x1p-19, 0x1p-19}},
		{"under a millionth", []int32{0, 0}, 1 - 0x1p-20, nil, outcome{solve.Optimal, true, 1 - 0x1p-20, 0x1p-20}},
		{"rounded up", []int32{0, 0}, 1 + 1e-9, nil, outcome{solve.Optimal, true, 1, 0}},
		{"refuted", []int32{0, 0}, 2, nil, outcome{Status: solve.Feasible}},
		{"a total of 0", []int32{0, 1}, 0, free, outcome{solve.Optimal, true, 0, 0}},
		{"unplaced", []int32{0, none}, 1, nil, outcome{Status: solve.Partial}},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := run(t, twoVMs(t), solve.Options{Weights: test.weights}, func(job *solve.Job) {
				offer(job, test.hosts...)
				job.RaiseBound(test.bound)
			})
			got := outcome{r.Status, r.Objective.Bounded, r.Objective.LowerBound, r.Objective.Gap}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestRunRefusesAFaultyAlgorithm(t *testing.T) {
	in := testkit.Parse(t, `{"hosts": [{"id": "h", "count": 2, "capacity": {"cpu": 10}}], "vms": [{"id": "v", "count": 2, "demand": {"cpu": 6}}]}`)
	for want, search := range map[string]func(*solve.Job){
		`bad is at fault: host "h-1" is over its limit`: func(job *solve.Job) { offer(job, 0, 0) },
		"priced its placement at 2, but the total is 4": func(job *solve.Job) {
			offer(job, 0, 1)
			job.Problem.Weights[instance.Hosts] = 2
		},
	} {
		_, err := solve.Run(t.Context(), in, solve.Algorithm{Name: "bad", Solve: search}, solve.Options{})
		wantError(t, err, want)
	}
}

func TestRunRefusesWrongOptions(t *testing.T) {
	alg := solve.Algorithm{
		Name: "test", Parameters: []solve.Parameter{{Name: "size", Default: 2, Min: 1, Max: 9, Integer: true}},
		Solve: func(*solve.Job) { t.Error("the search has started") },
	}
	for want, opts := range map[string]solve.Options{
		"time limit -1s is negative":     {Time: -time.Second},
		"iteration limit -1 is negative": {Iterations: -1},
		"workers must be from 1 to 1024": {Workers: solve.MaxWorkers + 1},
		`did you mean "size"`:            {Settings: map[string]string{"sise": "3"}},
		"a whole number from 1 to 9":     {Settings: map[string]string{"size": "10"}},
		"power cannot be weighed":        {Weights: map[instance.Term]float64{instance.Power: 1}},
		"the weight of hosts":            {Weights: map[instance.Term]float64{instance.Hosts: math.NaN()}},
		"unknown term":                   {Weights: map[instance.Term]float64{instance.TermCount: 1}},
	} {
		_, err := solve.Run(t.Context(), twoVMs(t), alg, opts)
		wantError(t, err, want)
	}
	_, err := solve.Run(t.Context(), twoVMs(t), solve.Algorithm{}, solve.Options{})
	wantError(t, err, "no Solve function")
}

func TestInterruptKeepsTheBestSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	alg := solve.Algorithm{Solve: func(job *solve.Job) {
		offer(job, 1, none)
		for job.Next() {
			cancel()
		}
	}}
	r, err := solve.Run(ctx, twoVMs(t), alg, solve.Options{Time: time.Hour})
	if err != nil {
		t.Fatal(err)
	}
	want := []explain.Unplaced{{VM: 1, Reason: "no place was found before the run was interrupted"}}
	if diff := cmp.Diff(want, r.Unplaced); diff != "" || !r.Interrupted {
		t.Errorf("interrupted: %v; unplaced (-want +got):\n%s", r.Interrupted, diff)
	}
}
