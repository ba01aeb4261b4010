package sweep

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
)

// small is a suite of 2 instances × 3 variants × 2 seeds.
var small = Suite{
	Algorithms: []string{"random", "bat:bats=2/3"}, Families: []string{"gao:vms=8/12"}, Seeds: 2, Iterations: 2,
	Weights: map[instance.Term]float64{instance.Hosts: 1, instance.Power: 0},
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		testkit.Check(tb, err)
		return value
	}
}

func planOf(tb testing.TB, s Suite) *Plan { return must(NewPlan(s, "v1"))(tb) }

func filesIn(dir, name string) Files {
	return Files{Runs: filepath.Join(dir, name+".csv"), Traces: filepath.Join(dir, name+".traces.csv")}
}

// complete runs what a shard lacks, and returns how many runs that were.
func complete(tb testing.TB, p *Plan, files Files, shard Shard) int {
	tb.Helper()
	store := must(p.Open(files))(tb)
	before := store.Tally(shard)
	testkit.Check(tb, store.Run(tb.Context(), Options{Shard: shard}))
	testkit.Check(tb, store.Close())
	return before.Planned - before.Done
}

func rowsOf(tb testing.TB, name string, header []string) []row {
	tb.Helper()
	rows, _, err := parseRows(must(os.ReadFile(name))(tb), header)
	testkit.Check(tb, err)
	return rows
}

// timeless returns the rows of a file of runs, sorted and without their times.
func timeless(tb testing.TB, name string) []row {
	rows := rowsOf(tb, name, placements.runsHeader)
	for _, r := range rows {
		r[slices.Index(placements.runsHeader,
			"seconds")], r[slices.Index(placements.runsHeader, "seconds_to_best")] = "", ""
	}
	slices.SortFunc(rows, slices.Compare)
	return rows
}

// checkTraces expects one trace for each run, which ends at its total.
func checkTraces(t *testing.T, files Files) {
	t.Helper()
	traces := byRun(rowsOf(t, files.Traces, placements.tracesHeader))
	total := func(point row) string { return point[slices.Index(placements.tracesHeader, "total")] }
	for _, r := range rowsOf(t, files.Runs, placements.runsHeader) {
		trace := traces[r.id()]
		ends := slices.IndexFunc(trace, func(point row) bool { return total(point) == placements.cell(r, "total") })
		if ends < 0 || ends != len(trace)-1 {
			t.Errorf("%v has the total %s and the trace %v", r.id(), placements.cell(r, "total"), trace)
		}
	}
}
