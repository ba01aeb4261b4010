package sweep

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestGrids(t *testing.T) {
	plan := planOf(t, Suite{
		Algorithms: []string{"ffd", "htes:split=5/8..9:alpha=1.50", " ffd", "htes:alpha=1.5:split=05"},
		Families:   []string{"gao", "gao:vms=10:seed=2..3:correlation=-0.5"},
	})
	var got []string
	for _, v := range plan.variants {
		got = append(got, v.label)
	}
	for _, s := range plan.sources {
		got = append(got, s.name)
	}
	want := []string{
		"ffd", "htes alpha=1.5 split=5", "htes alpha=1.5 split=8", "htes alpha=1.5 split=9",
		"gao-200-seed-1", "gao-10-seed-2 correlation=-0.5", "gao-10-seed-3 correlation=-0.5",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestBadSuites(t *testing.T) {
	const runnable = `"version": 1, "algs": ["ff"], "gen": ["gao"]`
	for fields, want := range map[string]string{
		`"algs": ["ff"]`:                                     `"version" is missing`,
		`"version": 2`:                                       "version 1, not 2",
		`"version": 1, "gen": ["gao"]`:                       "needs algorithms",
		`"version": 1, "algs": ["ff"]`:                       "needs instances",
		`"version": 1, "algs": ["htes:split"]`:               "NAME=VALUE",
		`"version": 1, "algs": ["htes:split="]`:              "split must be",
		`"version": 1, "algs": ["htes:split=9..5"]`:          `not "9..5"`,
		`"version": 1, "algs": ["htes:split=1:split=2"]`:     "repeated",
		`"version": 1, "algs": ["htes:split=1..2000000000"]`: "points at most",
		`"version": 1, "gen": ["gao:vms=0"]`:                 "vms must be",
		runnable + `, "seed": 3`:                             `"seeds"`,
		runnable + `, "seeds": 0`:                            "seeds: must be above 0",
		runnable + `, "seeds": 20000000`:                     "runs",
		runnable + `, "workers": 5000`:                       "workers",
		runnable + `, "time": "10"`:                          "duration",
		runnable + `, "weights": {"watts": 1}`:               "watts",
		runnable + `, "weights": {"power": -1}`:              "negative",
		runnable + `, "instances": ["absent.json"]`:          filepath.Join("folder", "absent.json"),
	} {
		suite, err := ReadSuite(strings.NewReader("{"+fields+"}"), "folder/suite.json")
		if err == nil {
			_, err = NewPlan(suite, "v1")
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("{%s}: the error is %v, want one with %q", fields, err, want)
		}
	}
}

func TestThePapersSuitesAreValid(t *testing.T) {
	names := must(filepath.Glob("../suites/*.json"))(t)
	if len(names) == 0 {
		t.Fatal("found no suites")
	}
	for _, name := range names {
		suite := must(ReadSuite(bytes.NewReader(must(os.ReadFile(name))(t)), name))(t)
		if plan := planOf(t, suite); plan.suite.Iterations == 0 && suite.Policies == nil {
			t.Errorf("%s has no iteration limit, so its rows do not repeat", name)
		}
	}
}
