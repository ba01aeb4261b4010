package instance_test

import (
	"fmt"
	"io"
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/instance"
)

const (
	someHosts = `"hosts": [{"id": "node", "count": 2, "capacity": {"cpu": 4}, "labels": {"rack": "a"}}]`
	someVMs   = `"vms": [{"id": "web", "count": 2, "demand": {"cpu": 1}}, {"id": "database", "demand": {}}]`
)

func withHosts(hosts string) string { return `{"vms": [], "hosts": [` + hosts + `]}` }
func withHost(fields string) string {
	return withHosts(`{"id": "h", "capacity": {"cpu": 1}, ` + fields + `}`)
}
func withVMs(vms string) string   { return `{` + someHosts + `, "vms": [` + vms + `]}` }
func withVM(fields string) string { return withVMs(`{"id": "v", "demand": {}, ` + fields + `}`) }
func with(fields string) string   { return `{` + someHosts + `, ` + someVMs + `, ` + fields + `}` }

// repeat joins n copies of format, which may hold the number of the copy as %d.
func repeat(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(format, "%d", fmt.Sprint(i))
	}
	return strings.Join(items, ",")
}

func checkRefusals(t *testing.T, tests [][2]string) {
	t.Helper()
	for _, test := range tests {
		_, err := instance.Read(strings.NewReader(test[0]), "test.json")
		if err == nil || !strings.HasPrefix(err.Error(), "test.json:") || !strings.Contains(err.Error(), test[1]) {
			t.Errorf("%.200s\n got %.300v\nwant %s", test[0], err, test[1])
		}
	}
}

// malformed documents are also refused by the JSON Schema.
var malformed = [][2]string{
	{`{"hosts": []}`, `field "vms" is missing`},
	{with(`"version": 2`), "version: this vmpack reads version 1, not 2"},
	{with(`"objectives": {}`), `unknown field "objectives"; did you mean "objective"?`},
	{with(`"max_migrations": -3`), "max_migrations: must not be negative"},
	{with(`"failover": 2`), "failover: must be 0 or 1"},
	{with(`"objective": {"powr": 1}`), `objective.powr: unknown term "powr"; did you mean "power"?`},
	{with(`"objective": {"hosts": -1}`), "objective: the weight of hosts: -1 is negative"},
	{with(`"overcommit": {"cpu": 0}`), `overcommit: "cpu": a ratio must be above 0`},
	{with(`"power_curves": {"p": {"watts": [1]}}`), "power_curves.p: a curve needs the watts at two or more points"},
	{with(`"power_curves": {"p": {"idle": 1}}`), `power_curves.p: a curve has either "watts", or "idle" and "max"`},
	{with(`"power_curves": {"p": {"watts": [1, 2], "exponent": 2}}`), `a curve has either`},
	{with(`"power_curves": {"p": {"idle": 1, "max": 2, "exponent": 0}}`), "power_curves.p.exponent: must be above 0"},
	{with(`"power_curves": {"p": {"idle": -1, "max": 2}}`), "power_curves.p: -1 is negative"},
	{with(`"rules": [{"kind": "apar", "vms": []}]`), `rules[0].kind: unknown kind "apar"; did you mean "apart"?`},
	{with(`"rules": [{"kind": "apart", "vms": [], "max": 0}]`), "rules[0]: max: must be a whole number above 0"},
	{with(`"sites": [{"id": "s", "networks": ["10.0.0.0"]}]`), `sites[0].networks[0]: "10.0.0.0" is not a network`},
	{with(`"graph": {"links": [{"a": "node", "b": "node", "bandwidth": 0}]}`), "graph.links[0].bandwidth: must be above 0"},
	{with(`"traffic": [{"a": "web-1", "b": "web-2", "rate": -1}]`), "traffic[0]: rate: -1 is negative"},
	{withHosts(`{"id": "h"}`), `hosts[0]: field "capacity" is missing`},
	{withHosts(`{"id": "", "capacity": {}}`), "id: must not be empty"},
	{withHosts(`{"id": "h", "capacity": {"mem": "4Gi"}}`),
		`hosts[0].capacity.mem: expected a number, found a string: "4Gi"`},
	{withHosts(`{"id": "h", "capacity": {"mem": 1e31}}`), "is not a number from 0 to 1e+30"},
	{withHost(`"count": -1`), `hosts[0] ("h"): count: -1 is negative`},
	{withHost(`"count": 1.5`), "hosts[0].count: expected a whole number"},
	{withHost(`"cost": -1`), `hosts[0] ("h"): cost: -1 is negative`},
	{withHost(`"state": "off"`), `hosts[0].state: unknown state "off"`},
	{withHost(`"labels": {"host": "x"}`), `the label "host" is reserved`},
	{withVMs(`{"id": "v", "demand": {"cpu": -2}}`), `vms[0] ("v"): demand: "cpu": -2 is negative`},
	{withVM(`"requires": {"rack": "a"}`), "vms[0].requires.rack: expected a list"},
}

