//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// Isolate gives the child a process group of its own. Ctrl-C then reaches us
// alone, and the children of a wrapper script can be ended with it.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
}

// Kill kills the process and its group. Those that are gone already are
// no error.
func Kill(p *os.Process) {
	syscall.Kill(-p.Pid, syscall.SIGKILL)
	p.Kill()
}
