package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/prose"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/placement"
)

func summary(t *testing.T, in *instance.Instance, assignment []int32) string {
	t.Helper()
	verdict, err := solve.Check(in, assignment, nil)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	Result(&text, &solve.Result{
		Evaluation: verdict.Evaluation, Status: solve.Partial,
		Algorithm: "test", Iterations: 1200, Elapsed: 2500 * time.Millisecond, FoundAfter: 40 * time.Millisecond,
	})
	return text.String()
}

func TestSummary(t *testing.T) {
	const want = `demo: partial, 1 of 4 VMs placed, 1 of 3 hosts active
test took 2.5 s and 1,200 iterations; best after 40 ms

  term        value      weight
  power       1,500 W    1
  hosts       1          -
  wastage     0.104167   -
  imbalance   0.0347222  -
  migrations  0          -
  total       1,500

  host type  active
  h          1 of 3

  mean utilization 37.5%: cpu 50.0%, mem 25.0%

  unplaced          reason
  big-1 and 1 more  cannot fit: needs 9 cpu; the largest host has 8
  tab\tbed          no place was found beside the other VMs: every host is free to take it
`
	in := testkit.Parse(t, `{"name": "demo", "power_curves": {"p": {"idle": 1000, "max": 2000}},
		"hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 8, "mem": 8}, "power": "p"}],
		"vms": [{"id": "v", "demand": {"cpu": 4, "mem": 2}}, {"id": "big", "count": 2, "demand": {"cpu": 9}}, {"id": "tab\tbed", "demand": {}}]}`)
	if diff := cmp.Diff(want, summary(t, in, []int32{0, instance.None, instance.None, instance.None})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLongListsAreCapped(t *testing.T) {
	var hosts, vms []string
	for i := range 100 {
		hosts = append(hosts, fmt.Sprintf(`{"id": "h%d", "capacity": {"cpu": %d}, "always_on": true}`, i, i+1))
		vms = append(vms, fmt.Sprintf(`{"id": "%0500d", "demand": {"cpu": %d}}`, i, i+1000))
	}
	in := testkit.Parse(t, `{"hosts": [`+strings.Join(hosts, ",")+`], "vms": [`+strings.Join(vms, ",")+`]}`)
	text := summary(t, in, slices.Repeat([]int32{instance.None}, len(vms)))
	if strings.Count(text, "… and 92 more\n") != 2 || len(text) > 2000 {
		t.Errorf("want 8 host types and 8 short names of VMs, got:\n%s", text)
	}
}

func TestNumber(t *testing.T) {
	for x, want := range map[float64]string{
		0: "0", 0.1234567: "0.123457", 1e-7: "1e-07", 999: "999", 1000: "1,000", 1234.5678: "1,234.57",
		100000: "100,000", 52295509.4: "52,295,509", -123456: "-123,456", 1e30: "1e+30",
	} {
		if got := prose.Number(x); got != want {
			t.Errorf("%v: got %q, want %q", x, got, want)
		}
	}
}

func TestProgressLine(t *testing.T) {
	var screen strings.Builder
	line := NewProgressLine(&screen, 40)
	line.Update(100*time.Millisecond, solve.Standing{Score: placement.Score{Unplaced: 3}})
	line.Update(200*time.Millisecond, solve.Standing{Score: placement.Score{Total: 8}})
	line.Update(300*time.Millisecond, solve.Standing{Score: placement.Score{Total: 8}, Bound: 6})
	line.Update(400*time.Millisecond, solve.Standing{Score: placement.Score{Total: 8e6}, Bound: 6e6})
	line.Clear()
	want := []string{
		"",
		"0.1 s  3 VMs unplaced",
		"0.2 s  best 8        ",
		"0.3 s  best 8  bound 6  gap 25.00%",
		"0.4 s  best 8,000,000  bound 6,000,000 ",
		strings.Repeat(" ", 39),
		"",
	}
	if diff := cmp.Diff(want, strings.Split(screen.String(), "\r")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
