//go:build unix

package cli_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/vmpack/vmpack/internal/testkit"
)

func TestNamesCannotSteerATerminal(t *testing.T) {
	// The name is long enough for a buffer to end within one of its characters.
	wide := strings.Repeat("主", 3000)
	raw, spelled := "a\x1b[2J\u009b\u202e"+wide, `a\u001b[2J\u009b\u202e`+wide
	dir := t.TempDir()
	for name, text := range map[string]string{
		"move.json": `{"hosts": [{"id": "g", "capacity": {"cpu": 1}, "state": "drain"},
			{"id": "h", "capacity": {"cpu": 1}}],
			"vms": [{"id": "` + spelled + `", "demand": {"cpu": 1}, "host": "g"}]}`,
		"tasks.json": `{"hosts": [{"id": "h", "capacity": {"cpu": 1}, "power": "p"}],
			"power_curves": {"p": {"idle": 1, "max": 2}},
			"vms": [{"id": "` + spelled + `", "demand": {"cpu": 1}}],
			"tasks": [{"id": "t", "arrival": 0, "length": 1}]}`,
		"runs.csv":  "instance,algorithm,total\ni," + raw + ",1\ni,b,2\n",
		"times.csv": "node,seconds\n" + strings.Repeat(raw+",1\n", 10),
	} {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for _, line := range []string{
		"solve -alg ff -quiet -plan - -o result.json move.json",
		"solve -alg ff -quiet -plan /dev/tty -o result.json move.json",
		"simulate -quiet -schedule - -o result.json tasks.json",
		"compare -format csv runs.csv",
		"predict times.csv times.csv",
	} {
		command := func() *exec.Cmd {
			command := exec.CommandContext(t.Context(), "vmpack", strings.Fields(line)...)
			command.Dir = dir
			return command
		}
		shown := command()
		terminal := must(pty.Start(shown))
		screen, _ := io.ReadAll(terminal) // on Linux, a terminal ends with an error
		terminal.Close()
		if strings.ContainsAny(string(screen), "\x1b\u009b\u202e") || !strings.Contains(string(screen), spelled) {
			t.Errorf("%s shows %.300q", line, screen)
		}
		wantStatus(t, shown, 0)
		if strings.Contains(line, "/dev/tty") {
			continue
		}
		if piped := must(command().Output()); !strings.Contains(string(piped), raw) {
			t.Errorf("%s writes %.300q to a pipe", line, piped)
		}
	}
}
