//go:build linux

package growth_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/vmpack/vmpack/instance"
	"github.com/vmpack/vmpack/internal/testkit"
)

// BenchmarkCommands gives auto 1 s, and 5 s for a million VMs. Linux starts the peak memory of a child
// at that of this process, so it means something only for the large instances.
func BenchmarkCommands(b *testing.B) {
	bin := filepath.Join(b.TempDir(), "vmpack")
	testkit.Check(b, exec.Command("go", "build", "-o", bin, "../..").Run())
	eachInstance(b, func(b *testing.B, spec *instance.Spec, vms int) {
		dir, limit := b.TempDir(), "1s"
		if vms == million {
			limit = "5s"
		}
		file, err := os.Create(filepath.Join(dir, "in.json"))
		testkit.Check(b, err)
		testkit.Check(b, spec.WriteJSON(file))
		testkit.Check(b, file.Close())
		vmpack := func(b *testing.B, line string) {
			command := exec.Command(bin, strings.Fields(line)...)
			command.Dir = dir
			const partial = 3
			if out, err := command.CombinedOutput(); err != nil && command.ProcessState.ExitCode() != partial {
				b.Fatalf("%v\n%s", err, out)
			}
			b.ReportMetric(float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MB")
		}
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
