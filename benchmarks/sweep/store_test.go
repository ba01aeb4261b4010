package sweep

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
)

// A kill or a full disk leaves the runs cut off anywhere, and the traces one run ahead at most.
func TestResumesFromAnyCut(t *testing.T) {
	plan, files := planOf(t, small), filesIn(t.TempDir(), "runs")
	complete(t, plan, files, Shard{})
	want, order := timeless(t, files.Runs), rowsOf(t, files.Runs, placements.runsHeader)
	runs, traces := must(os.ReadFile(files.Runs))(t), must(os.ReadFile(files.Traces))(t)
	for size := 0; size < len(runs); size += 97 {
		finished := max(bytes.Count(runs[:size], []byte("\n"))-1, 0)
		ahead := len(traces)
		if finished+1 < len(order) {
			ahead = bytes.Index(traces, []byte(strings.Join(order[finished+1][:3], ",")))
		}
		testkit.Check(t, os.WriteFile(files.Runs, runs[:size], 0o600))
		testkit.Check(t, os.WriteFile(files.Traces, traces[:ahead], 0o600))
		if ran := complete(t, plan, files, Shard{}); ran != len(want)-finished {
			t.Errorf("cut at %d: %d runs were done, want %d", size, ran, len(want)-finished)
		}
		if diff := cmp.Diff(want, timeless(t, files.Runs)); diff != "" {
			t.Fatalf("cut at %d:\n%s", size, diff)
		}
		checkTraces(t, files)
	}
}

func TestResumesAFileSavedOnWindows(t *testing.T) {
	plan, files := planOf(t, small), filesIn(t.TempDir(), "runs")
	done := complete(t, plan, files, Shard{0, 2})
	saved := "\ufeff" + strings.ReplaceAll(string(must(os.ReadFile(files.Runs))(t)), "\n", "\r\n")
	testkit.Check(t, os.WriteFile(files.Runs, []byte(saved), 0o600))
	if rest := complete(t, plan, files, Shard{}); done != 6 || rest != 6 || len(timeless(t, files.Runs)) != 12 {
		t.Errorf("%d and then %d runs were done, want 6 and 6", done, rest)
	}
}

func TestShardsMergeIntoTheUnbrokenSweep(t *testing.T) {
	plan, whole, dir := planOf(t, small), filesIn(t.TempDir(), "whole"), t.TempDir()
	complete(t, plan, whole, Shard{})
	for i := range 5 {
		complete(t, plan, filesIn(dir, strconv.Itoa(i)), Shard{i, 5})
	}
	merged := filesIn(dir, "merged")
	for range 2 {
		store := must(plan.Open(merged))(t)
		testkit.Check(t, errors.Join(store.Merge(dir), store.Close()))
		if diff := cmp.Diff(timeless(t, whole.Runs), timeless(t, merged.Runs)); diff != "" {
			t.Fatal(diff)
		}
		checkTraces(t, merged)
	}
}

func TestRefusesRowsFromOtherSettings(t *testing.T) {
	files := filesIn(t.TempDir(), "runs")
	complete(t, planOf(t, small), files, Shard{})
	before := must(os.ReadFile(files.Runs))(t)
	for column, change := range map[string]func(*Plan){
		"workers":         func(p *Plan) { p.suite.Workers = 2 },
		"time_limit":      func(p *Plan) { p.suite.Time = time.Second },
		"iteration_limit": func(p *Plan) { p.suite.Iterations++ },
		"fresh":           func(p *Plan) { p.suite.Fresh = true },
		"weights":         func(p *Plan) { p.weights = "" },
		"version":         func(p *Plan) { p.version = "v2" },
		"parameters":      func(p *Plan) { p.variants[1].parameters = "" },
		"instance_hash":   func(p *Plan) { p.sources[0].hash = p.sources[1].hash },
	} {
		plan := planOf(t, small)
		change(plan)
		if _, err := plan.Open(files); err == nil || !strings.Contains(err.Error(), " has "+column+" ") {
			t.Fatalf("with another %s, the error is %v", column, err)
		}
	}
	if !bytes.Equal(before, must(os.ReadFile(files.Runs))(t)) {
		t.Error("the file has changed")
	}
}

func TestRefusesTheTracesOfAnotherSweep(t *testing.T) {
	plan, files := planOf(t, small), filesIn(t.TempDir(), "runs")
	complete(t, plan, files, Shard{})
	files.Runs += ".new"
	if _, err := plan.Open(files); err == nil || !strings.Contains(err.Error(), "which has no row") {
		t.Errorf("the error is %v", err)
	}
}

func TestAPanicIsARow(t *testing.T) {
	plan, files := planOf(t, small), filesIn(t.TempDir(), "runs")
	plan.variants[0].algorithm.Solve = func(*solve.Job) { panic("two\nlines") }
	complete(t, plan, files, Shard{})
	outcomes := map[string]int{}
	for _, r := range timeless(t, files.Runs) {
		outcomes[placements.cell(r, "error")]++
	}
	if diff := cmp.Diff(map[string]int{"": 8, "panic: two lines": 4}, outcomes); diff != "" {
		t.Error(diff)
	}
}

func TestAnInterruptedRunIsNoRow(t *testing.T) {
	plan := planOf(t, small)
	ctx, cancel := context.WithCancel(t.Context())
	plan.variants[1].algorithm.Solve = func(*solve.Job) { cancel() }
	store := must(plan.Open(filesIn(t.TempDir(), "runs")))(t)
	defer store.Close()
	err := store.Run(ctx, Options{Jobs: 1})
	if got := store.Tally(Shard{}); !errors.Is(err, context.Canceled) || got != (Tally{Planned: 12, Done: 2}) {
		t.Errorf("the error is %v, and the tally %+v", err, got)
	}
}

// BenchmarkOverhead reports the share of a sweep of 10,000 tiny runs that is spent outside solve.Run.
func BenchmarkOverhead(b *testing.B) {
	for name, algorithms := range map[string][]string{"ffd": {"ffd"}, "mixed": {"ffd", "bfd", "bat", "auto"}} {
		b.Run(name, func(b *testing.B) {
			suite := Suite{Algorithms: algorithms, Families: []string{"gao:vms=20:seed=1..10"},
				Seeds: 1000 / len(algorithms), Iterations: 1}
			var whole, inside float64
			for b.Loop() {
				files, began := Files{Runs: filepath.Join(b.TempDir(), "runs.csv")}, time.Now()
				store := must(planOf(b, suite).Open(files))(b)
				testkit.Check(b, errors.Join(store.Run(b.Context(), Options{Jobs: 1}), store.Close()))
				whole += time.Since(began).Seconds()
				for _, r := range rowsOf(b, files.Runs, placements.runsHeader) {
					inside += must(strconv.ParseFloat(placements.cell(r, "seconds"), 64))(b)
				}
			}
			b.ReportMetric(100*(1-inside/whole), "%outside")
			b.ReportMetric((whole-inside)*1e6/10_000/float64(b.N), "µs-outside/run")
		})
	}
}

func TestTwoSweepsOnOneFileDoEachRunOnce(t *testing.T) {
	plan, files := planOf(t, small), filesIn(t.TempDir(), "runs")
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			store, err := plan.Open(files)
			if err == nil {
				err = errors.Join(store.Run(t.Context(), Options{}), store.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	both.Wait()
	if rows := timeless(t, files.Runs); len(rows) != 12 {
		t.Errorf("%d rows, want 12", len(rows))
	}
}
