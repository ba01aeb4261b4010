package instance_test

import "testing"

func TestLimit(t *testing.T) {
	const (
		watts  = `{"kind": "limit", "by": "rack", "term": "power", "max": 275}`
		share  = `{"kind": "limit", "resource": "cpu", "share": 0.5, "hosts": {"rack": ["a"]}}`
		listed = `{"kind": "limit", "by": "rack", "resource": "cpu", "max": {"b": 2.5}, "vms": ["v-1", "v-2"]}`
	)
	checkRuleCases(t, []ruleCase{
		{watts, []int32{0, 0, 1, 4}, ""},
		{watts, []int32{0, 0, 1, 1}, `rules[0] (limit) is broken: rack "a" takes 300 watts, over its limit of 275`},
		{share, []int32{0, 0, 2, 2}, ""},
		{share, []int32{2, 2, 2, 2}, ""},
		{share, []int32{0, 0, 0, 2}, `host "a-1" takes 7.5 cpu, over its limit of 5`},
		{listed, []int32{0, 2, 2, 2}, ""},
		{listed, []int32{0, 0, 0, 0}, ""},
		{listed, []int32{2, 3, 0, 0}, `rack "b" takes 5 cpu`},
		{`{"kind": "limit", "resource": "cpu", "max": 1, "share": 1}`, nil, `either "max" or "share"`},
		{`{"kind": "limit", "max": 1}`, nil, `either a "resource" or`},
		{`{"kind": "limit", "resource": "cpus", "max": 1}`, nil, `did you mean "cpu"`},
		{`{"kind": "limit", "resource": "cpu", "max": -1}`, nil, "rules[0]: max: "},
		{`{"kind": "limit", "resource": "cpu", "by": "rack", "max": {"A": 1}}`, nil, `no host has the value "A"`},
		{`{"kind": "limit", "term": "power", "share": 0.5}`, nil, `needs "max"`},
	})
}
