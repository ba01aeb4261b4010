//go:build linux

package growth_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
)

// built returns what runs a command line in the working directory and reports its peak memory. Linux starts
// that of a child at that of this process, so it means something only for the large instances.
func built(b *testing.B) func(b *testing.B, line string) {
	bin := filepath.Join(b.TempDir(), "vmpack")
	testkit.Check(b, exec.Command("go", "build", "-o", bin, "../..").Run())
	return func(b *testing.B, line string) {
		command := exec.Command(bin, strings.Fields(line)...)
		const partial = 3
		var out strings.Builder
		command.Stderr = &out
		if err := command.Run(); err != nil && command.ProcessState.ExitCode() != partial {
			b.Fatalf("%v\n%s", err, &out)
		}
		b.ReportMetric(float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MB")
	}
}

// BenchmarkCommands gives auto 1 s, and 5 s for a million VMs.
func BenchmarkCommands(b *testing.B) {
	vmpack := built(b)
	eachInstance(b, func(b *testing.B, spec *instance.Spec, vms int) {
		limit := "1s"
		if vms == million {
			limit = "5s"
		}
		b.Chdir(b.TempDir())
		file, err := os.Create("in.json")
		testkit.Check(b, err)
		testkit.Check(b, errors.Join(spec.WriteJSON(file), file.Close()))
		vmpack(b, "solve -alg ff -o ff.json in.json")
		for _, c := range [][2]string{
			{"check", "check in.json"},
			{"ffd", "solve -alg ffd -o out.json in.json"},
			{"auto", "solve -time " + limit + " -o out.json in.json"},
			{"verify", "check in.json ff.json"},
			{"report", "report -o out.html in.json ff.json"},
		} {
			b.Run(c[0], func(b *testing.B) {
				for b.Loop() {
					vmpack(b, c[1])
				}
			})
		}
	})
}

// BenchmarkInputCommands is [BenchmarkInputs] through the command.
func BenchmarkInputCommands(b *testing.B) {
	vmpack := built(b)
	eachInput(b, func(b *testing.B, in input, texts []string) {
		b.Chdir(b.TempDir())
		for i, name := range strings.Fields(in.names) {
			testkit.Check(b, os.WriteFile(name, []byte(texts[i]), 0o600))
		}
		for b.Loop() {
			vmpack(b, in.line+" "+in.names)
		}
	})
}
