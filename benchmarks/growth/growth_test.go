// Package growth_test times the library and the command on instances of growing size and odd shapes. All of it takes
// most of an hour, so pick a part:
//
//	go test ./benchmarks/growth -run '^$' -benchtime 1x -timeout 0 -bench 'Algorithms/measured/10000$/'
package growth_test

import (
	"bytes"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/vmpack/vmpack/algorithms"
	"github.com/vmpack/vmpack/algorithms/greedy"
	"github.com/vmpack/vmpack/algorithms/policies"
	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/cli/report"
	"github.com/vmpack/vmpack/internal/testkit"
	"github.com/vmpack/vmpack/solve"
	"github.com/vmpack/vmpack/solve/simulate"
)

var sizes = []int{100, 10_000, 100_000, million}

func eachInstance(b *testing.B, run func(b *testing.B, spec *instance.Spec, vms int)) {
	for _, s := range shapes {
		for _, vms := range sizes {
			if vms <= s.most {
				b.Run(fmt.Sprint(s.name, "/", vms), func(b *testing.B) { run(b, s.spec(b, vms), vms) })
			}
		}
	}
}

func timed(b *testing.B, name string, step func() error) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			testkit.Check(b, step())
		}
	})
}

func TestEveryShapeIsValid(t *testing.T) {
	for _, s := range shapes {
		if in, err := s.spec(t, sizes[0]).Build(); err != nil || len(in.VMs) != sizes[0] {
			t.Errorf("%s: %v", s.name, err)
		}
	}
}

// BenchmarkAlgorithms times the first complete answer, which is all that may overrun a time limit.
func BenchmarkAlgorithms(b *testing.B) {
	eachInstance(b, func(b *testing.B, spec *instance.Spec, _ int) {
		in, err := spec.Build()
		testkit.Check(b, err)
		for _, alg := range algorithms.All() {
			timed(b, alg.Name, func() error {
				_, err := solve.Run(b.Context(), in, alg, solve.Options{Time: time.Millisecond})
				return err
			})
		}
	})
}

func BenchmarkFiles(b *testing.B) {
	eachInstance(b, func(b *testing.B, spec *instance.Spec, _ int) {
		var text, answer bytes.Buffer
		in, err := spec.Build()
		testkit.Check(b, err)
		result := testkit.Solve(b, in, greedy.FirstFit, solve.Options{})
		testkit.Check(b, spec.WriteJSON(&text))
		testkit.Check(b, result.WriteJSON(&answer))
		timed(b, "write-instance", func() error { return spec.WriteJSON(io.Discard) })
		timed(b, "read-instance", func() error { _, err := instance.Read(bytes.NewReader(text.Bytes()), ""); return err })
		timed(b, "write-result", func() error { return result.WriteJSON(io.Discard) })
		timed(b, "read-result", func() error {
			_,
				err := solve.ReadResult(bytes.NewReader(answer.Bytes()), "", in, nil)
			return err
		})
		timed(b, "report", func() error { return report.HTML(io.Discard, result) })
	})
}

func BenchmarkSimulations(b *testing.B) {
	for _, workload := range []struct {
		name, family string
		vms          []int
		settings     func(vms int) map[string]string
	}{
		{"cpu-only", "traces", sizes[:3], func(int) map[string]string { return map[string]string{"resources": "cpu"} }},
		{"all-resources", "traces", sizes[:3], func(int) map[string]string { return nil }},
		{"mqlb", "mqlb", []int{1000, 10_000}, hundredTasksEach},
		{"deadline", "deadline", []int{1000, 10_000}, hundredTasksEach},
		{"npfr", "npfr", []int{1000, 10_000}, hundredTasksEach},
	} {
		for _, vms := range workload.vms {
			b.Run(fmt.Sprint(workload.name, "/", vms), func(b *testing.B) {
				in := testkit.Generated(b, workload.family, vms, 9, workload.settings(vms))
				for _, policy := range policies.All() {
					if policy.Tasks == (in.Timeline == nil) {
						timed(b, policy.Name, func() error {
							_,
								err := simulate.Run(b.Context(), in, policy, simulate.Options{})
							return err
						})
					}
				}
			})
		}
	}
}

func hundredTasksEach(vms int) map[string]string {
	return map[string]string{"tasks": fmt.Sprint(100 * vms)}
}
