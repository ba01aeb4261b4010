//go:build unix

package external_test

import (
	"context"
	"testing"
	"time"

	"github.com/vmpack/vmpack/algorithms/external"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

const oneVM = `{"hosts": [{"id": "h", "capacity": {"cpu": 1}}], "vms": [{"id": "v", "demand": {"cpu": 1}}]}`

// A program that is not ended runs into the timeout of go test.
func TestAnInterruptEndsAProgramThatNeverReadsItsAnswers(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	progress := func(_ time.Duration, now solve.Standing) {
		if now.Unplaced == 0 {
			cancel()
		}
	}
	alg := external.Algorithm("deaf", external.Command{Line: `yes '{"price": [[0]]}'`})
	r, err := solve.Run(ctx, testkit.Parse(t, oneVM), alg, solve.Options{Time: time.Hour, Progress: progress})
	testkit.Check(t, err)
	if !r.Interrupted || r.Status != solve.Feasible {
		t.Errorf("interrupted: %v, status: %s", r.Interrupted, r.Status)
	}
}

func TestAProgramNeedNotReadALargeInstance(t *testing.T) {
	alg := external.Algorithm("blind", external.Command{Line: `echo '{"assignment": {"vm-1": null}}'`})
	r := testkit.Solve(t, testkit.Generated(t, "cloud", 5000, 1, nil), alg, solve.Options{})
	if len(r.Unplaced) != 5000 || r.Iterations != 1 {
		t.Errorf("%d unplaced after %d offers", len(r.Unplaced), r.Iterations)
	}
}
