package algorithms_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

type placed = map[string]string

// rightAnswers are instances that leave no choice.
var rightAnswers = []struct {
	name, json string
	want       []placed // any one of these
	only       []string // the algorithms to which it applies, if not all
}{
	{
		name: "a VM that is too large does not keep the others out",
		json: `{"hosts": [{"id": "h", "capacity": {"cpu": 10}}],
			"vms": [{"id": "large", "demand": {"cpu": 11}}, {"id": "v", "count": 2, "demand": {"cpu": 3}}]}`,
		want: []placed{{"v-1": "h", "v-2": "h"}},
	},
	{
		name: "0.1 and 0.2 fit 0.3",
		json: `{"hosts": [{"id": "h", "capacity": {"cpu": 0.3}}],
			"vms": [{"id": "a", "demand": {"cpu": 0.1}}, {"id": "b", "demand": {"cpu": 0.2}}]}`,
		want: []placed{{"a": "h", "b": "h"}},
	},
	{
		name: "overcommit admits more VMs but no larger one",
		json: `{"overcommit": {"cpu": 4}, "hosts": [{"id": "h", "capacity": {"cpu": 4}}],
			"vms": [{"id": "large", "demand": {"cpu": 8}}, {"id": "v", "count": 2, "demand": {"cpu": 4}}]}`,
		want: []placed{{"v-1": "h", "v-2": "h"}},
	},
	{
		name: "waking a host costs its idle draw",
		json: `{"power_curves": {"steep": {"idle": 100, "max": 200}, "flat": {"idle": 100, "max": 150}},
			"hosts": [{"id": "asleep", "capacity": {"cpu": 10}, "power": "flat"},
			          {"id": "awake", "capacity": {"cpu": 10}, "power": "steep", "always_on": true}],
			"vms": [{"id": "v", "demand": {"cpu": 2}}]}`,
		want: []placed{{"v": "awake"}},
		only: []string{"auto", "bat", "ff", "ffd", "bfd", "dot", "mbfd",
			"ecrwm", "ruv", "htes", "aco", "dceers", "ga", "sa"},
	},
	{
		name: "one of two VMs that must be apart moves",
		json: `{"hosts": [{"id": "h", "count": 2, "capacity": {"cpu": 10}}],
			"vms": [{"id": "a", "demand": {"cpu": 1}, "host": "h-1"}, {"id": "b", "demand": {"cpu": 1}, "host": "h-1"}],
			"rules": [{"kind": "apart", "vms": ["a", "b"]}]}`,
		want: []placed{{"a": "h-1", "b": "h-2"}, {"a": "h-2", "b": "h-1"}},
	},
	{
		name: "pinned VMs stay",
		json: `{"hosts": [{"id": "h", "count": 2, "capacity": {"cpu": 10}}],
			"vms": [{"id": "a", "demand": {"cpu": 1}, "host": "h-1", "pinned": true},
			        {"id": "b", "demand": {"cpu": 1}, "host": "h-2", "pinned": true}]}`,
		want: []placed{{"a": "h-1", "b": "h-2"}},
	},
	{
		name: "an optimal placement stays as it is",
		json: `{"hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 10}}],
			"vms": [{"id": "a", "demand": {"cpu": 6}, "host": "h-3"}, {"id": "b", "demand": {"cpu": 6}, "host": "h-2"},
			        {"id": "c", "demand": {"cpu": 1}, "host": "h-2"}]}`,
		want: []placed{{"a": "h-3", "b": "h-2", "c": "h-2"}},
	},
	{
		name: "a draining host is emptied",
		json: `{"hosts": [{"id": "old", "capacity": {"cpu": 10}, "state": "drain"},
			          {"id": "closed", "capacity": {"cpu": 10}, "state": "cordon"}, {"id": "new", "capacity": {"cpu": 10}}],
			"vms": [{"id": "v", "demand": {"cpu": 1}, "host": "old"}]}`,
		want: []placed{{"v": "new"}},
	},
	{
		name: "a host without a curve takes VMs",
		json: `{"power_curves": {"linear": {"idle": 100, "max": 200}},
			"hosts": [{"id": "metered", "capacity": {"cpu": 2}, "power": "linear"}, {"id": "plain", "capacity": {"cpu": 10}}],
			"vms": [{"id": "v", "demand": {"cpu": 5}}]}`,
		want: []placed{{"v": "plain"}},
	},
	{
		name: "no VMs",
		json: `{"hosts": [{"id": "h", "capacity": {"cpu": 1}}], "vms": []}`,
		want: []placed{{}},
	},
	{
		name: "no hosts",
		json: `{"hosts": [], "vms": [{"id": "v", "demand": {}}]}`,
		want: []placed{{}},
	},
	{
		name: "no resources",
		json: `{"hosts": [{"id": "h", "capacity": {}}], "vms": [{"id": "v", "demand": {}}]}`,
		want: []placed{{"v": "h"}},
	},
}

func TestRightAnswers(t *testing.T) {
	forEachAlgorithm(t, func(t *testing.T, algorithm solve.Algorithm) {
		for _, c := range rightAnswers {
			if c.only != nil && !slices.Contains(c.only, algorithm.Name) {
				continue
			}
			t.Run(c.name, func(t *testing.T) {
				in := testkit.Parse(t, c.json)
				got := testkit.Named(in,
					testkit.Solve(t, in, algorithm, solve.Options{Iterations: 2, Workers: 2}).Assignment)
				if !slices.ContainsFunc(c.want, func(want placed) bool { return cmp.Equal(want, got) }) {
					t.Errorf("got %v, want one of %v", got, c.want)
				}
			})
		}
	})
}
