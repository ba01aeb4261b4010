package solve_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/internal/testkit"
)

// waves turns "x a b, y b c; x b a" into a plan of two waves.
func waves(text string) string {
	var list []string
	for wave := range strings.SplitSeq(text, ";") {
		var moves []string
		for move := range strings.SplitSeq(wave, ",") {
			if words := strings.Fields(move); len(words) > 0 {
				moves = append(moves, fmt.Sprintf(`{"vm": %q, "from": %q, "to": %q}`, words[0], words[1], words[2]))
			}
		}
		list = append(list, "["+strings.Join(moves, ",")+"]")
	}
	return "[" + strings.Join(list, ",") + "]"
}

// hostOf turns "x a, y b" into an object.
func hostOf(text string) string {
	var pairs []string
	for pair := range strings.SplitSeq(text, ",") {
		if words := strings.Fields(pair); len(words) > 0 {
			pairs = append(pairs, fmt.Sprintf("%q: %q", words[0], words[1]))
		}
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

// cluster has the hosts a, b and c of 10 cpu, of which a and b share a rack, and a draining and a cordoned one.
func cluster(vms, rest string) string {
	return `{"hosts": [
		{"id": "a", "capacity": {"cpu": 10}, "labels": {"rack": "1"}}, {"id": "b", "capacity": {"cpu": 10}, "labels": {"rack": "1"}},
		{"id": "c", "capacity": {"cpu": 10}, "labels": {"rack": "2"}},
		{"id": "drained", "capacity": {"cpu": 10}, "state": "drain"}, {"id": "cordoned", "capacity": {"cpu": 10}, "state": "cordon"}],
		"vms": [` + vms + `]` + rest + `}`
}

func vm(id string, cpu int, host string, more ...string) string {
	if host != "" {
		more = append(more, fmt.Sprintf(`"host": %q`, host))
	}
	return fmt.Sprintf(`{%s}`, strings.Join(append(more, fmt.Sprintf(`"id": %q, "demand": {"cpu": %d}`, id, cpu)), ", "))
}

func rule(kind, by string) string {
	return fmt.Sprintf(`, "rules": [{"kind": %q, "by": %q, "vms": ["x", "y"]}]`, kind, by)
}

func TestVerifyPlan(t *testing.T) {
	large, small := vm("x", 6, "a")+","+vm("y", 6, "b"), vm("x", 1, "a")+","+vm("y", 1, "b")
	const swapped, parked = "x b, y a", "x a c; y b a; x c b"
	for _, test := range []struct{ name, instance, assignment, plan, want string }{
		{"parking", cluster(large, ""), swapped, parked, ""},
		{"a VM counts once on its target", cluster(large, ""), "x c, y b", "x a c", ""},
		{"swap without room", cluster(large, ""), swapped, "x a b, y b a",
			`plan[0]: VM "x" cannot go from "a" to "b": that takes the host over its limit of cpu`},
		{"room is free only after the wave", cluster(large, ""), "x c, y a",
			"x a c, y b a", `VM "y" cannot go from "b" to "a": that takes the host over`},
		{"arrivals add up", cluster(large, ""), swapped, "x a c, y b c; x c b, y c a", `VM "y" cannot go from "b" to "c"`},
		{"swap with room", cluster(small, ""), swapped, "x a b, y b a", ""},
		{"swap of VMs apart", cluster(small, rule("apart", "host")), swapped, "x a b, y b a", "breaks rules["},
		{"parking of VMs apart", cluster(small, rule("apart", "host")), swapped, parked, ""},
		{"VMs apart arrive at once", cluster(small, rule("apart", "host")),
			swapped, "x a c, y b c; x c b, y c a", "breaks rules["},
		{"within its own rack", cluster(vm("x", 1, "a")+","+vm("y", 1, "c"), rule("apart", "rack")),
			"x b, y c", "x a b", ""},
		{"through the other's rack", cluster(vm("x", 1, "a")+","+vm("y", 1, "c"), rule("apart", "rack")),
			"x a, y c", "y c b; y b c", "breaks rules["},
		{"together may split", cluster(vm("x", 1, "a")+","+vm("y", 1, "a"), rule("together", "host")),
			"x b, y b", "x a b; y a b", ""},
		{"wrong source", cluster(small, ""), "x c, y b", "x b c", "it is not on that host then"},
		{"new VM", cluster(small+","+vm("z", 1, ""), ""), "x a, y b, z c", "z a c", "it is not on that host then"},
		{"twice in a wave", cluster(small, ""), "x c, y b", "x a b, x a c", "it moves twice in this wave"},
		{"onto its own host", cluster(small, ""), "x a, y b", "x a a", "that is no move"},
		{"parking on a draining host", cluster(small, ""), "x c, y b", "x a drained; x drained c", "that host is draining"},
		{"parking on a cordoned host", cluster(small, ""), "x c, y b",
			"x a cordoned; x cordoned c", "that host is cordoned"},
		{"parking against avoids", cluster(vm("x", 1, "a", `"avoids": {"rack": ["2"]}`), ""),
			"x b", "x a c; x c b", "avoids.rack"},
		{"parking a pinned VM", cluster(vm("x", 1, "a", `"pinned": true`), ""), "x a", "x a c; x c a", "pinned"},
		{"stops short", cluster(large, ""), swapped, "x a c; y b a", `the plan leaves VM "x" on "c", not on "b"`},
		{"empty", cluster(small, ""), "x c, y b", "", `the plan leaves VM "x" on "a"`},
		{"moves an unplaced VM", cluster(small, ""), "y b", "x a c", `the plan leaves VM "x" on "c", not on "a"`},
		{"an unplaced VM keeps its room", cluster(large, ""), "x c", "x a b; x b c", "over its limit"},
		{"within max_migrations", cluster(large, `, "max_migrations": 3`), swapped, parked, ""},
		{"parking counts as a move", cluster(large, `, "max_migrations": 2`),
			swapped, parked, "the plan has 3 moves, but max_migrations is 2"},
		{"unknown VM", cluster(small, ""), swapped, "w a b", `the instance has no VM "w"`},
		{"unknown host", cluster(small, ""), swapped, "x a e", `the instance has no host "e"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := `{"assignment": ` + hostOf(test.assignment) + `, "plan": ` + waves(test.plan) + `}`
			wantError(t, verify(testkit.Parse(t, test.instance), result), test.want)
		})
	}
}

func TestVerifyLimitsWithoutAPlan(t *testing.T) {
	const result = `{"assignment": {"x": "b"}}`
	wantError(t, verify(testkit.Parse(t, cluster(vm("x", 1, "a"), `, "max_migrations": 1`)), result), "")
	wantError(t, verify(testkit.Parse(t, cluster(vm("x", 1, "a"), `, "max_migrations": 0`)), result), "max_migrations is 0")
	wantError(t, verify(testkit.Parse(t, cluster(vm("x", 1, "a"), `, "failover": 1`)), result),
		`no "failover" that proves it`)
}

func TestVerifyFailover(t *testing.T) {
	large, small := vm("x", 6, "")+","+vm("y", 6, ""), vm("x", 1, "")+","+vm("y", 1, "")
	for _, test := range []struct{ name, vms, rules, assignment, ifAFails, ifBFails, want string }{
		{"failures share a standby host", large, "", "x a, y b", "x c", "y c", ""},
		{"no room", large, "", "x a, y b", "x b", "y c",
			`failover of "a": VM "x" cannot restart on "b": that takes the host over its limit of cpu`},
		{"restarts add up", small + "," + vm("z", 9, ""), "", "x a, y a, z b",
			"x b, y b", "z c", `VM "y" cannot restart on "b"`},
		{"left out", small, "", "x a, y b", "x c", "", `failover of "b": VM "y" has no other host to restart on`},
		{"on the failed host", small, "", "x a, y b", "x a", "y c", `VM "x" has no other host`},
		{"under another host", small, "", "x a, y b", "x c, y c", "",
			`failover of "a" lists VM "y", which is not placed there`},
		{"listed twice", small, "", "x a, y b", "x c", "x c", `VM "x" is repeated`},
		{"draining", small, "", "x a, y b", "x drained", "y c", "that host is draining"},
		{"cordoned", small, "", "x a, y b", "x cordoned", "y c", "that host is cordoned"},
		{"requires", vm("x", 1, "", `"requires": {"rack": ["1"]}`), "", "x a", "x c", "", "requires.rack"},
		{"apart by host", small, rule("apart", "host"), "x a, y b", "x b", "y c", "breaks rules["},
		{"apart by rack may break", vm("x", 1, "") + "," + vm("y", 1, "c", `"pinned": true`),
			rule("apart", "rack"), "x a, y c", "x c", "", ""},
		{"together may break", small, rule("together", "host"), "x a, y a", "x b, y c", "", ""},
		{"a pinned VM does not restart", vm("x", 1, "a", `"pinned": true`), "", "x a", "", "", ""},
		{"a pinned VM cannot restart", vm("x", 1, "a", `"pinned": true`), "", "x a", "x b", "", "pinned"},
		{"an unplaced VM keeps its room", vm("x", 6, "") + "," + vm("y", 6, "b"), "", "x a", "x b", "", "over its limit"},
		{"unknown host", small, "", "x a, y b", "x e", "y c", `the instance has no host "e"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := `{"assignment": ` + hostOf(test.assignment) + `, "failover": {"a": ` +
				hostOf(test.ifAFails) + `, "b": ` + hostOf(test.ifBFails) + `}}`
			wantError(t, verify(testkit.Parse(t, cluster(test.vms, test.rules+`, "failover": 1`)), result), test.want)
		})
	}
}

func TestAHostOnStandbyCountsAsActive(t *testing.T) {
	in := testkit.Parse(t, cluster(vm("x", 1, ""), `, "failover": 1`))
	wantError(t, verify(in, `{"assignment": {"x": "a"}, "failover": {"a": {"x": "b"}}, "objective": {"total": 1}}`),
		"the total is 2")
}
