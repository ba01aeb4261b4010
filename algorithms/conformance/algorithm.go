// Package conformance holds an algorithm or a policy to what every one must do. Call it from a test.
package conformance

import (
	"context"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/result"
)

// shortRun takes every search through its main loop more than once.
var shortRun = solve.Options{Iterations: 2, Workers: 2}

// Algorithm runs it on random instances with every feature. Its results must be valid, correctly priced,
// repeatable and no worse than the start, and it must stop when told.
func Algorithm(t *testing.T, algorithm solve.Algorithm) {
	t.Run("valid", func(t *testing.T) { isValidAndNoWorseThanTheStart(t, algorithm) })
	t.Run("complete", func(t *testing.T) { placesAllWhereThereIsAmpleRoom(t, algorithm) })
	t.Run("repeatable", func(t *testing.T) { repeats(t, algorithm) })
	t.Run("stoppable", func(t *testing.T) { stops(t, algorithm) })
	if algorithm.CountsEvaluations {
		t.Run("evaluations", func(t *testing.T) { keepsToEvaluations(t, algorithm) })
	}
}

func keepsToEvaluations(t *testing.T, algorithm solve.Algorithm) {
	in := testkit.Generated(t, "gao", 30, 1, nil)
	for _, limit := range []int{1, 7, 450} {
		options := solve.Options{Evaluations: limit}
		first, second := testkit.Solve(t, in, algorithm, options), testkit.Solve(t, in, algorithm, options)
		if first.Evaluations != limit {
			t.Errorf("it made %d of %d evaluations", first.Evaluations, limit)
		}
		if diff := cmp.Diff(first.Trace, second.Trace,
			cmpopts.IgnoreFields(result.Standing{}, "At", "FoundAfter")); diff != "" {
			t.Errorf("the traces of %d evaluations differ (-first +second):\n%s", limit, diff)
		}
	}
}

func randomInstance(t *testing.T, seed int) *instance.Instance {
	t.Helper()
	return testkit.Instance(t, seed, testkit.Shape{VMs: 1 + seed*7%30, Hosts: 1 + seed*5%12})
}

// Run itself refuses a placement that breaks a rule, or that the search has priced otherwise than Check does.
func isValidAndNoWorseThanTheStart(t *testing.T, algorithm solve.Algorithm) {
	for seed := range 40 {
		in := randomInstance(t, seed)
		result, start := testkit.Solve(t, in, algorithm, shortRun), testkit.Priced(t, in).Start()
		if got := testkit.Score(result.Evaluation); start.Score().Better(got) && !testkit.SameScore(start.Score(), got) {
			t.Errorf("%s: %v is worse than the start, %v", in.Name, got, start.Score())
		}
		for v, h := range start.Assignment(nil) {
			if algorithm.Iteration == "" && h != instance.None && result.Assignment[v] != h {
				t.Errorf("%s: a single pass took VM %d off host %d, where it could stay", in.Name, v, h)
			}
		}
	}
}

func placesAllWhereThereIsAmpleRoom(t *testing.T, algorithm solve.Algorithm) {
	in := testkit.Parse(t, `{
		"hosts": [{"id": "a", "count": 6, "capacity": {"cpu": 16, "mem": 64}, "labels": {"rack": "a"}},
		          {"id": "b", "count": 6, "capacity": {"cpu": 32, "mem": 64, "gpu": 4}, "labels": {"rack": "b"}}],
		"vms": [{"id": "web", "count": 4, "demand": {"cpu": 2, "mem": 4}},
		        {"id": "db", "count": 3, "demand": {"cpu": 4, "mem": 16}, "host": "a-1"},
		        {"id": "train", "count": 2, "demand": {"cpu": 4, "mem": 8, "gpu": 1}},
		        {"id": "batch", "count": 9, "demand": {"cpu": 1, "mem": 2}, "avoids": {"rack": ["b"]}}],
		"rules": [{"kind": "apart", "vms": ["web"]}, {"kind": "apart", "vms": ["db"]},
		          {"kind": "together", "vms": ["web", "train"], "by": "rack"}]}`)
	if result := testkit.Solve(t, in, algorithm, shortRun); len(result.Unplaced) > 0 {
		t.Errorf("unplaced: %v", result.Unplaced)
	}
}

func repeats(t *testing.T, algorithm solve.Algorithm) {
	for seed := 100; seed < 109; seed++ {
		in, options := randomInstance(t, seed), solve.Options{Iterations: 3, Workers: 1 + seed%3, Seed: seed}
		first, second := testkit.Solve(t, in, algorithm, options), testkit.Solve(t, in, algorithm, options)
		if diff := cmp.Diff(first.Assignment, second.Assignment); diff != "" {
			t.Errorf("%s on %d workers (-first +second):\n%s", in.Name, options.Workers, diff)
		}
	}
}

// An algorithm that does not stop runs into the timeout of go test, which shows where it is.
func stops(t *testing.T, algorithm solve.Algorithm) {
	in := testkit.Instance(t, 1, testkit.Shape{VMs: 300, Hosts: 60, Always: testkit.Everything, Without: testkit.Overfull})
	for _, delay := range []time.Duration{0, time.Millisecond, 30 * time.Millisecond} {
		ctx, cancel := context.WithCancel(t.Context())
		canceled := algorithm
		canceled.Solve = func(job *solve.Job) {
			defer time.AfterFunc(delay, cancel).Stop()
			for delay == 0 && !job.Stopped() {
				runtime.Gosched()
			}
			algorithm.Solve(job)
		}
		if _, err := solve.Run(ctx, in, canceled, solve.Options{Iterations: math.MaxInt, Workers: 2}); err != nil {
			t.Errorf("canceled after %v: %v", delay, err)
		}
		cancel()
	}
}
