package solve_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

func written(tb testing.TB, r *solve.Result) string {
	tb.Helper()
	var text strings.Builder
	if err := r.WriteJSON(&text); err != nil {
		tb.Fatal(err)
	}
	return text.String()
}

// verify returns the error in reading a result, or else its first fault.
func verify(in *instance.Instance, text string) error {
	claim, err := solve.ReadClaim(strings.NewReader(text), "r.json", in)
	if err != nil {
		return err
	}
	verdict, err := claim.Verify(nil)
	if err != nil {
		return err
	}
	return verdict.Faults.Err()
}

func TestWriteJSON(t *testing.T) {
	const want = `{
  "version": 1,
  "instance": "two",
  "algorithm": "test",
  "parameters": {"mode": "slow", "rate": 0.5, "size": 3},
  "seed": 7,
  "workers": 1,
  "iterations": 1,
  "seconds": 0,
  "seconds_to_best": 0,
  "status": "feasible",
  "objective": {
    "total": 2,
    "lower_bound": 1,
    "gap": 0.5,
    "terms": {
      "hosts": {"value": 2, "weight": 1},
      "wastage": {"value": 0, "weight": 0},
      "imbalance": {"value": 0, "weight": 0},
      "migrations": {"value": 0, "weight": 0}
    }
  },
  "metrics": {
    "balance": 1,
    "evenness": 1,
    "waste": 0.5,
    "mean_utilization": 0.5,
    "utilization": {"cpu": 0.5},
    "hosts_by_type": {
      "p": 1,
      "b": 1
    }
  },
  "assignment": {
    "\"v\"-1": "a",
    "\"v\"-2": "b"
  },
  "unplaced": [],
  "hosts": [
    {"id": "a", "vms": 1, "utilization": {"cpu": 0.5}, "watts": 0.2},
    {"id": "b", "vms": 1, "utilization": {"cpu": 0.5}}
  ],
  "trace": [
    {"seconds": 0, "unplaced": 2, "total": 0, "lower_bound": 1},
    {"seconds": 0, "total": 2, "lower_bound": 1}
  ]
}
`
	in := testkit.Parse(t, `{"name": "two", "power_curves": {"p": {"idle": 0.1, "max": 0.3}},
		"hosts": [{"id": "a", "capacity": {"cpu": 8}, "power": "p"}, {"id": "b", "capacity": {"cpu": 8}}],
		"vms": [{"id": "\"v\"", "count": 2, "demand": {"cpu": 4}}]}`)
	alg := solve.Algorithm{
		Name: "test",
		Parameters: []solve.Parameter{
			{Name: "size", Max: 9, Integer: true}, {Name: "rate", Default: 0.5, Max: 1},
			{Name: "mode", Choices: []string{"slow", "fast"}},
		},
		Solve: func(job *solve.Job) {
			job.Next()
			job.RaiseBound(1)
			offer(job, 0, 1)
		},
	}
	synctest.Test(t, func(t *testing.T) {
		result, err := solve.Run(t.Context(), in, alg,
			solve.Options{Seed: 7, Workers: 1, Settings: map[string]string{"size": "3"}})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, written(t, result)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestResultsReadBack(t *testing.T) {
	for seed := range 100 {
		in := testkit.Instance(t, seed, testkit.Shape{VMs: 20, Hosts: 6})
		result := run(t, in, solve.Options{}, greedy.FirstFit.Solve)
		text := written(t, result)
		if err := verify(in, text); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if claim, _ := solve.ReadClaim(strings.NewReader(text), "",
			in); !slices.Equal(claim.Assignment, result.Assignment) {
			t.Fatalf("seed %d: wrote %v, read %v", seed, result.Assignment, claim.Assignment)
		}
	}
}

func TestVerifyStatements(t *testing.T) {
	in := testkit.Parse(t, priced)
	const weights = `"power": {"weight": 1}, "traffic": {"weight": 0.5}, "migrations": {"weight": 2}`
	for _, test := range []struct{ statement, want string }{
		{`"solver": {"name": "other"}`, ""},
		{`"objective": {"total": 455.0001, "lower_bound": null}`, ""},
		{`"objective": {"total": 454}`, "the total is 455, not the stated 454"},
		{`"objective": {"terms": {` + weights + `, "hosts": {"value": 3}}}`, ""},
		{`"objective": {"terms": {` + weights + `, "hosts": {"value": 2}}}`, "the term hosts is 3"},
		{`"objective": {"terms": {` + weights + `, "hosts": {"weight": 1}}}`, "the weight of hosts is 0"},
		{`"objective": {"terms": {}}`, "the weight of power is 1"},
		{`"objective": {"lower_bound": 456}`, "above the total"},
		{`"objective": {"lower_bound": 227.5, "gap": 0.1}`, "a gap of 0.5"},
		{`"status": "optimal"`, "no lower bound meets the total"},
		{`"status": "feasible"`, "the number of unplaced VMs is 1"},
		{`"unplaced": []`, `"z" is neither assigned nor listed`},
		{`"unplaced": [{"vm": "z"}, {"vm": "x"}]`, `"x" is both assigned and listed`},
		{`"metrics": {"waste": 0}`, "metrics.waste is 0.54"},
		{`"metrics": {"utilization": {"mem": 1}}`, "metrics.utilization.mem is 0.625"},
		{`"metrics": {"hosts_by_type": {"d": 1}}`, "metrics.hosts_by_type.d is 0"},
		{`"hosts": [{"id": "d", "vms": 0, "watts": 0, "utilization": {"cpu": 0}}]`, ""},
		{`"hosts": [{"watts": 151, "id": "a"}]`, `host "a": watts is 150`},
		{`"hosts": [{"id": "a", "utilization": {"mem": 0.5}}]`, "utilization.mem is 0.25"},
	} {
		t.Run(test.statement, func(t *testing.T) {
			wantError(t, verify(in, `{`+test.statement+`, "assignment": {"y": "b", "x": "a"}}`), test.want)
		})
	}
}

var badResults = map[string]string{
	``:                                     "r.json: the input is empty",
	`{"assignment": {"x": "a"`:             "cut off",
	`{"assignments": {}}`:                  `field "assignment" is missing`,
	`{"assignment": []}`:                   "expected an object",
	`{"assignment": {"w": "a"}}`:           `r.json:1:17: assignment.w: the instance has no VM "w"`,
	`{"assignment": {"x": "e"}}`:           `the instance has no host "e"`,
	`{"assignment": {"x": "a", "x": "b"}}`: `VM "x" is repeated`,
	`{"version": 2}`:                       "reads version 1",
	`{"status": "fine"}`:                   `unknown status "fine"`,
	`{"objective": {"terms": {"powr": 1`:   `did you mean "power"?`,
	`{"hosts": [{"id": "a"}, {"id": "a"}`:  `host "a" is repeated`,
}

func TestReadClaimRefusesBadResults(t *testing.T) {
	in := testkit.Parse(t, priced)
	for text, want := range badResults {
		wantError(t, verify(in, text), want)
	}
}

func FuzzReadClaim(f *testing.F) {
	in := testkit.Parse(f, priced)
	f.Add(written(f, run(f, in, solve.Options{}, greedy.FirstFit.Solve)))
	for text := range badResults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if claim, err := solve.ReadClaim(strings.NewReader(text), "", in); err == nil {
			_, err = claim.Verify(nil)
			wantError(t, err, "")
		}
	})
}
