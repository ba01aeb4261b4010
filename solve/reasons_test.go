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
		"square":   "cannot fit: of 4 hosts, 2 are too small in mem, 1 is too small in cpu, 1 is draining",
		"picky":    "cannot fit: of 4 hosts, 2 are too small in mem, 1 is ruled out by requires.rack, 1 is draining",
		"rackless": `cannot fit: of 4 hosts, 2 are too small in mem, 1 is without the label "rack" that a rule goes by, 1 is draining`,
		"stuck":    `cannot fit: pinned to host "old", which is draining`,
		"pinned":   "no place was found beside the other VMs on the host that it is pinned to",
		"ruled":    "no place was found beside the other VMs under rules[0] (apart)",
		"plain":    "no place was found beside the other VMs",
	}
	got := map[string]string{}
	for _, u := range check(t, in, nowhere(in)...).Unplaced {
		got[in.VMs[u.VM].ID] = u.Reason
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestCannotFitMeansThatNoHostAllowsTheVM(t *testing.T) {
	for seed := range 300 {
		p := testkit.Problem(t, seed, testkit.Shape{VMs: 20, Hosts: 1 + seed%5})
		for _, u := range check(t, p.Instance, nowhere(p.Instance)...).Unplaced {
			allowed := slices.ContainsFunc(p.AllHosts(), func(h int32) bool { return p.Allows(u.VM, h) })
			if u.CannotFit == allowed || u.CannotFit != strings.HasPrefix(u.Reason, "cannot fit") {
				t.Fatalf("seed %d: some host allows the VM: %v, but got %+v", seed, allowed, u)
			}
		}
	}
}
