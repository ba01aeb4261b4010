package external

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// isolate keeps Ctrl-C from the program, which would look like a crash.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killTree does nothing once the program has been waited for, since its number may be another's by then.
func killTree(p *os.Process) {
	_ = p.WithHandle(func(uintptr) { _ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run() })
	_ = p.Kill()
}
