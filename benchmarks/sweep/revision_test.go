package sweep

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/internal/testkit"
)

// stored holds the files of the first version, whose rows have neither evenness nor a revision.
const stored = "../../internal/cli/testdata/stored/1/"

func copyOfStored(t *testing.T, name string) Files {
	t.Helper()
	files := Files{Runs: filepath.Join(t.TempDir(), name)}
	testkit.Check(t, os.WriteFile(files.Runs, must(os.ReadFile(stored+name))(t), 0o600))
	return files
}

func storedPlan(t *testing.T, algorithms ...string) *Plan {
	t.Helper()
	suite := Suite{Algorithms: algorithms, Instances: []string{stored + "maintenance.json"}, Iterations: 2}
	return must(NewPlan(suite, "(devel)"))(t)
}

func TestAnOlderFileGoesOnWithItsOwnColumns(t *testing.T) {
	files, plan := copyOfStored(t, "placements.csv"), storedPlan(t, "ffd", "bfd")
	if first, second := complete(t, plan, files, Shard{}), complete(t, plan, files, Shard{}); first != 1 || second != 0 {
		t.Errorf("%d and then %d runs were done, want 1 and 0", first, second)
	}
	merged := Files{Runs: filepath.Join(t.TempDir(), "merged.csv")}
	store := must(plan.Open(merged))(t)
	testkit.Check(t, store.Merge(filepath.Dir(files.Runs)))
	testkit.Check(t, store.Close())
	rows := rowsOf(t, merged.Runs, placements.runsHeader)
	if len(rows) != 2 {
		t.Fatalf("%d rows, want 2", len(rows))
	}
	for _, r := range rows {
		if plan.cell(r, "evenness") != "" || plan.cell(r, "waste") == "" || plan.cell(r, "version") != "(devel)" {
			t.Errorf("cells have shifted: %q", r)
		}
	}
}

func TestRefusesRowsOfAnotherRevision(t *testing.T) {
	policies := func(grid string) *Plan {
		return must(NewPlan(Suite{Policies: []string{grid}, Instances: []string{stored + "day.json"}}, "(devel)"))(t)
	}
	for name, plan := range map[string]*Plan{
		"placements.csv":  storedPlan(t, "auto"),
		"simulations.csv": policies("auto:margin=2"), // the file has auto with other parameters
	} {
		files := copyOfStored(t, name)
		_, openErr := plan.Open(files)
		store := must(plan.Open(Files{Runs: filepath.Join(t.TempDir(), "merged.csv")}))(t)
		for _, err := range []error{openErr, store.Merge(filepath.Dir(files.Runs))} {
			if err == nil || !strings.Contains(err.Error(), "is from another revision of auto") {
				t.Errorf("%s: the error is %v", name, err)
			}
		}
		testkit.Check(t, store.Close())
	}
}

func TestAPolicyHasTheRevisionOfItsPlacer(t *testing.T) {
	plan := planOf(t, Suite{Policies: []string{"dvfs:alg=ff/auto"}, Families: []string{"traces"}})
	first, second := plan.variants[0].parameters, plan.variants[1].parameters
	if revisionIn(first) != 0 || revisionIn(second) == 0 {
		t.Errorf("the parameters are %q and %q", first, second)
	}
}

func TestARowMayLackANewParameter(t *testing.T) {
	plan, files := planOf(t, small), filesIn(t.TempDir(), "runs")
	complete(t, plan, files, Shard{0, 2})
	plan.variants[1].parameters = "added=1 " + plan.variants[1].parameters
	if rest := complete(t, plan, files, Shard{}); rest != 6 {
		t.Errorf("%d runs were done, want 6", rest)
	}
}
