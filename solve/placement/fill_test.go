package placement_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve/placement"
)

func firstFit(p *placement.Problem) *placement.State {
	s := p.Start()
	index := placement.NewIndex(s, p.AllHosts(), nil)
	s.Fill(s.Unplaced(), index.Chooser(nil))
	return s
}

func TestFill(t *testing.T) {
	for name, c := range map[string]struct {
		json string
		want map[string]string
	}{
		"a group skips a host that holds only its first VM": {`{
			"hosts": [{"id": "small", "capacity": {"cpu": 4}}, {"id": "large", "capacity": {"cpu": 6}}],
			"vms": [{"id": "a", "demand": {"cpu": 3}}, {"id": "x", "demand": {"cpu": 4}}, {"id": "b", "demand": {"cpu": 3}}],
			"rules": [{"kind": "together", "vms": ["a", "b"]}]}`,
			map[string]string{"a": "large", "b": "large", "x": "small"}},
		"overlapping rules make one group": {`{
			"hosts": [{"id": "small", "capacity": {"cpu": 4}}, {"id": "large", "capacity": {"cpu": 6}}],
			"vms": [{"id": "v", "count": 3, "demand": {"cpu": 2}}],
			"rules": [{"kind": "together", "vms": ["v-1", "v-2"]}, {"kind": "together", "vms": ["v-2", "v-3"]}]}`,
			map[string]string{"v-1": "large", "v-2": "large", "v-3": "large"}},
		"a group skips a rack in which it cannot keep apart": {`{
			"hosts": [{"id": "a", "capacity": {"cpu": 9}, "labels": {"rack": "1"}},
			          {"id": "b", "count": 2, "capacity": {"cpu": 1}, "labels": {"rack": "2"}}],
			"vms": [{"id": "v", "count": 2, "demand": {"cpu": 1}}],
			"rules": [{"kind": "together", "vms": ["v"], "by": "rack"}, {"kind": "apart", "vms": ["v"]}]}`,
			map[string]string{"v-1": "b-1", "v-2": "b-2"}},
		"a group goes where its choosiest VM may": {`{
			"hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 9}}],
			"vms": [{"id": "a", "demand": {"cpu": 1}}, {"id": "b", "demand": {"cpu": 1}, "requires": {"host": ["h-3"]}}],
			"rules": [{"kind": "together", "vms": ["a", "b"]}]}`,
			map[string]string{"a": "h-3", "b": "h-3"}},
		"a group that fits nowhere is placed in part": {`{
			"hosts": [{"id": "h", "count": 2, "capacity": {"cpu": 4}}],
			"vms": [{"id": "v", "count": 3, "demand": {"cpu": 2}}],
			"rules": [{"kind": "together", "vms": ["v"]}]}`,
			map[string]string{"v-1": "h-1", "v-2": "h-1"}},
		"a VM takes the room that a later one gives up": {`{
			"hosts": [{"id": "large", "capacity": {"cpu": 6}}, {"id": "small", "capacity": {"cpu": 2}}],
			"vms": [{"id": "new", "demand": {"cpu": 6}}, {"id": "old", "demand": {"cpu": 2}, "host": "large", "avoids": {"host": ["large"]}}]}`,
			map[string]string{"new": "large", "old": "small"}},
	} {
		t.Run(name, func(t *testing.T) {
			in := testkit.Parse(t, c.json)
			got := testkit.Named(in, firstFit(testkit.Priced(t, in)).Assignment(nil))
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestFillIsValidMovesNothingAndMissesNoRoom(t *testing.T) {
	for seed := range 500 {
		p := testkit.Problem(t, seed, testkit.Shape{VMs: 5 + seed%40, Hosts: 2 + seed%11})
		start, s := p.Start(), firstFit(p)
		if want, err := testkit.Judge(p.Instance, s.Assignment(nil)); err != nil || !testkit.SameScore(s.Score(), want) {
			t.Fatalf("seed %d: score %v; from scratch %v, error %v", seed, s.Score(), want, err)
		}
		for v, h := range start.Assignment(nil) {
			if h != placement.None && s.Host(int32(v)) != h {
				t.Errorf("seed %d: VM %d left host %d, on which it could stay", seed, v, h)
			}
		}
		for _, v := range s.Unplaced() {
			if h := placement.NewIndex(s, p.AllHosts(), nil).First(v); h != placement.None {
				t.Errorf("seed %d: VM %d is unplaced, but fits on host %d", seed, v, h)
			}
		}
	}
}
