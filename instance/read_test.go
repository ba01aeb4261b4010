package instance_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/topology"
	"github.com/vmpack/vmpack/internal/testkit"
)

const none = instance.None

func read(t testing.TB, text string) *instance.Instance {
	t.Helper()
	in, err := instance.Read(strings.NewReader(text), "test.json")
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func networks(cidr string) []netip.Prefix { return []netip.Prefix{netip.MustParsePrefix(cidr)} }

func everything() *instance.Instance {
	return &instance.Instance{
		Name:      "everything",
		Resources: []instance.Resource{{Name: "mem", Unit: 2}, {Name: "cpu", Unit: 0.5}, {Name: "gpu", Unit: 1}},
		CPU:       1,
		HostTypes: []instance.HostType{{
			Name: "twin", Count: 2, Capacity: []float64{8, 4, 0}, Ratios: []float64{1.5, 1, 1},
			Full: []float64{6, 8, 0}, Limit: []int64{6, 8, 0}, Largest: []int64{4, 8, 0},
			Curve: &instance.Curve{Name: "bent", Points: []float64{0, 200}, Exponent: 2},
		}, {
			Name: "measured", Count: 1, Capacity: []float64{16, 8, 1},
			Ratios: []float64{1.5, 0.5, 1}, Cost: 9, HasCost: true,
			Full: []float64{12, 16, 1}, Limit: []int64{12, 8, 1}, Largest: []int64{8, 8, 1},
			Curve: &instance.Curve{Name: "measured", Points: []float64{50, 90, 100}, Exponent: 1},
		}},
		Hosts: []instance.Host{{ID: "twin-1"}, {ID: "twin-2"},
			{ID: "7", Type: 1, Site: none, State: instance.Cordon, AlwaysOn: true}},
		VMs: []instance.VM{
			{ID: "web-1", Current: none, Site: 1},
			{ID: "web-2", Current: none, Site: 1},
			{ID: "db", Current: 1, Site: none, Filter: 1, Pinned: true},
			{ID: "log", Current: none, Site: none},
		},
		Demands: []int64{1, 1, 0, 1, 1, 0, 3, 3, 0, 0, 0, 1},
		Labels: []instance.Label{
			{Key: "host", Values: []string{"twin-1", "twin-2", "7"}, Domain: []int32{0, 1, 2}},
			{Key: "site", Values: []string{"east", "elsewhere"}, Domain: []int32{0, 0, 1}},
			{Key: "rack", Values: []string{"a"}, Domain: []int32{0, 0, none}},
		},
		Filters: []instance.Filter{
			{Avoids: []instance.Match{{Label: instance.HostLabel, Domains: []int32{0, 2}}}},
			{Requires: []instance.Match{{Label: 2, Domains: []int32{0}}}},
		},
		Rules: []instance.Rule{
			{
				Kind: instance.Apart, Label: instance.HostLabel, Max: 2, VMs: []int32{1, 0, 2},
				Local: true, InWaves: true, InRestarts: true, Fields: &instance.RuleSpec{Max: new(2.0)},
			},
			{Kind: instance.Together, Label: 2, Ties: true, VMs: []int32{2, 3}},
		},
		Sites: []instance.Site{{ID: "east", Networks: networks("10.1.0.0/16")},
			{ID: "west", Networks: networks("10.2.0.0/16")}},
		Graph: topology.New(3, 1,
			[]topology.Link{{A: 0, B: 3, Bandwidth: 10}, {A: 1, B: 3, Bandwidth: 10}, {A: 1, B: 2, Bandwidth: 1}}),
		Traffic:       []instance.Flow{{A: 0, B: 2, Rate: 3.5}},
		MaxMigrations: instance.Unlimited,
		DormantVMs:    map[int32][]string{2: {"golden"}},
		Objective:     map[instance.Term]float64{instance.Power: 1, instance.Migrations: 0},
	}
}

func TestReadEveryField(t *testing.T) {
	if diff := testkit.Diff(everything(), read(t, testkit.Text(t, "testdata/everything.json"))); diff != "" {
		t.Error(diff)
	}
}

func TestReadFieldsInAnyOrder(t *testing.T) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(testkit.Text(t, "testdata/everything.json")), &fields); err != nil {
		t.Fatal(err)
	}
	var members []string
	for _, key := range strings.Fields("objective traffic graph rules vms sites hosts overcommit name power_curves") {
		members = append(members, fmt.Sprintf("%q: %s", key, fields[key]))
	}
	if diff := testkit.Diff(everything(), read(t, "{"+strings.Join(members, ",")+"}")); diff != "" {
		t.Error(diff)
	}
}

