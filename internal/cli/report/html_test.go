package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/check"
	"github.com/vmpack/vmpack/solve/placement"
)

// garbled is what a page shows of a division by zero, or of a value that the template refuses.
var garbled = regexp.MustCompile(`NaN|Inf|ZgotmplZ|%!`)

func rendered(t *testing.T, r *solve.Result) string {
	t.Helper()
	var text strings.Builder
	if err := HTML(&text, r); err != nil {
		t.Fatal(err)
	}
	if found := garbled.FindString(text.String()); found != "" {
		t.Fatalf("the page holds %s:\n%s", found, &text)
	}
	return text.String()
}

func TestEveryResultHasAPage(t *testing.T) {
	for seed := range 60 {
		in := testkit.Instance(t, seed, testkit.Shape{VMs: 1 + seed%20, Hosts: 1 + seed%5})
		result := testkit.Solve(t, in, greedy.FirstFit, solve.Options{})
		if text := rendered(t, result); strings.Contains(text, "<h2>Unplaced VMs") != (result.Status == solve.Partial) {
			t.Fatalf("seed %d: the status is %s, but the page is:\n%s", seed, result.Status, text)
		}
	}
	empty := testkit.Solve(t, testkit.Parse(t, `{"hosts": [], "vms": []}`), greedy.FirstFit, solve.Options{})
	if text := rendered(t, empty); !strings.Contains(text, "0 VMs placed") {
		t.Errorf("got:\n%s", text)
	}
}

func TestThePageOfALargeFleetIsSmall(t *testing.T) {
	const size = 10_000
	var hosts, vms []string
	for i := range size {
		hosts = append(hosts, fmt.Sprintf(`{"id": "h%d", "capacity": {"cpu": %d}, "state": %q}`,
			i, 2*size, []string{"on", "drain"}[i%2]))
		vms = append(vms, fmt.Sprintf(`{"id": "v%d", "demand": {"cpu": %d}, "host": "h%[1]d"}`, i, i))
	}
	in := testkit.Parse(t, `{"hosts": [`+strings.Join(hosts, ",")+`], "vms": [`+strings.Join(vms, ",")+`]}`)
	text := rendered(t, testkit.Solve(t, in, greedy.FirstFit, solve.Options{}))
	if len(text) > 100<<10 || !strings.Contains(text, "5,000 moves") || !strings.Contains(text, "… and 4,500 more.") {
		t.Errorf("want 500 of 5,000 moves on a small page, got %d bytes", len(text))
	}
}

func TestProfile(t *testing.T) {
	want := chart{
		Title: "cpu", Note: "mean 37.5% → 75.0%",
		Reference: "M0.00 50.0H50.00V75.0H100.00V100H0Z", Main: "M0.00 0.0H25.00V50.0H50.00V100H0Z",
		X: []tick{{"0.00%", "0"}, {"25.00%", "1"}, {"50.00%", "2"}, {"75.00%", "3"}, {"100.00%", "4"}},
		Y: []tick{{"0.00%", "0%"}, {"50.00%", "50%"}, {"100.00%", "100%"}},
	}
	if diff := cmp.Diff(want, profile("cpu", []float64{0.5, 0.5, 0.25, 0.25}, []float64{1, 0.5})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestConvergenceLeavesOutTotalsOfFewerVMs(t *testing.T) {
	r := &solve.Result{Elapsed: time.Second, Trace: []solve.Standing{
		{At: time.Millisecond, Score: placement.Score{Unplaced: 1, Total: 1}},
		{At: 10 * time.Millisecond, Score: placement.Score{Total: 200}},
		{At: 100 * time.Millisecond, Score: placement.Score{Total: 150}, Bound: 100},
	}}
	r.Objective = check.Objective{Total: 150, Bounded: true}
	got := convergence(r)
	if got.Main != "M2.38 8.3H50.00V50.0H100.00" || got.Reference != "M50.00 91.7H100.00" || got.X[0].Label != "10 ms" {
		t.Errorf("got %+v", got)
	}
}
