package solve_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/plan"
)

func readResult(t *testing.T, in *instance.Instance, text string) *solve.Result {
	t.Helper()
	result, err := solve.ReadResult(strings.NewReader(text), "r.json", in, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// In reshuffle, x and y trade places by way of "spare", z leaves "old" for "new", and w starts.
const reshuffle = `{"power_curves": {"p": {"idle": 100, "max": 200}}, "objective": {"power": 1, "migrations": 1},
	"hosts": [
		{"id": "h", "count": 2, "capacity": {"cpu": 10}, "power": "p"}, {"id": "spare", "capacity": {"cpu": 10}, "power": "p"},
		{"id": "old", "capacity": {"cpu": 5}, "power": "p", "state": "drain", "dormant": ["template"]},
		{"id": "new", "capacity": {"cpu": 10}, "power": "p"}],
	"vms": [{"id": "x", "demand": {"cpu": 6}, "host": "h-1"}, {"id": "y", "demand": {"cpu": 6}, "host": "h-2"},
		{"id": "z", "demand": {"cpu": 5}, "host": "old"}, {"id": "w", "demand": {"cpu": 1}}]}`

func reshuffled(t *testing.T) *solve.Result {
	return readResult(t, testkit.Parse(t, reshuffle), `{"assignment": `+hostOf("x h-2, y h-1, z new, w new")+
		`, "plan": `+waves("x h-1 spare, z old new; y h-2 h-1; x spare h-2")+`}`)
}

func TestChange(t *testing.T) {
	const want = `
  "change": {
    "before": {"hosts": 3, "watts": 520, "kwh_per_year": 4555.2, "total": 520},
    "after": {"hosts": 3, "watts": 480, "kwh_per_year": 4204.8, "total": 483},
    "moves": 4,
    "parking_moves": 1,
    "waves": 3,
    "switch_off": [
      {"host": "old", "dormant": ["template"]}
    ],
    "switch_on": [
      "new"
    ],
    "switch_on_for_parking": [
      "spare"
    ],
    "faults_before": 1,
    "first_faults_before": [
      "host \"old\" is draining, but holds 1 of the VMs"
    ]
  },
`
	if got := written(t, reshuffled(t)); !strings.Contains(got, want) {
		t.Errorf("want%s\nin\n%s", want, got)
	}
}

func TestInspect(t *testing.T) {
	in := testkit.Parse(t, `{"hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 10}}],
		"vms": [{"id": "x", "demand": {"cpu": 6}, "host": "h-1"}, {"id": "y", "demand": {"cpu": 6}, "host": "h-2"}, {"id": "z", "demand": {"cpu": 4}, "host": "h-3"}],
		"rules": [{"kind": "together", "vms": ["x", "z"]}]}`)
	found, err := solve.Inspect(in, nil)
	if err != nil {
		t.Fatal(err)
	}
	wantError(t, found.Broken.Err(), "rules[0] (together) is broken")
	if len(found.Exposed) > 0 {
		t.Errorf("6 fits beside 4, but got %v", found.Exposed)
	}

	in = testkit.Parse(t, cluster(vm("x", 6, "a")+","+vm("y", 6, "b")+","+vm("z", 6, "c"), ""))
	found, err = solve.Inspect(in, nil)
	if err != nil {
		t.Fatal(err)
	}
	wantError(t, found.Broken.Err(), "")
	want := []plan.Exposure{{Host: 0, VMs: []int32{0}}, {Host: 1, VMs: []int32{1}}, {Host: 2, VMs: []int32{2}}}
	if diff := cmp.Diff(want, found.Exposed); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestReadResultRestoresWhatWasWritten(t *testing.T) {
	for seed := range 100 {
		in := testkit.Instance(t, seed, testkit.Shape{VMs: 20, Hosts: 6})
		result := run(t, in, solve.Options{Seed: seed}, greedy.FirstFit.Solve)
		want := written(t, result)
		if diff := cmp.Diff(want, written(t, readResult(t, in, want))); diff != "" {
			t.Fatalf("seed %d (-written +read):\n%s", seed, diff)
		}
	}
}

func TestReadResultRefusesFaults(t *testing.T) {
	in := twoVMs(t)
	for text, want := range map[string]string{
		`{"assignment": {}, "objective": {"total": 1}}`: "r.json fails its check: the total is 0",
		`{"assignment": {}, "seconds": -1}`:             "cannot take -1 seconds",
		`{"assignment": {}, "trace": [{"total": 1}]}`:   `"seconds" is missing`,
	} {
		_, err := solve.ReadResult(strings.NewReader(text), "r.json", in, nil)
		wantError(t, err, want)
	}
}

func TestStandby(t *testing.T) {
	in := testkit.Parse(t, cluster(vm("x", 1, "")+","+vm("y", 1, ""), `, "failover": 1`))
	result := readResult(t, in, `{"assignment": {"x": "a", "y": "b"}, "failover": {"a": {"x": "b"}, "b": {"y": "c"}}}`)
	if got := result.Standby(); !slices.Equal(got, []int32{2}) {
		t.Errorf("got %v, want host c alone", got)
	}
}
