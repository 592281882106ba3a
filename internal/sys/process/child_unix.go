//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// Start starts a command in a process group of its own. Ctrl-C then reaches us
// alone, and kill ends the children of a wrapper script too. Those that are gone
// already are no error.
func Start(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() {
		syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		cmd.Process.Kill()
	}, nil
}

// Shell returns a command that has the system's shell run a line.
func Shell(line string) *exec.Cmd { return exec.Command("sh", "-c", line) }