func TestReadEmptyLists(t *testing.T) {
	for _, text := range []string{
		`{"hosts": [], "vms": []}`,
		`{"hosts": [{"id": "h", "capacity": {}}], "vms": [], "traffic": [], "objective": {"traffic": 1}, "failover": 0}`,
		`{"hosts": [], "vms": [{"id": "v", "count": 0, "demand": {}, "host": null}], "rules": [{"kind": "apart", "vms": ["v"]}]}`,
	} {
		if in := read(t, text); len(in.VMs) != 0 {
			t.Errorf("%s: got %d VMs", text, len(in.VMs))
		}
	}
}

func TestHostTypes(t *testing.T) {
	in := read(t, `{"vms": [], "overcommit": {"cpu": 2}, "power_curves": {"p": {"idle": 1, "max": 2}}, "hosts": [
		{"id": "a", "capacity": {"cpu": 4}, "labels": {"rack": "1"}},
		{"id": "b", "capacity": {"cpu": 4, "mem": 0}, "overcommit": {"cpu": 2, "mem": 3}, "state": "drain"},
		{"id": "c", "capacity": {"cpu": 4}, "overcommit": {"cpu": 3}},
		{"id": "d", "capacity": {"cpu": 4}, "overcommit": {"cpu": 3}},
		{"id": "e", "capacity": {"cpu": 4}, "cost": 0},
		{"id": "f", "capacity": {"cpu": 4}, "power": "p"},
		{"id": "g", "count": 2, "capacity": {"cpu": 4}, "power": "p"},
		{"id": "none", "count": 0, "capacity": {"cpu": 9}},
		{"id": "p", "count": 2, "capacity": {"cpu": 8, "mem": 2}}]}`)
	var got []string
	for _, hostType := range in.HostTypes {
		got = append(got, fmt.Sprint(hostType.Count, " × ", hostType.Name))
	}
	if diff := cmp.Diff([]string{"2 × 4 cpu", "2 × 4 cpu #2", "1 × e", "3 × p", "2 × p #2"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestNearestSite(t *testing.T) {
	for ip, want := range map[string]string{
		"10.1.2.3":    "narrow", // inside both, but it shares more bits with the longer network
		"10.1.128.1":  "wide",   // 16 bits with both: the first wins
		"10.3.0.1":    "other",  // inside none
		"192.168.0.1": "v6",     // no bit with any: the first that has an IPv4 network
		"2001:db9::1": "v6",
	} {
		in := read(t, `{"hosts": [], "vms": [{"id": "v", "demand": {}, "ip": "`+ip+`"}], "sites": [
			{"id": "empty", "networks": []}, {"id": "v6", "networks": ["2001:db8::/32", "100.0.0.0/8"]},
			{"id": "wide", "networks": ["10.1.0.0/16"]}, {"id": "narrow", "networks": ["10.1.2.0/24"]},
			{"id": "other", "networks": ["10.2.0.0/16"]}]}`)
		if got := in.Sites[in.VMs[0].Site].ID; got != want {
			t.Errorf("%s is nearest to %s, want %s", ip, got, want)
		}
	}
}

func TestFresh(t *testing.T) {
	in, want := everything(), everything()
	want.VMs[2].Current, want.VMs[2].Pinned = none, false
	if diff := testkit.Diff(want, in.Fresh()) + testkit.Diff(everything(), in); diff != "" {
		t.Error(diff)
	}
}

func TestCanPrice(t *testing.T) {
	for want, in := range map[string]*instance.Instance{
		"power hosts wastage imbalance traffic remote migrations": everything(),
		"hosts cost wastage imbalance migrations": read(t,
			`{"hosts": [{"id": "h", "capacity": {}, "cost": 1}], "vms": []}`),
	} {
		var got []string
		for term := range instance.TermCount {
			if in.CanPrice(term) {
				got = append(got, term.String())
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestCurveWatts(t *testing.T) {
	types := everything().HostTypes
	bent, measured := types[0].Curve, types[1].Curve
	got := []float64{bent.Watts(0.5), measured.Watts(0), measured.Watts(0.25), measured.Watts(0.75), measured.Watts(1.5)}
	if diff := cmp.Diff([]float64{50, 50, 70, 95, 100}, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(testkit.Text(f, "testdata/everything.json")))
	f.Add([]byte(`{"hosts":[{"id":1,"capacity":{"a":1e-9}}],"vms":[{"id":"v","count":3,"demand":{"a":0.16666666666666666},"host":1}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		in, err := instance.Read(bytes.NewReader(text), "test.json")
		if err != nil {
			if !strings.HasPrefix(err.Error(), "test.json:") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		seen := map[string]bool{}
		for _, vm := range in.VMs[:min(len(in.VMs), 1000)] {
			if seen[vm.ID] {
				t.Errorf("two VMs have the id %q", vm.ID)
			}
			seen[vm.ID] = true
		}
		checkHeadroom(t, in)
	})
}
