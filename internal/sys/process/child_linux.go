package process

import "syscall"

// dieWithParent ends the child when we are killed, even if it has left its group.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
