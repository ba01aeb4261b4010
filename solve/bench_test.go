package solve_test

import (
	"io"
	"strings"
	"testing"

	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/instance/generate"
	"github.com/vmpack/vmpack/solve"
)

// eachMillion benchmarks a step on results for a million VMs that all differ.
func eachMillion(b *testing.B, step func(*testing.B, *solve.Result)) {
	family, err := generate.Lookup("cloud")
	if err != nil {
		b.Fatal(err)
	}
	for _, shape := range []struct {
		name, tied, running string
		search              func(*solve.Job)
	}{
		{"placed", "0", "0", greedy.FirstFit.Solve},
		{"rules and traffic", "0.5", "0", greedy.FirstFit.Solve},
		{"running", "0.5", "1", greedy.FirstFit.Solve},
		{"unplaced", "0.5", "0", func(*solve.Job) {}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			spec, err := family.Spec(1_000_000, 1, map[string]string{"sizes": "measured",
				"rules": shape.tied, "traffic": shape.tied, "running": shape.running})
			if err != nil {
				b.Fatal(err)
			}
			in, err := spec.Build()
			if err != nil {
				b.Fatal(err)
			}
			step(b, run(b, in, solve.Options{}, shape.search))
		})
	}
}

// BenchmarkCheck includes building the problem, which Run has done before the search.
func BenchmarkCheck(b *testing.B) {
	eachMillion(b, func(b *testing.B, r *solve.Result) {
		for b.Loop() {
			verdictOf(b, r.Instance, r.Assignment...)
		}
	})
}

func BenchmarkWriteJSON(b *testing.B) {
	eachMillion(b, func(b *testing.B, r *solve.Result) {
		for b.Loop() {
			if err := r.WriteJSON(io.Discard); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkReadClaim(b *testing.B) {
	eachMillion(b, func(b *testing.B, r *solve.Result) {
		text := written(b, r)
		for b.Loop() {
			if _, err := solve.ReadClaim(strings.NewReader(text), "", r.Instance); err != nil {
				b.Fatal(err)
			}
		}
	})
}
