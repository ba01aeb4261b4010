//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	invocation = regexp.MustCompile(`(?m)^(?:vmpack|go run \.) (.*)$`)
	goBlock    = regexp.MustCompile("(?s)```go\n(.*?)```")
)

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// TestDocumentedCommands runs each line of an "sh" block that starts with the command, page by page
// and in order, in a folder that holds the examples.
func TestDocumentedCommands(t *testing.T) {
	pages, err := filepath.Glob(root + "/docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	ran := 0
	for _, page := range append(pages, root+"/README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			dir := t.TempDir()
			if err := copyExamples(dir); err != nil {
				t.Fatal(err)
			}
			for _, block := range shellBlock.FindAllStringSubmatch(readPage(t, page), -1) {
				for _, line := range invocation.FindAllStringSubmatch(strings.ReplaceAll(block[1], "\\\n", ""), -1) {
					command := exec.Command("bash", "-o", "pipefail", "-c", "vmpack "+line[1])
					command.Dir = dir
					if out, err := command.CombinedOutput(); err != nil {
						t.Errorf("%s: %v\n%.2000s", line[0], err, out)
					}
					ran++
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
	if err := os.WriteFile(source, []byte(goBlock.FindStringSubmatch(readPage(t, root+"/docs/library.md"))[1]), 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.Command("go", "run", source)
	command.Dir = root
	if out, err := command.CombinedOutput(); err != nil || !strings.Contains(string(out), "web-1 runs on") {
		t.Errorf("%v\n%s", err, out)
	}
}
