package process

import "syscall"

// dieWithParent ends the child even if we are killed without warning.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
