package algorithms_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/solve"
)

func TestNamed(t *testing.T) {
	if _, err := algorithms.Named(algorithms.Default); err != nil {
		t.Error(err)
	}
	_, unknown := algorithms.Named("quickest")
	for _, want := range algorithms.All() {
		if got, err := algorithms.Named(want.Name); err != nil || got.Summary != want.Summary {
			t.Errorf("Named(%q) = %q, %v; want %q", want.Name, got.Summary, err, want.Summary)
		}
		if unknown == nil || !strings.Contains(unknown.Error(), " "+want.Name) {
			t.Errorf("the error for an unknown name does not list %s: %v", want.Name, unknown)
		}
	}
}

func TestDefaultsAreInRange(t *testing.T) {
	for _, algorithm := range algorithms.All() {
		settings := map[string]string{}
		for _, parameter := range algorithm.Parameters {
			settings[parameter.Name] = fmt.Sprint(parameter.DefaultValue())
		}
		if err := (solve.Options{Settings: settings}).Validate(algorithm); err != nil {
			t.Errorf("%s: %v", algorithm.Name, err)
		}
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestGuideShowsTheExampleThatIsTested(t *testing.T) {
	example := strings.TrimPrefix(readText(t, "nextfit_test.go"), "package algorithms_test\n\n")
	if !strings.Contains(readText(t, "../docs/extending.md"), "```go\n"+example+"```") {
		t.Error("the example in docs/extending.md differs from nextfit_test.go")
	}
}
