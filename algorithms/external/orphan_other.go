//go:build unix && !linux

package external

import "syscall"

// dieWithParent has no means here. An orphan finds its input closed.
func dieWithParent(*syscall.SysProcAttr) {}