func TestReadRefusesMalformedDocuments(t *testing.T) { checkRefusals(t, malformed) }

func TestReadRefusesInconsistentDocuments(t *testing.T) {
	checkRefusals(t, [][2]string{
		{withVMs(`{"id": "v", "demand": {"cpu": 1, "cpu": 2}}`), `demand: "cpu": the resource is repeated`},
		{withVMs(`{"id": "v", "demand": {"": 1}}`), "a resource needs a name"},
		{withVMs(`{"id": 1, "demand": {}}, {"id": "1", "demand": {}}`), `vms[1] ("1"): id: entry 0 has the same id`},
		{withVMs(`{"id": "v-2", "demand": {}}, {"id": "v", "count": 2, "demand": {}}`),
			`vms[0] ("v-2"): id: the count of "v" yields the same id`},
		{withVMs(`{"id": "v", "demand": {"CPU": 1}}`), `demand: no host lists the resource "CPU"; did you mean "cpu"?`},
		{withVM(`"host": "nod"`), `vms[0] ("v"): host: unknown host "nod"; did you mean "node"?`},
		{withVM(`"host": "node-3"`), `unknown host "node-3"; "node" is numbered from 1 to 2`},
		{withVM(`"host": "node-01"`), `unknown host "node-01"`},
		{withVM(`"host": "node"`), `"node" has a count; name a single host, such as "node-1"`},
		{withVM(`"pinned": true`), `a pinned VM needs the "host"`},
		{withVM(`"ip": "10.1"`), `vms[0].ip: "10.1" is not an IP address`},
		{withVM(`"requires": {"rak": ["a"]}`), `requires: no host has the label "rak"; did you mean "rack"?`},
		{withVM(`"avoids": {"host": ["x"]}`), `avoids: unknown host "x"`},
		{withHost(`"power": "p"`), `hosts[0] ("h"): power: "p" is not among the power_curves`},
		{withHost(`"overcommit": {"mem": 2}`), `overcommit: no host lists the resource "mem"`},
		{with(`"overcommit": {"cpus": 2}`), `overcommit: no host lists the resource "cpus"`},
		{with(`"power_curves": {"p": {"watts": [1, 3, 2]}}`), "power_curves.p: the curve falls from 3 to 2 watts"},
		{with(`"objective": {"power": 1}`), `objective: power cannot be weighed: host "node-1" has no "power"`},
		{with(`"objective": {"remote": 1}`), `remote cannot be weighed: the instance has no "sites"`},
		{with(`"objective": {"hosts": 1, "hosts": 2}`), `field "hosts" is repeated`},
		{with(`"rules": [{"kind": "apart", "vms": ["web", "databse"]}]`),
			`rules[0].vms[1]: unknown VM "databse"; did you mean "database"?`},
		{with(`"rules": [{"kind": "apart", "vms": [], "by": "zone"}]`),
			`rules[0].by: no host has the label "zone"; choose from host, rack`},
		{with(`"rules": [{"kind": "together", "vms": [], "max": 2}]`),
			`rules[0]: max: a rule of the kind "together" has none`},
		{with(`"sites": [` + repeat(2, `{"id": "s", "networks": []}`) + `]`), `sites[1] ("s"): id: is empty or repeated`},
		{with(`"graph": {"switches": ["s", "s"], "links": []}`), `graph.switches[1] ("s"): the id is empty or repeated`},
		{with(`"graph": {"switches": ["node-2"], "links": []}`), "a host has the same id"},
		{with(`"graph": {"links": [{"a": "node", "b": "s"}]}`),
			`graph.links[0]: "s" is neither a host nor listed in "switches"`},
		{with(`"traffic": [{"a": "database", "b": "web", "rate": 1}]`), `traffic[0]: "web" has a count; name a single VM`},
		{with(`"traffic": [{"a": "web-1", "b": "web-2", "rate": 1}], "graph": {"links": []}`),
			`no path joins the hosts "node-1" and "node-2"`},
	})
}

