package instance_test

import (
	"fmt"
	"log"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
)

func ExampleSpec_Build() {
	spec := instance.Spec{
		Hosts: slices.Values([]instance.HostSpec{
			{ID: "node", Count: new(3), Capacity: instance.Amounts{{Resource: "cpu", Value: 16}}},
		}),
		VMs: slices.Values([]instance.VMSpec{
			{ID: "web", Count: new(2), Demand: instance.Amounts{{Resource: "cpu", Value: 2.5}}},
		}),
		Rules: slices.Values([]instance.RuleSpec{{Kind: instance.Apart, VMs: []string{"web"}}}),
	}
	in, err := spec.Build()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(in.Hosts), "hosts;", in.VMs[1].ID, "asks for", in.Amount(1, in.CPU), "CPUs")
	// Output: 3 hosts; web-2 asks for 2.5 CPUs
}

func everythingSpec() *instance.Spec {
	type (
		amounts = instance.Amounts
		filter  = map[string][]string
	)
	return &instance.Spec{
		Header: instance.Header{
			Name: "everything",
			Curves: []instance.Curve{{Name: "bent", Points: []float64{0, 200}, Exponent: 2},
				{Name: "measured", Points: []float64{50, 90, 100}}},
			Overcommit: amounts{{"mem", 1.5}},
			Sites: []instance.SiteSpec{{ID: "east", Networks: networks("10.1.0.0/16")},
				{ID: "west", Networks: networks("10.2.0.0/16")}},
			Objective: map[instance.Term]float64{instance.Power: 1, instance.Migrations: 0},
		},
		Hosts: slices.Values([]instance.HostSpec{
			{ID: "twin", Count: new(2), Capacity: amounts{{"mem", 8}, {"cpu", 4}},
				Power: "bent", Labels: map[string]string{"rack": "a", "site": "east"}},
			{
				ID: "7", Capacity: amounts{{"cpu", 8}, {"mem", 16}, {"gpu", 1}},
				Overcommit: amounts{{"cpu", 0.5}}, Power: "measured",
				Cost: new(9.0), State: instance.Cordon, AlwaysOn: true,
				Dormant: []string{"golden"}, Labels: map[string]string{"site": "elsewhere"},
			},
		}),
		VMs: slices.Values([]instance.VMSpec{
			{ID: "web", Count: new(2), Demand: amounts{{"cpu", 0.5}, {"mem", 2}},
				IP: netip.MustParseAddr("10.2.0.1"), Avoids: filter{"host": {"7", "twin-1"}}},
			{ID: "db", Demand: amounts{{"cpu", 1.5}, {"mem", 6}},
				Host: "twin-2", Pinned: true, Requires: filter{"rack": {"a"}}},
			{ID: "log", Demand: amounts{{"gpu", 1}}, Avoids: filter{"host": {"twin-1", "7"}}},
		}),
		Rules: slices.Values([]instance.RuleSpec{
			{Kind: instance.Apart, VMs: []string{"web-2", "web-1", "db"}, Max: new(2.0)},
			{Kind: instance.Together, VMs: []string{"db", "log"}, By: "rack"},
		}),
		Graph: &instance.GraphSpec{
			Switches: []string{"s"},
			Links:    slices.Values([]instance.LinkSpec{{A: "twin", B: "s", Bandwidth: 10}, {A: "twin-2", B: "7"}}),
		},
		Traffic: slices.Values([]instance.FlowSpec{{A: "web-1", B: "db", Rate: 3.5}}),
	}
}

func TestSpecBuild(t *testing.T) {
	got, err := everythingSpec().Build()
	if err != nil {
		t.Fatal(err)
	}
	if diff := testkit.Diff(everything(), got); diff != "" {
		t.Error(diff)
	}
}

func writeJSON(t *testing.T, spec *instance.Spec) string {
	t.Helper()
	var text strings.Builder
	if err := spec.WriteJSON(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestSpecWriteJSON(t *testing.T) {
	if diff := testkit.Diff(everything(), read(t, writeJSON(t, everythingSpec()))); diff != "" {
		t.Error(diff)
	}
	if got, want := writeJSON(t, &instance.Spec{}),
		"{\n  \"version\": 1,\n  \"hosts\": [],\n  \"vms\": []\n}\n"; got != want {
		t.Errorf("the empty spec is %q, want %q", got, want)
	}
}
