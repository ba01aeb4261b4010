// Package fuzz_test feeds changed examples to the readers, and takes whatever they accept all the way to a report.
package fuzz_test

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/algorithms/policies"
	"github.com/vmpack/vmpack/algorithms/rsbp"
	"github.com/vmpack/vmpack/benchmarks/sweep"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/instance/inventory"
	"github.com/vmpack/vmpack/instance/workload"
	"github.com/vmpack/vmpack/internal/cli/report"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/mps"
	"github.com/vmpack/vmpack/solve/simulate"
)

func example(tb testing.TB, name string) string {
	tb.Helper()
	return testkit.Text(tb, filepath.Join("../../instances", name))
}

// large matches the inputs that are legal, but too slow to try thousands of.
var large = regexp.MustCompile(`"(count|steps)"\s*:\s*(\d{3}|[\d.]+[eE])`)

var (
	number   = regexp.MustCompile(`[ []\d[\d.]*`)
	extremes = strings.Fields("0 1 2 3 0.5 0.001 1e-9 1e-300 5e-324 0.3333333333333333 7 50 100 1e6 1e9 1e15 1e30")
)

// small reads a text after replacing, for each pair of edits, one of its numbers by an extreme one.
// Changing bytes alone would seldom leave it valid.
func small(t *testing.T, text string, edits []byte) *instance.Instance {
	t.Helper()
	for ; len(edits) >= 2 && number.MatchString(text); edits = edits[2:] {
		all := number.FindAllStringIndex(text, -1)
		at := all[int(edits[0])%len(all)]
		text = text[:at[0]+1] + extremes[int(edits[1])%len(extremes)] + text[at[1]:]
	}
	t.Log(text)
	if large.MatchString(text) {
		t.Skip()
	}
	in, err := instance.Read(strings.NewReader(text), "fuzz.json")
	if err != nil {
		t.Skip()
	}
	return in
}

func FuzzSolve(f *testing.F) {
	for i, name := range []string{"small.json", "maintenance.json", "two-sites.json", "gpu-purchase.json"} {
		f.Add(example(f, name), []byte{}, uint8(0))
		f.Add(example(f, name), []byte{3, 12}, uint8(20+i))
	}
	f.Add(`{"failover": 1, "hosts": [{"id": "a", "count": 3, "capacity": {"cpu": 9, "mem": 4}, "cost": 5, "labels": {"c": "a"}},
		{"id": "b", "count": 4, "capacity": {"cpu": 7}, "cost": 2, "labels": {"c": "b"}}, {"id": "c", "capacity": {"mem": 1}, "cost": 1, "always_on": true}],
		"vms": [{"id": "x", "count": 3, "demand": {"cpu": 2, "mem": 1}, "host": "a-1", "requires": {"c": ["a"]}}, {"id": "y", "count": 30, "demand": {"cpu": 0.5}, "requires": {"c": ["b"]}}]}`, []byte{}, uint8(0))
	f.Fuzz(func(t *testing.T, text string, edits []byte, choice uint8) {
		in, all := small(t, text, edits), algorithms.All()
		alg := all[max(0, int(choice)%(2*len(all))-len(all))]
		result, err := solve.Run(t.Context(), in, alg, solve.Options{Iterations: 1, Workers: 1})
		if err != nil && strings.Contains(err.Error(), "cannot honor") {
			return
		}
		testkit.Check(t, err)
		var written bytes.Buffer
		testkit.Check(t, result.WriteJSON(&written))
		read, err := solve.ReadResult(&written, "result.json", in, nil)
		testkit.Check(t, err)
		testkit.Check(t, report.HTML(io.Discard, read))
		report.Result(io.Discard, result)
		if program, err := mps.New(in, nil); err == nil {
			testkit.Check(t, program.Write(io.Discard))
		}
	})
}

func FuzzSimulate(f *testing.F) {
	const brief = `{"timeline": {"interval": 60, "steps": 3}, "power_curves": {"p": {"watts": [5, 7, 9]}}, "overcommit": {"cpu": 1.5},
		"hosts": [{"id": "h", "count": 3, "capacity": {"cpu": 8, "mem": 4}, "power": "p", "cores": 2}, {"id": "g", "capacity": {"cpu": 2}, "power": "p", "always_on": true}],
		"vms": [{"id": "a", "count": 3, "demand": {"cpu": 3, "mem": 1}, "trace": [9, 99, 0], "host": "h-1"}, {"id": "b", "demand": {"cpu": 1}, "start": 1, "price": 2}],
		"execution": {"variation": 0.5, "random_faults": {"shape": 2, "scale": 30, "seconds": 9, "slowdowns": 0.5}},
		"faults": [{"host": "h-2", "at": 3}], "tasks": [{"arrival": 0, "length": 50, "deadline": 20}, {"arrival": 9, "length": 7, "size": 1}]}`
	all := policies.All()
	for i, policy := range all {
		f.Add(brief, []byte{}, uint8(i))
		if policy.Tasks {
			f.Add(example(f, "tasks.json"), []byte{9, 2}, uint8(i))
		}
	}
	f.Add(example(f, "day.json"), []byte{}, uint8(0))
	f.Fuzz(func(t *testing.T, text string, edits []byte, choice uint8) {
		in, policy, opts := small(t, text, edits), all[int(choice)%len(all)], simulate.Options{Iterations: 1}
		if choice >= 128 && policy.Tasks {
			opts.Settings = map[string]string{"times": "rsbp"}
		} else if choice >= 128 {
			opts.Model = simulate.CloudSim
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second) // a legal task can take years
		defer cancel()
		result, err := simulate.Run(ctx, in, policy, opts)
		isExample := len(edits) == 0 && text == brief && choice < 128
		if err != nil && !isExample && !strings.Contains(err.Error(), "at fault") {
			t.Skip(err) // the policy refuses the instance, or the time is up
		}
		testkit.Check(t, err)
		var written bytes.Buffer
		testkit.Check(t, result.WriteJSON(&written))
		read, err := simulate.ReadResult(&written, "result.json", in)
		testkit.Check(t, err)
		testkit.Check(t, report.SimulationHTML(io.Discard, read))
	})
}

