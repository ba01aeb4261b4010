//go:build unix

package external

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the program a process group, by which its children are found.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
}

func killTree(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // it fails if none is left
}
