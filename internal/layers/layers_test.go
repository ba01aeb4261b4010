// Package layers_test holds the module's imports to one direction.
package layers_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/vmpack/vmpack/"

// layers lists folders from the top down. A folder that is not listed belongs to its parent's layer.
var layers = [][]string{
	{".", "benchmarks/command"},
	{"internal/cli", "internal/testkit", "algorithms/conformance", "algorithms/internal/pricing/pricingtest"},
	{"internal/cli/report"},
	{"benchmarks"},
	{"algorithms/policies"},
	{"algorithms/consolidate", "algorithms/tasks"},
	{"algorithms"},
	{"algorithms/internal"},
	{"solve/simulate"},
	{"solve"},
	{"solve/result"},
	{"solve/explain"},
	{"solve/check"},
	{"instance/inventory"}, // it tries host failures to decide on failover
	{"solve/plan", "solve/bound", "solve/mps"},
	{"solve/placement"},
	{"instance/formats", "instance/generate", "instance/workload"},
	{"instance"},
	{"instance/topology"},
	{"internal"},
}

// registries are imported only from the layers above them: what they list must not know them.
var registries = []string{"algorithms", "algorithms/policies"}

func layerOf(folder string) int {
	if i := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, folder) }); i >= 0 {
		return i
	}
	return layerOf(path.Dir(folder))
}

func mayImport(folder, imported string) bool {
	if slices.Contains(registries, imported) {
		return layerOf(folder) <= layerOf("algorithms/policies")
	}
	return layerOf(folder) <= layerOf(imported)
}

func TestNothingImportsUpwards(t *testing.T) {
	t.Chdir("../..")
	imports := 0
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, own := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if !own {
				continue
			}
			imports++
			if !mayImport(path.Dir(name), imported) {
				t.Errorf("%s imports %s, which is above it", name, imported)
			}
		}
		return nil
	})
	if err != nil || imports == 0 {
		t.Fatalf("found %d imports: %v", imports, err)
	}
}
