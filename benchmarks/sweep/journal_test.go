package sweep

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/sync/errgroup"

	"github.com/vmpack/vmpack/internal/testkit"
)

var endings = []string{".csv", ".csv.gz", ".csv.zst"}

// runsIn returns the rows of each run in a file, which may be compressed.
func runsIn(t *testing.T, name string, header []string) map[runID][]row {
	t.Helper()
	var content bytes.Buffer
	testkit.Check(t, copyText(&content, name))
	rows, _, err := parseRows(content.Bytes(), header)
	testkit.Check(t, err)
	return byRun(rows)
}

// relay has three sweeps do a shard each: the second waits for the first, and the third comes as the first ends.
// They reach the files by the given names in turn.
func relay(t *testing.T, names ...Files) {
	t.Helper()
	plan := planOf(t, small)
	sweep := func(shard int) error {
		store, err := plan.Open(names[shard%len(names)])
		if err != nil {
			return err
		}
		return errors.Join(store.Run(t.Context(), Options{Shard: Shard{shard, 3}}), store.Close())
	}
	first := must(plan.Open(names[0]))(t)
	var second errgroup.Group
	second.Go(func() error { return sweep(1) })
	err := errors.Join(first.Run(t.Context(), Options{Shard: Shard{0, 3}}), first.Close())
	testkit.Check(t, errors.Join(err, sweep(2), second.Wait()))

	if runs := runsIn(t, names[0].Runs, placements.runsHeader); len(runs) != 12 {
		t.Fatalf("%d runs have a row, want 12", len(runs))
	}
	if names[0].Traces == "" {
		return
	}
	if traces := runsIn(t, names[0].Traces, placements.tracesHeader); len(traces) != 12 {
		t.Fatalf("%d runs have a trace, want 12", len(traces))
	}
}

func TestSweepsThatOverlapLoseNoRow(t *testing.T) {
	for _, ending := range endings {
		t.Run(ending, func(t *testing.T) {
			for range 5 { // the scheduler decides how they meet
				dir := t.TempDir()
				relay(t, Files{Runs: filepath.Join(dir, "alone"+ending)})
				relay(t, Files{Runs: filepath.Join(dir, "runs"+ending), Traces: filepath.Join(dir, "traces"+ending)})
			}
		})
	}
}

func TestSweepsThroughALinkLoseNoRow(t *testing.T) {
	for _, ending := range endings {
		t.Run(ending, func(t *testing.T) {
			file, link := filepath.Join(t.TempDir(), "runs"+ending), filepath.Join(t.TempDir(), "latest"+ending)
			testkit.Check(t, os.Symlink(file, link))
			relay(t, Files{Runs: file}, Files{Runs: link})
		})
	}
}

func TestRunsAndTracesMayNotBeOneFileUnderTwoNames(t *testing.T) {
	for _, ending := range endings {
		dir := t.TempDir()
		files := Files{Runs: filepath.Join(dir, "runs"+ending), Traces: filepath.Join(dir, "link"+ending)}
		testkit.Check(t, os.Symlink(files.Runs, files.Traces))
		_, err := planOf(t, small).Open(files)
		if !errors.Is(err, errOneFile) {
			t.Errorf("%s: the error is %v", ending, err)
		}
	}
}

// A shared lock meets on any system the refusal that a plain read meets on Windows.
func TestRowsCanBeReadDuringASweep(t *testing.T) {
	files := filesIn(t.TempDir(), "runs")
	store := must(planOf(t, small).Open(files))(t)
	defer store.Close()
	testkit.Check(t, store.Run(t.Context(), Options{}))
	if lines := bytes.Count(must(lockedfile.Read(files.Runs))(t), []byte("\n")); lines != 13 {
		t.Errorf("%d lines, want 13", lines)
	}
}

func TestResumesTheTextThatAKilledSweepLeftOfAnArchive(t *testing.T) {
	plan, dir := planOf(t, small), t.TempDir()
	archive := Files{Runs: filepath.Join(dir, "runs.csv.gz")}
	complete(t, plan, archive, Shard{0, 4})
	complete(t, plan, Files{Runs: archive.Runs + ".part"}, Shard{0, 2})
	ran := complete(t, plan, archive, Shard{})
	if runs := runsIn(t, archive.Runs, placements.runsHeader); ran != 6 || len(runs) != 12 {
		t.Errorf("%d runs were done and %d have a row, want 6 and 12", ran, len(runs))
	}
}
