package solve_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/internal/testkit"
)

func TestReasons(t *testing.T) {
	in := testkit.Parse(t, `{
		"hosts": [
			{"id": "wide", "count": 2, "capacity": {"cpu": 10, "mem": 2, "disk": 10}, "labels": {"rack": "a"}},
			{"id": "tall", "capacity": {"cpu": 2, "mem": 10}},
			{"id": "old", "capacity": {"cpu": 10, "mem": 10}, "state": "drain"}],
		"overcommit": {"disk": 0.5},
		"vms": [
			{"id": "huge", "demand": {"cpu": 11}},
			{"id": "vast", "demand": {"cpu": 1e25}},
			{"id": "headroom", "demand": {"disk": 6}},
			{"id": "square", "demand": {"cpu": 5, "mem": 5}},
			{"id": "picky", "demand": {"mem": 5}, "requires": {"rack": ["a"]}},
			{"id": "rackless", "demand": {"mem": 5}},
			{"id": "stuck", "demand": {"cpu": 1}, "host": "old", "pinned": true},
			{"id": "pinned", "demand": {"cpu": 1}, "host": "tall", "pinned": true},
			{"id": "ruled", "demand": {"cpu": 1}},
			{"id": "plain", "demand": {"cpu": 1}}],
		"rules": [{"kind": "apart", "by": "rack", "vms": ["rackless", "ruled"]}]}`)
	want := map[string]string{
		"huge":     "cannot fit: needs 11 cpu; the largest host has 10",
		"vast":     "cannot fit: needs 1e+25 cpu; the largest host has 10",
		"headroom": "cannot fit: needs 6 disk; the largest host has 10, less its headroom",
		"square":   "cannot fit: of 4 hosts, 2 are too small in mem, 1 is draining, 1 is too small in cpu",
		"picky":    "cannot fit: of 4 hosts, 2 are too small in mem, 1 is ruled out by requires.rack, 1 is draining",
		"rackless": `cannot fit: of 4 hosts, 2 are too small in mem, 1 is without the label "rack" that a rule goes by, 1 is draining`,
		"stuck":    `cannot fit: pinned to host "old", which is draining`,
		"pinned":   "no place was found beside the other VMs: the host that it is pinned to is free to take it",
		"ruled":    `no place was found beside the other VMs: of 4 hosts, 2 are free to take it, 1 is without the label "rack" that a rule goes by, 1 is draining`,
		"plain":    "no place was found beside the other VMs: of 4 hosts, 3 are free to take it, 1 is draining",
	}
	got := map[string]string{}
	for _, u := range verdictOf(t, in, nowhere(in)...).Unplaced {
		got[in.VMs[u.VM].ID] = u.Reason
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestReasonsCountTheHostsAsTheyAreFilled(t *testing.T) {
	const a, b, c = 0, 1, 2
	const beside, unused = "no place was found beside the other VMs: ", "1 is cordoned, 1 is draining"
	vms := vm("x", 5, "") + "," + vm("y", 1, "") + "," + vm("z", 6, "")
	for _, test := range []struct {
		name, instance string
		assignment     []int32
		want           string
	}{
		{"apart", cluster(vms, rule("apart", "rack")), []int32{none, a, c},
			"of 5 hosts, 2 are ruled out by rules[0] (apart), 1 is too full in cpu, " + unused},
		{"together", cluster(vms, rule("together", "host")), []int32{none, c, c},
			"of 5 hosts, 2 are ruled out by rules[0] (together), 1 is too full in cpu, " + unused},
		{"its own load counts once", cluster(vm("x", 6, "a")+","+vm("y", 6, "b"), rule("apart", "host")),
			[]int32{none, b}, "of 5 hosts, 2 are free to take it, 1 is too full in cpu, " + unused},
		{"pinned", cluster(vm("x", 6, "a", `"pinned": true`)+","+vm("y", 6, "a"), ""),
			[]int32{none, a}, "the host that it is pinned to is too full in cpu"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := verdictOf(t, testkit.Parse(t, test.instance),
				test.assignment...).Unplaced[0].Reason; got != beside+test.want {
				t.Errorf("got %q, want %q", got, beside+test.want)
			}
		})
	}
}

func TestCountingHostsIsCapped(t *testing.T) {
	in := testkit.Generated(t, "cloud", 5000, 1, map[string]string{"sizes": "measured"})
	unplaced := verdictOf(t, in, nowhere(in)...).Unplaced
	if first, last := unplaced[0].Reason, unplaced[len(unplaced)-1].Reason; !strings.Contains(first,
		"free to take it") || last != "no place was found beside the other VMs" {
		t.Errorf("want a count for the first VM and none for the last, got %q and %q", first, last)
	}
}

func TestCannotFitMeansThatNoHostAllowsTheVM(t *testing.T) {
	for seed := range 300 {
		p := testkit.Problem(t, seed, testkit.Shape{VMs: 20, Hosts: 1 + seed%5})
		for _, u := range verdictOf(t, p.Instance, nowhere(p.Instance)...).Unplaced {
			allowed := slices.ContainsFunc(p.AllHosts(), func(h int32) bool { return p.Allows(u.VM, h) })
			if u.CannotFit == allowed || u.CannotFit != strings.HasPrefix(u.Reason, "cannot fit") {
				t.Fatalf("seed %d: some host allows the VM: %v, but got %+v", seed, allowed, u)
			}
		}
	}
}
