//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/internal/testkit"
)

const outsideTest = `package main

import (
	"testing"

	"github.com/vmpack/vmpack/algorithms/conformance"
)

func TestNextFit(t *testing.T) { conformance.Algorithm(t, nextFit) }
`

// TestAModuleOfItsOwn builds the command from the blocks of docs/extending.md, where internal packages are out of reach.
func TestAModuleOfItsOwn(t *testing.T) {
	dir, here := t.TempDir(), must(filepath.Abs(root))
	blocks := goBlock.FindAllStringSubmatch(testkit.Text(t, root+"/docs/extending.md"), -1)
	const module = "github.com/vmpack/vmpack"
	requirements := strings.Replace(testkit.Text(t, root+"/go.mod"), module, "example.org/mine", 1)
	for name, text := range map[string]string{
		"next.go": "package main\n" + blocks[0][1], "main.go": blocks[1][1], "next_test.go": outsideTest,
		"go.sum": testkit.Text(t, root+"/go.sum"),
		"go.mod": requirements + "require " + module + " v0.0.0\nreplace " + module + ` => "` + here + "\"\n",
	} {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for _, arguments := range []string{"test .",
		"run . sweep -algs ffd,next:tries=2/4 -iters 2 -gen gao:vms=20 -o runs.csv"} {
		command := exec.Command("go", strings.Fields(arguments)...)
		command.Dir = dir
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", arguments, err, out)
		}
	}
	if rows := testkit.Text(t, filepath.Join(dir, "runs.csv")); !strings.Contains(rows,
		",next tries=4,1,gao,20,feasible,") {
		t.Errorf("the rows lack the algorithm:\n%s", rows)
	}
}

func TestTheDocumentedScriptIsTheTestedOne(t *testing.T) {
	if !strings.Contains(testkit.Text(t, root+"/docs/exec.md"), testkit.Text(t, root+"/scripts/exec_algorithm.py")) {
		t.Error("docs/exec.md differs from scripts/exec_algorithm.py")
	}
}
