package external

import "syscall"

// dieWithParent covers the kill that vmpack cannot catch.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
