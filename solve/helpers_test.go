package solve_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

const none = instance.None

// twoVMs costs 1 with both VMs on host 0, 2 on host 1, and 3 with one on each.
func twoVMs(tb testing.TB) *instance.Instance {
	return testkit.Parse(tb, `{
		"hosts": [{"id": "a", "capacity": {"cpu": 10}, "cost": 1}, {"id": "b", "capacity": {"cpu": 10}, "cost": 2}],
		"vms": [{"id": "v", "count": 2, "demand": {"cpu": 3}}]}`)
}

// offer puts VM i on hosts[i], whether it fits or not, and offers that.
func offer(job *solve.Job, hosts ...int32) bool {
	s := job.Problem.Start()
	s.Assign(hosts)
	return job.Offer(s)
}

func run(tb testing.TB, in *instance.Instance, opts solve.Options, search func(*solve.Job)) *solve.Result {
	tb.Helper()
	result, err := solve.Run(tb.Context(), in, solve.Algorithm{Name: "test", Solve: search}, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func verdictOf(tb testing.TB, in *instance.Instance, assignment ...int32) *solve.Verdict {
	tb.Helper()
	verdict, err := solve.Check(in, assignment, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return verdict
}

func nowhere(in *instance.Instance) []int32 { return slices.Repeat([]int32{none}, len(in.VMs)) }

// wantError fails unless err contains want or, if want is empty, is nil.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}
