package solve_test

import (
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

// These tests run on synctest's clock, on which sleeping is exact and takes no time.
const tick = time.Millisecond

func idle(job *solve.Job) {
	for job.Next() {
		time.Sleep(tick)
	}
}

func offerAndIdle(job *solve.Job) {
	offer(job, 0, 1)
	idle(job)
}

func TestWhenARunEnds(t *testing.T) {
	for _, test := range []struct {
		name        string
		opts        solve.Options
		reading     time.Duration
		search      func(*solve.Job)
		least, most time.Duration
	}{
		{"just before the limit", solve.Options{Time: time.Second}, 0, offerAndIdle, 990 * tick, 999 * tick},
		{"the limit covers reading", solve.Options{Time: time.Second}, 700 * tick, offerAndIdle, 990 * tick, 999 * tick},
		{"after the iterations", solve.Options{Iterations: 20_000}, 0, offerAndIdle, 20_000 * tick, 20_000 * tick},
		{"at the first of two limits", solve.Options{Time: time.Second, Iterations: 20_000},
			0, offerAndIdle, 990 * tick, 999 * tick},
		{"on a stall", solve.Options{}, 0, offerAndIdle, 400 * tick, 401 * tick},
		{"only the first answer overruns", solve.Options{Time: time.Second}, 0, func(job *solve.Job) {
			for i := 0; i < 2000 && !job.Stopped(); i++ {
				time.Sleep(tick)
			}
			offerAndIdle(job)
		}, 2000 * tick, 2000 * tick},
		{"a late improvement earns as long again", solve.Options{}, 0, func(job *solve.Job) {
			time.Sleep(2 * time.Second)
			offerAndIdle(job)
		}, 4000 * tick, 4001 * tick},
		{"after 10 s without limits", solve.Options{}, 0, func(job *solve.Job) {
			time.Sleep(8 * time.Second)
			offerAndIdle(job)
		}, 9990 * tick, 9999 * tick},
		{"on a proof", solve.Options{Time: time.Hour}, 0, func(job *solve.Job) {
			job.RaiseBound(3)
			offerAndIdle(job)
		}, 0, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				test.opts.Began = time.Now().Add(-test.reading)
				if got := run(t, twoVMs(t), test.opts, test.search).Elapsed; got < test.least || got > test.most {
					t.Errorf("ended after %v, want %v to %v", got, test.least, test.most)
				}
			})
		})
	}
}

func TestUnplacedVMsTakeTimeFromTheSearch(t *testing.T) {
	in := testkit.Parse(t, `{"hosts": [{"id": "h", "capacity": {"cpu": 1e6}}], "vms": [{"id": "v", "count": 20000, "demand": {"cpu": 1}}]}`)
	synctest.Test(t, func(t *testing.T) {
		searched := func(assignment []int32) time.Duration {
			return run(t, in, solve.Options{Time: time.Second}, func(job *solve.Job) {
				offer(job, assignment...)
				idle(job)
			}).Elapsed
		}
		if partial, full := searched(nowhere(in)), searched(make([]int32, len(in.VMs))); partial >= full {
			t.Errorf("searched for %v with all VMs to explain, and %v with none", partial, full)
		}
	})
}

func TestProgressFollowsTheBudget(t *testing.T) {
	for _, opts := range []solve.Options{{Time: 10 * time.Second}, {Iterations: 4}} {
		synctest.Test(t, func(t *testing.T) {
			var got []float64
			run(t, twoVMs(t), opts, func(job *solve.Job) {
				for offer(job, 0, 1); job.Next(); {
					time.Sleep(2500 * time.Millisecond)
					got = append(got, math.Round(100*job.Progress()))
				}
			})
			if diff := cmp.Diff([]float64{25, 50, 75, 100}, got); diff != "" {
				t.Errorf("%+v: percent spent (-want +got):\n%s", opts, diff)
			}
		})
	}
}

func TestProgressCallback(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var totals []float64
		opts := solve.Options{Progress: func(_ time.Duration, now solve.Standing) { totals = append(totals, now.Total) }}
		result := run(t, twoVMs(t), opts, func(job *solve.Job) {
			offer(job, 0, 1)
			time.Sleep(130 * tick)
			offer(job, 0, 0)
			time.Sleep(130 * tick)
		})
		time.Sleep(time.Second)
		if diff := cmp.Diff([]float64{3, 1}, totals); diff != "" {
			t.Errorf("totals (-want +got):\n%s", diff)
		}
		if result.FoundAfter != 130*tick {
			t.Errorf("found after %v, want 130ms", result.FoundAfter)
		}
	})
}
