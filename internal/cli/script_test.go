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

	"github.com/vmpack/vmpack/internal/testkit"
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
	scripts, err := filepath.Abs(root + "/scripts")
	testkit.Check(t, err)
	_, err = os.ReadDir(scripts) // so that go test does not reuse its result after one has changed
	testkit.Check(t, err)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SCRIPTS", scripts)
			return copyExamples(env.WorkDir)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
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
