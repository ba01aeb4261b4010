//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/benchmarks/sweep"
	"github.com/vmpack/vmpack/internal/cli"
	"github.com/vmpack/vmpack/internal/testkit"
)

var (
	shellBlock  = regexp.MustCompile("(?s)```sh\n(.*?)```")
	outputBlock = regexp.MustCompile("(?s)```text output\n(.*?)```")
	jsonBlock   = regexp.MustCompile("(?s)```json\n(.*?)```")
	invocation  = regexp.MustCompile(`(?m)^(?:vmpack|go run \.) (.*)$`)
	goBlock     = regexp.MustCompile("(?s)```go\n(.*?)```")
)

// TestDocumentedCommands runs each line of an "sh" block that starts with the command, page by page
// and in order, in a folder that holds the examples. They must print every line of the page's "text output" blocks.
func TestDocumentedCommands(t *testing.T) {
	pages, err := filepath.Glob(root + "/docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	ran := 0
	for _, page := range append(pages, root+"/README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			dir, text, printed := t.TempDir(), testkit.Text(t, page), ""
			testkit.Check(t, copyExamples(dir))
			for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
				for _, line := range invocation.FindAllStringSubmatch(strings.ReplaceAll(block[1], "\\\n", ""), -1) {
					command := exec.Command("bash", "-o", "pipefail", "-c", "vmpack "+line[1])
					command.Dir = dir
					out, err := command.CombinedOutput()
					printed += string(out)
					if err != nil {
						t.Errorf("%s: %v\n%.2000s", line[0], err, out)
					}
					ran++
				}
			}
			squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
			for _, block := range outputBlock.FindAllStringSubmatch(text, -1) {
				for line := range strings.Lines(block[1]) {
					if !strings.Contains(squeeze(printed), squeeze(line)) {
						t.Errorf("no command printed %q", line)
					}
				}
			}
		})
	}
	if ran == 0 {
		t.Error("found no commands")
	}
}

func TestDocumentedProgram(t *testing.T) {
	source := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(source, []byte(goBlock.FindStringSubmatch(testkit.Text(t, root+"/docs/library.md"))[1]),
		0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.Command("go", "run", source)
	command.Dir = root
	if out, err := command.CombinedOutput(); err != nil || !strings.Contains(string(out), "web-1 runs on") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestDocumentedSuite(t *testing.T) {
	suite, err := sweep.ReadSuite(strings.NewReader(jsonBlock.FindStringSubmatch(testkit.Text(t,
		root+"/docs/sweeps.md"))[1]), root+"/docs/suite.json")
	testkit.Check(t, err)
	_, err = sweep.NewPlan(suite, "v1")
	testkit.Check(t, err)
}

// TestEveryFlagIsDocumented runs the program within the test. That also links all of it into the test,
// without which go test would reuse the results of the other tests after the program has changed.
func TestEveryFlagIsDocumented(t *testing.T) {
	listed := func(pattern string, args ...string) [][]string {
		out := must(os.Create(filepath.Join(t.TempDir(), "help")))
		defer out.Close()
		cli.New(nil, out, out).Run(append([]string{"vmpack", "help"}, args...))
		return regexp.MustCompile(pattern).FindAllStringSubmatch(testkit.Text(t, out.Name()), -1)
	}
	docs, flags := "", 0
	for _, page := range must(filepath.Glob(root + "/docs/*.md")) {
		docs += testkit.Text(t, page)
	}
	for _, command := range listed(`(?m)^  ([a-z]+)  `) {
		for _, flag := range listed(`(?m)^  (-[a-z-]+) `, command[1]) {
			flags++
			if !regexp.MustCompile("[` ]" + flag[1] + "[` ]").MatchString(docs) {
				t.Errorf("no page tells of %s %s", command[1], flag[1])
			}
		}
	}
	if flags == 0 {
		t.Error("found no flags")
	}
}
