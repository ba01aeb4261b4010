package solve_test

import (
	"testing"

	"github.com/vmpack/vmpack/internal/testkit"
)

func TestKeptOn(t *testing.T) {
	small, full := vm("x", 2, "a")+","+vm("y", 5, "b"), vm("x", 2, "a")+","+vm("y", 9, "b")
	const movable = "each of its VMs fits on another active host, but no way was found to move them all at a gain"
	for _, test := range []struct{ name, instance, assignment, failover, want string }{
		{"over a quarter full", cluster(vm("x", 3, "a")+","+vm("y", 9, "b"), ""), "x a, y b", "", ""},
		{"nothing to gain", cluster(full, `, "objective": {"imbalance": 1}`), "x a, y b", "", ""},
		{"always on", `{"hosts": [{"id": "a", "capacity": {"cpu": 1}, "always_on": true}], "vms": []}`,
			"", "", "it is always_on"},
		{"the only one", cluster(vm("x", 1, ""), ""), "x a", "", "no other host is active"},
		{"pin", cluster(vm("x", 2, "a", `"pinned": true`)+","+vm("y", 5, "b"), ""),
			"x a, y b", "", `VM "x" is pinned to it`},
		{"unplaced", cluster(small, ""), "y b", "", `VM "x" is unplaced, and keeps running on it`},
		{"standby", cluster(vm("y", 5, "b"), ""), "y b", `{"b": {"y": "a"}}`, "it is on standby for failover"},
		{"restarts", cluster(small, ""), "x a, y b", `{"a": {"x": "b"}, "b": {"y": "a"}}`,
			"VMs restart on it if their host fails"},
		{"no room", cluster(full, ""), "x a, y b", "",
			`VM "x" fits on no other active host: every other is too full in cpu`},
		{
			"rule and room", cluster(small+","+vm("z", 9, "c"), rule("apart", "host")), "x a, y b, z c", "",
			`VM "x" fits on no other active host: of 2 others, 1 is ruled out by rules[0] (apart), 1 is too full in cpu`,
		},
		{"VMs leave together", cluster(vm("x", 1, "a")+","+vm("y", 1, "a")+","+vm("z", 5, "b"),
			rule("together", "host")), "x a, y a, z b", "", movable},
		{"max_migrations", cluster(small, `, "max_migrations": 0`),
			"x a, y b", "", "max_migrations leaves too few moves to empty it"},
		{"no firm reason", cluster(small, ""), "x a, y b", "", movable},
	} {
		t.Run(test.name, func(t *testing.T) {
			text := `{"assignment": ` + hostOf(test.assignment)
			if test.failover != "" {
				text += `, "failover": ` + test.failover
			}
			got := ""
			for _, kept := range readResult(t, testkit.Parse(t, test.instance), text+"}").KeptOn {
				if kept.Host == 0 {
					got = kept.Reason
				}
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
