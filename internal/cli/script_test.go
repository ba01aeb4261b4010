package cli_test

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	_ "github.com/vmpack/vmpack/internal/cli" // so that a change in it invalidates cached test results
)

const root = "../.."

// TestMain puts the real command on the PATH.
func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "vmpack-bin")
	if err != nil {
		log.Fatal(err)
	}
	if out, err := exec.Command("go", "build", "-o", bin, root).CombinedOutput(); err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
	defer os.RemoveAll(bin)
	os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	m.Run()
}

func copyExamples(dir string) error {
	return os.CopyFS(filepath.Join(dir, "instances"), os.DirFS(filepath.Join(root, "instances")))
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/script",
		Setup: func(env *testscript.Env) error { return copyExamples(env.WorkDir) },
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

// status N COMMAND... runs a command and expects the exit status N.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
