//go:build unix

package cli_test

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T, command *exec.Cmd) {
	t.Helper()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
}

func wantStatus(t *testing.T, command *exec.Cmd, want int) {
	t.Helper()
	if err := command.Wait(); command.ProcessState.ExitCode() != want {
		t.Fatalf("ended with %v, want the status %d", err, want)
	}
}

func TestASignalWritesTheBestSoFar(t *testing.T) {
	const instance = root + "/instances/small.json"
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		result := filepath.Join(t.TempDir(), "result.json")
		command := exec.CommandContext(t.Context(), "vmpack", "solve", "-alg", "bat", "-time", "1h", "-o", result, instance)
		terminal := must(pty.Start(command))
		defer terminal.Close()

		// The progress line tells when the search has an answer.
		screen := bufio.NewReader(terminal)
		for line := ""; !strings.Contains(line, " s  best "); {
			line = must(screen.ReadString('\r'))
		}
		if err := command.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		summary, _ := io.ReadAll(screen) // on Linux, a terminal ends with an error
		wantStatus(t, command, 0)
		if !bytes.Contains(summary, []byte("bat was interrupted after")) {
			t.Errorf("%v: the summary does not tell of it:\n%s", signal, summary)
		}
		if out, err := exec.Command("vmpack", "check", instance, result).CombinedOutput(); err != nil {
			t.Errorf("%v: %v\n%s", signal, err, out)
		}
	}
}

func TestASignalDuringReadingEndsAtOnce(t *testing.T) {
	command := exec.CommandContext(t.Context(), "vmpack", "solve", "-o", "result.json", "-")
	command.Dir = t.TempDir()
	stdin := must(command.StdinPipe())
	start(t, command)
	// This is more than a pipe holds, so the command is reading once it is written.
	must(io.WriteString(stdin, `{"meta": [`+strings.Repeat("0,", 1<<20)))
	if err := command.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	wantStatus(t, command, 143)
	if left := must(os.ReadDir(command.Dir)); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
}

func TestASecondSignalEndsAtOnce(t *testing.T) {
	command := exec.CommandContext(t.Context(), "vmpack", "solve", "-alg", "ff", "-")
	command.Stdin = strings.NewReader(`{"hosts": [{"id": "h", "capacity": {}}], "vms": [{"id": "v", "count": 100000, "demand": {}}]}`)
	stdout := must(command.StdoutPipe())
	start(t, command)
	// Nobody reads on, so the command is stuck in writing.
	must(stdout.Read(make([]byte, 1)))
	go func() {
		for command.Process.Signal(os.Interrupt) == nil {
			time.Sleep(20 * time.Millisecond)
		}
	}()
	wantStatus(t, command, 130)
}