func FuzzSimulationResult(f *testing.F) {
	in := testkit.Generated(f, "traces", 4, 1, map[string]string{"steps": "3"})
	var written strings.Builder
	testkit.Check(f, testkit.Simulate(f, in, policies.All()[1], simulate.Options{}).WriteJSON(&written))
	f.Add(written.String())
	f.Fuzz(func(t *testing.T, text string) {
		if result, err := simulate.ReadResult(strings.NewReader(text), "result.json", in); err == nil {
			testkit.Check(t, report.SimulationHTML(io.Discard, result))
		}
	})
}

// checkImport expects that what an importer accepts can be written and read.
func checkImport(t *testing.T, spec *instance.Spec, err error) {
	t.Helper()
	if err == nil {
		var written bytes.Buffer
		testkit.Check(t, spec.WriteJSON(&written))
		_, err = instance.Read(&written, "imported.json")
		testkit.Check(t, err)
	}
}

func FuzzInventories(f *testing.F) {
	f.Add(example(f, "exports/vHost.csv"), example(f, "exports/vInfo.csv"))
	f.Add(example(f, "exports/hosts.csv"), example(f, "exports/vms.csv"))
	f.Fuzz(func(t *testing.T, hosts, vms string) {
		files := func() []inventory.File {
			return []inventory.File{{Reader: strings.NewReader(hosts), Name: "hosts.csv"},
				{Reader: strings.NewReader(vms), Name: "vms.csv"}}
		}
		if imported, err := inventory.RVTools(files(), inventory.Options{}); err == nil {
			checkImport(t, imported.Spec, nil)
		}
		columns := inventory.Columns{Capacity: map[string]string{"cpu": "Cores", "mem": "RAM GiB*1024"},
			Demand: map[string]string{"cpu": "vCPUs", "mem": "RAM MiB"}}
		if imported, err := inventory.CSV(files(), columns, inventory.Options{}); err == nil {
			checkImport(t, imported.Spec, nil)
		}
	})
}

func FuzzWorkloadTables(f *testing.F) {
	f.Add(example(f, "exports/use.csv"))
	f.Add(example(f, "exports/tasks.csv"))
	f.Add("vm;step;cpu\na;0;1,5\na;1;2\n")
	f.Add("node,length,seconds\n" + strings.Repeat("a,2,3\nb,4,1\nc,5,9\n", 4))
	base, err := instance.ReadSpec(strings.NewReader(example(f, "tasks.json")), "tasks.json")
	testkit.Check(f, err)
	values, err := rsbp.Values(map[string]string{"hidden": "1"})
	testkit.Check(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		spec, _, err := workload.Traces(strings.NewReader(text), "traces.csv",
			workload.TraceOptions{Fleet: workload.Fleet{Hosts: 1}})
		checkImport(t, spec, err)
		spec, _, err = workload.Tasks(strings.NewReader(text), "tasks.csv", *base, 0)
		checkImport(t, spec, err)
		if runs, _, err := new(rsbp.Log).Read(strings.NewReader(text), "runs.csv", true); err == nil {
			// they may be too few
			_, _ = rsbp.Evaluate(runs, 1, values, func() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) })
		}
	})
}

func FuzzPlanetLab(f *testing.F) {
	f.Add("day/vm", strings.Repeat("1\n", 288))
	f.Fuzz(func(t *testing.T, name, text string) {
		var archive bytes.Buffer
		w := tar.NewWriter(&archive)
		if w.WriteHeader(&tar.Header{Name: name, Size: int64(len(text))}) != nil {
			t.Skip()
		}
		_, _ = io.WriteString(w, text) // a folder takes none
		testkit.Check(t, w.Close())
		spec, err := workload.PlanetLabArchive(&archive, "day.tar", workload.Fleet{Hosts: 1})
		checkImport(t, spec, err)
	})
}

func FuzzSweepFiles(f *testing.F) {
	const suite = `{"version": 1, "algs": ["ffd", "bat:bats=2..3/5"], "gen": ["gao:vms=4:seed=1"], "iters": 1, "weights": {"hosts": 1}}`
	open := func(tb testing.TB, suite, rows string) (*sweep.Store, string) {
		name := filepath.Join(tb.TempDir(), "runs.csv")
		testkit.Check(tb, os.WriteFile(name, []byte(rows), 0o600))
		s, err := sweep.ReadSuite(strings.NewReader(suite), "suite.json")
		if err != nil || len(s.Instances) > 0 || regexp.MustCompile(`\d{3}`).MatchString(suite) {
			tb.Skip()
		}
		plan, err := sweep.NewPlan(s, "v1")
		if err != nil {
			tb.Skip()
		}
		store, err := plan.Open(sweep.Files{Runs: name})
		if err != nil {
			if kept, _ := os.ReadFile(name); string(kept) != rows {
				tb.Fatal("a file that was refused has changed")
			}
			tb.Skip()
		}
		return store, name
	}
	store, name := open(f, suite, "")
	testkit.Check(f, errors.Join(store.Run(f.Context(), sweep.Options{}), store.Close()))
	rows, err := os.ReadFile(name)
	testkit.Check(f, err)
	f.Add(suite, string(rows))
	f.Fuzz(func(t *testing.T, suite, rows string) {
		store, _ := open(t, suite, rows)
		testkit.Check(t, store.Close())
	})
}
