package solve_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

func TestOfferKeepsTheBest(t *testing.T) {
	var improved []bool
	var loaded []int32
	result := run(t, twoVMs(t), solve.Options{}, func(job *solve.Job) {
		for _, hosts := range [][]int32{{0, none}, {0, 1}, {1, 1}, {1, 0}, {none, 0}} {
			improved = append(improved, offer(job, hosts...))
		}
		s := job.Problem.Start()
		job.LoadBest(s)
		loaded = s.Assignment(nil)
	})
	if want := []bool{true, true, true, false, false}; !slices.Equal(improved, want) {
		t.Errorf("improved: %v, want %v", improved, want)
	}
	if want := []int32{1, 1}; !slices.Equal(result.Assignment, want) || !slices.Equal(loaded, want) {
		t.Errorf("returned %v and loaded %v, want %v", result.Assignment, loaded, want)
	}
}

func TestTies(t *testing.T) {
	low, high := []int32{0, 1}, []int32{1, 0}
	for name, test := range map[string]struct {
		iterations [][][]int32
		want       []int32
	}{
		"low first":       {[][][]int32{{low, high}}, low},
		"high first":      {[][][]int32{{high, low}}, low},
		"later iteration": {[][][]int32{{low}, {high}}, high},
	} {
		result := run(t, twoVMs(t), solve.Options{Iterations: 9}, func(job *solve.Job) {
			for _, offers := range test.iterations {
				job.Next()
				for _, hosts := range offers {
					offer(job, hosts...)
				}
			}
		})
		if !slices.Equal(result.Assignment, test.want) {
			t.Errorf("%s: kept %v, want %v", name, result.Assignment, test.want)
		}
	}
}

func TestTheCurrentPlacementSurvivesTiesAndUnsettledStates(t *testing.T) {
	in := testkit.Parse(t, `{
		"hosts": [{"id": "h", "count": 2, "capacity": {"cpu": 4}}], "objective": {"hosts": 1, "migrations": 0},
		"vms": [{"id": "runs", "demand": {"cpu": 3}, "host": "h-2"}, {"id": "new", "count": 2, "demand": {"cpu": 4}}]}`)
	result := run(t, in, solve.Options{}, func(job *solve.Job) {
		offer(job, 0, none, none)
		s := job.Problem.Start()
		s.Remove(0)
		s.Move(1, 0)
		s.Move(2, 1)
		job.Offer(s)
	})
	if want := []int32{1, none, none}; !slices.Equal(result.Assignment, want) {
		t.Errorf("kept %v, want %v", result.Assignment, want)
	}
}

func TestAProofEndsARepeatableRunOnlyAtNext(t *testing.T) {
	run(t, twoVMs(t), solve.Options{Iterations: 9}, func(job *solve.Job) {
		offer(job, 0, 0)
		job.RaiseBound(1)
		job.RaiseBound(0.5)
		if stopped, next := job.Stopped(), job.Next(); stopped || next || job.Bound() != 1 {
			t.Errorf("stopped: %v, next: %v, bound: %v; want false, false, 1", stopped, next, job.Bound())
		}
	})
}

func TestParallelRunsEachTaskOnce(t *testing.T) {
	const workers, tasks = 4, 1000
	var byWorker [workers][]int // the race detector objects if two calls share a worker
	run(t, twoVMs(t), solve.Options{Workers: workers}, func(job *solve.Job) {
		job.Parallel(tasks, func(worker, task int) { byWorker[worker] = append(byWorker[worker], task) })
	})
	want := make([]int, tasks)
	for task := range want {
		want[task] = task
	}
	if diff := cmp.Diff(want, slices.Sorted(slices.Values(slices.Concat(byWorker[:]...)))); diff != "" {
		t.Errorf("tasks (-want +got):\n%s", diff)
	}
}

func TestRandDependsOnSeedAndStream(t *testing.T) {
	draw := func(seed, stream int) (x uint64) {
		run(t, twoVMs(t), solve.Options{Seed: seed}, func(job *solve.Job) { x = job.Rand(stream).Uint64() })
		return x
	}
	first := draw(1, 2)
	if first != draw(1, 2) || first == draw(2, 2) || first == draw(1, 1) || first == draw(2, 1) {
		t.Error("a generator must repeat for the same seed and stream, and only for those")
	}
}
