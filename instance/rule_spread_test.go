package instance_test

import (
	"strings"
	"testing"

	"github.com/vmpack/vmpack/instance/formats"
	"github.com/vmpack/vmpack/internal/testkit"
)

// withRule is four VMs, and two racks of two hosts beside one in none.
func withRule(rule string) string {
	return `{"power_curves": {"c": {"idle": 100, "max": 200}}, "hosts": [
		{"id": "a", "count": 2, "capacity": {"cpu": 10}, "power": "c", "labels": {"rack": "a"}},
		{"id": "b", "count": 2, "capacity": {"cpu": 10}, "power": "c", "labels": {"rack": "b"}},
		{"id": "c", "capacity": {"cpu": 10}, "power": "c"}],
		"vms": [{"id": "v", "count": 4, "demand": {"cpu": 2.5}}], "rules": [` + rule + `]}`
}

// ruleCase is a rule, an assignment if the rule is valid, and a part of the error; nothing if there is none.
type ruleCase struct {
	rule       string
	assignment []int32
	want       string
}

func checkRuleCases(t *testing.T, cases []ruleCase) {
	t.Helper()
	for _, c := range cases {
		in, err := formats.Read(strings.NewReader(withRule(c.rule)), "test.json")
		if err == nil && c.assignment != nil {
			_, err = testkit.Judge(in, c.assignment)
		}
		if (err == nil) != (c.want == "") || (err != nil && !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s on %v: got the error %v, want %q", c.rule, c.assignment, err, c.want)
		}
	}
}

func TestSpread(t *testing.T) {
	const racks = `{"kind": "spread", "vms": ["v"], "by": "rack", "min": 2}`
	checkRuleCases(t, []ruleCase{
		{racks, []int32{0, 0, 0, 2}, ""},
		{racks, []int32{0, 0, 1, -1}, ""},
		{racks, []int32{0, 0, 1, 1},
			`rules[0] (spread) is broken: its VMs are on 1 of the values of the label "rack", where 2 are needed`},
		{racks, []int32{0, 0, 2, 4}, `which has no label "rack"`},
		{`{"kind": "spread", "vms": ["v"], "min": 5}`, nil,
			"rules[0]: min: must be a whole number from 1 to the rule's 4 VMs"},
		{`{"kind": "spread", "vms": ["v"]}`, nil, `rules[0]: missing field "min"`},
	})
}

func TestTheDocumentedRuleIsTheRealOne(t *testing.T) {
	if !strings.Contains(testkit.Text(t, "../docs/extending.md"), "```go\n"+testkit.Text(t, "rule_spread.go")+"```") {
		t.Error("the example in docs/extending.md differs from rule_spread.go")
	}
}
