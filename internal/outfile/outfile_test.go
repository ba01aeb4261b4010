package outfile_test

import (
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vmpack/vmpack/internal/outfile"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// setUp enters a folder that holds the file "old".
func setUp(t *testing.T) {
	t.Chdir(t.TempDir())
	ok(t, os.WriteFile("old", []byte("before"), 0o640))
}

func prepare(t *testing.T, name string) *outfile.File {
	t.Helper()
	file, err := outfile.Prepare(name)
	ok(t, err)
	return file
}

func writeAfter(w io.Writer) error {
	_, err := io.WriteString(w, "after")
	return err
}

// wantFolder compares the content of each file, and the target of each link.
func wantFolder(t *testing.T, want map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	ok(t, err)
	got := map[string]string{}
	for _, entry := range entries {
		got[entry.Name()], err = os.Readlink(entry.Name())
		if err != nil {
			content, err := os.ReadFile(entry.Name())
			ok(t, err)
			got[entry.Name()] = string(content)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestNothingChangesBeforeWrite(t *testing.T) {
	setUp(t)
	long := strings.Repeat("n", 250)
	existing, fresh := prepare(t, "old"), prepare(t, long)
	wantFolder(t, map[string]string{"old": "before"})
	ok(t, existing.Write(writeAfter))
	ok(t, fresh.Write(writeAfter))
	wantFolder(t, map[string]string{"old": "after", long: "after"})
}

func TestAFailedWriteLeavesNoTrace(t *testing.T) {
	setUp(t)
	broken := errors.New("broken")
	err := prepare(t, "old").Write(func(w io.Writer) error { return errors.Join(writeAfter(w), broken) })
	if !errors.Is(err, broken) {
		t.Errorf("got %v, want %v", err, broken)
	}
	wantFolder(t, map[string]string{"old": "before"})
}

func TestAbandonCleansUpAtOnce(t *testing.T) {
	setUp(t)
	file := prepare(t, "old")
	during := file.Write(func(w io.Writer) error {
		ok(t, writeAfter(w))
		file.Abandon()
		wantFolder(t, map[string]string{"old": "before"})
		return nil
	})
	if later := file.Write(writeAfter); during == nil || later == nil {
		t.Errorf("the writes gave %v and %v, want two errors", during, later)
	}
	wantFolder(t, map[string]string{"old": "before"})
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and Unix permissions")
	}
	setUp(t)
	ok(t, os.Chmod("old", 0o660))
	for link, target := range map[string]string{"link": "old", "chain": "link", "dangling": "new"} {
		ok(t, os.Symlink(target, link))
	}
	ok(t, prepare(t, "chain").Write(writeAfter))
	ok(t, prepare(t, "dangling").Write(writeAfter))
	wantFolder(t, map[string]string{"old": "after", "new": "after", "link": "old", "chain": "link", "dangling": "new"})
	if info, err := os.Stat("old"); err != nil || info.Mode() != 0o660 {
		t.Errorf("got %v and %v, want the mode rw-rw----", info, err)
	}
}