func TestReadRefusesWhatExpandsBeyondALimit(t *testing.T) {
	const many = `"hosts": [{"id": "h", "count": 5000, "capacity": {}}], "vms": [{"id": "v", "count": 5000, "demand": {}}]`
	checkRefusals(t, [][2]string{
		{withVM(`"count": 1e18`), "vms[0].count: 1e+18 is beyond every limit"},
		{withVMs(repeat(2, `{"id": "v%d", "count": 6000000, "demand": {}}`)), "more than the limit of 10000000 VMs"},
		{withHost(`"count": 10000001`), "more than the limit of 10000000 hosts"},
		{withVMs(`{"id": "` + strings.Repeat("v", 1000) + `", "count": 1000000, "demand": {}}`),
			"the ids of the VMs take more than"},
		{withVMs(`{"id": "v", "demand": {` + repeat(300, `"r%d": 1`) + `}}`),
			"257 resources are more than the limit of 256"},
		{withVMs(repeat(300, `{"id": "v%d", "demand": {"r%d": 1}}`)), "257 resources are more than the limit of 256"},
		{withVMs(`{"id": "v", "count": 1000000, "demand": {` + repeat(101, `"r%d": 1`) + `}}`),
			"× 101 resources are more than the limit"},
		{`{` + many + `, "graph": {"links": [{"a": "h", "b": "h"}]}}`, "25000000 links are more than the limit"},
		{`{` + many + `, "rules": [{"kind": "apart", "vms": [` + repeat(5000, `"v"`) + `]}]}`,
			"VMs in rules are more than the limit"},
	})
}

// endless repeats a text for ever.
type endless struct {
	text string
	next int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.next:])
	e.next = (e.next + n) % len(e.text)
	return n, nil
}

func TestReadRefusesEndlessInput(t *testing.T) {
	for _, test := range []struct{ start, repeated, want string }{
		{`{"meta": `, "[", "nested more than 64 deep"},
		{`{"name": "`, "x", "longer than the limit"},
		{`{`, " \n", "longer than the limit"},
		{`{"vms": [`, `{"id": 1, "demand": {}},`, "the same id"},
		{`{"hosts": [{"capacity": {`, `"cpu": 1,`, "resources are more than the limit"},
		{`{"power_curves": {`, `"p": {"watts": []},`, "is repeated"},
	} {
		r := io.MultiReader(strings.NewReader(test.start), &endless{text: strings.Repeat(test.repeated, 1000)})
		if _, err := instance.Read(r, "test.json"); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s%s…: got %v, want %s", test.start, test.repeated, err, test.want)
		}
	}
}

func TestBuildRefusesWhatOnlyGoCanSay(t *testing.T) {
	line := instance.Curve{Name: "p", Points: []float64{1, 2}}
	for want, spec := range map[string]instance.Spec{
		"NaN is not a number": {Hosts: slices.Values([]instance.HostSpec{{ID: "h",
			Cost: new(math.NaN())}})},
		"unknown state 9": {Hosts: slices.Values([]instance.HostSpec{{ID: "h", State: 9}})},
		"unknown kind 9":  {Rules: slices.Values([]instance.RuleSpec{{Kind: 9}})},
		"max: must be a whole number above 0": {Rules: slices.Values([]instance.RuleSpec{{VMs: []string{},
			Max: new(-1.0)}})},
		"unknown term 99": {Header: instance.Header{Objective: map[instance.Term]float64{99: 1}}},
		`"p" is repeated`: {Header: instance.Header{Curves: []instance.Curve{line, line}}},
		"can have an exponent": {Header: instance.Header{Curves: []instance.Curve{{Points: []float64{1,
			2, 3}, Exponent: 2}}}},
		"Prefix is not a network": {Header: instance.Header{Sites: []instance.SiteSpec{{ID: "s",
			Networks: []netip.Prefix{{}}}}}},
	} {
		if _, err := spec.Build(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
