//go:build unix

package sweep

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/vmpack/vmpack/internal/testkit"
)

// planOfFiles plans one run on each of the named files, which it writes with different contents.
func planOfFiles(t *testing.T, names ...string) *Plan {
	t.Helper()
	dir := t.TempDir()
	for i, name := range names {
		text := `{"hosts": [{"id": "h", "capacity": {}}], "vms": [{"id": "` + string(rune('a'+i)) + `", "demand": {}}]}`
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return planOf(t, Suite{Algorithms: []string{"ff"}, Instances: []string{dir}})
}

func TestNamesThatDifferByALineEndResume(t *testing.T) {
	plan, files := planOfFiles(t, "a b.json", "a\nb.json", "a\rb.json", "a\r\nb.json"), filesIn(t.TempDir(), "runs")
	for i, shard := range []Shard{{0, 2}, {}, {}} {
		if ran, want := complete(t, plan, files, shard), []int{2, 2, 0}[i]; ran != want {
			t.Errorf("sweep %d did %d runs, want %d", i, ran, want)
		}
	}
}

// Stored rows know the instance by this name.
func TestALineEndInANameIsASpace(t *testing.T) {
	if got := planOfFiles(t, "a\nb.json").sources[0].name; got != "a b" {
		t.Errorf("the name is %q", got)
	}
}
