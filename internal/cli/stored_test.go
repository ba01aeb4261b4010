package cli_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestStoredFilesStillOpen uses the files that each version of the formats wrote. They must never be changed.
func TestStoredFilesStillOpen(t *testing.T) {
	versions, err := filepath.Glob("testdata/stored/*")
	if err != nil || len(versions) == 0 {
		t.Fatalf("no stored files: %v", err)
	}
	for _, folder := range versions {
		for _, line := range []string{
			"check maintenance.json maintenance.result.json.gz",
			"check balance.json balance.result.json.gz", // with the price of a move that version 1 chose
			"report day.json day.result.json.gz",
			"report tasks.json tasks.result.json.gz",
			"simulate day.json",
			"simulate tasks.json",
			"compare -format html -traces placements.traces.csv.gz placements.csv",
			"compare -format html -traces simulations.traces.csv.gz simulations.csv",
			"sweep -suite suite.json -o",
		} {
			args := strings.Fields(line)
			if strings.HasSuffix(line, "-o") {
				args = append(args, filepath.Join(t.TempDir(), "runs.csv"))
			}
			command := exec.Command("vmpack", args...)
			command.Dir = folder
			if out, err := command.CombinedOutput(); err != nil {
				t.Errorf("%s: %s: %v\n%.2000s", folder, line, err, out)
			}
		}
	}
}
