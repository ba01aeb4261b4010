package instance_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/instance"
)

const labeledHosts = `"hosts": [
	{"id": "node", "count": 2, "capacity": {}, "labels": {"disk": "hdd", "city": "Zürich"}},
	{"id": "A", "capacity": {}, "labels": {"disk": "SSD", "city": "ΒΌΛΟΣ"}},
	{"id": "b", "capacity": {}, "labels": {"disk": "ssd"}},
	{"id": "none", "count": 0, "capacity": {}, "labels": {"disk": "tape", "city": "ZÜRICH"}}]`

func withFilter(filter string) string {
	return `{"vms": [{"id": "u", "demand": {}}, {"id": "v", "count": 3, "demand": {}, ` + filter + `}],
		` + labeledHosts + `}`
}

func TestReadRefusesAValueInAnotherLetterCase(t *testing.T) {
	checkRefusals(t, [][2]string{
		{withFilter(`"avoids": {"disk": ["HDD"]}`),
			`vms[1] ("v"): avoids: no host has the value "HDD" of the label "disk"; did you mean "hdd"?`},
		{withFilter(`"requires": {"disk": ["nvme", "ssd", "Hdd"]}`), `requires: no host has the value "Hdd"`},
		{withFilter(`"requires": {"disk": ["Ssd"]}`), `did you mean "SSD"?`},
		{withFilter(`"avoids": {"city": ["zÜrich"]}`), `did you mean "Zürich"?`},
		{withFilter(`"avoids": {"city": ["βόλος"]}`), `did you mean "ΒΌΛΟΣ"?`},
		{withFilter(`"avoids": {"host": ["a"]}`), `avoids: unknown host "a"; did you mean "A"?`},
		{withFilter(`"avoids": {"host": ["NODE"]}`), `did you mean "node"?`},
		{withFilter(`"requires": {"host": ["NODE-2"]}`), `did you mean "node-2"?`},
	})
}

func TestAValueThatIsExactOrUnlikeAnyIsNoError(t *testing.T) {
	for filter, want := range map[string][]string{
		`"requires": {"disk": ["SSD"]}`:    {"A"},
		`"requires": {"disk": ["ssd"]}`:    {"b"},
		`"requires": {"disk": ["nvme"]}`:   nil,
		`"requires": {"city": ["HDD"]}`:    nil, // it is like a value of another label
		`"requires": {"disk": ["TAPE"]}`:   nil, // the entry with "tape" has no hosts
		`"requires": {"city": ["ZÜRICH"]}`: nil, // an entry states it
	} {
		in := read(t, withFilter(filter))
		match := in.Filters[0].Requires[0]
		var got []string
		for h, host := range in.Hosts {
			if slices.Contains(match.Domains, in.Labels[match.Label].Domain[h]) {
				got = append(got, host.ID)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s admits %v, want %v", filter, got, want)
		}
	}
}

func TestBuildFindsTheOneValueInAnotherCaseAmongMany(t *testing.T) {
	const n = 250_000 // more than a search for misspellings compares
	hosts, vms := make([]instance.HostSpec, n), make([]instance.VMSpec, n)
	for i := range n {
		id := strconv.Itoa(i)
		hosts[i] = instance.HostSpec{ID: id, Labels: map[string]string{"slot": "s" + id}}
		vms[i] = instance.VMSpec{ID: id, Avoids: map[string][]string{"slot": {"absent" + id}}}
	}
	vms[n-1].Avoids["slot"] = []string{"S249999"}
	_, err := (&instance.Spec{Hosts: slices.Values(hosts), VMs: slices.Values(vms)}).Build()
	if err == nil || !strings.HasPrefix(err.Error(), "vms[249999]") || !strings.HasSuffix(err.Error(), `"s249999"?`) {
		t.Errorf("the error is %v", err)
	}
}
