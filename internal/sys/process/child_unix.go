//go:build unix

package process

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// lifeline is a pipe to which nothing is written. Its readers see its end when we are gone.
var lifeline struct {
	sync.Once
	read, write *os.File
}

// startWatcher starts the leader of a new process group, which kills the group when we
// are gone. No signal could tell a wrapper script's children that we were killed.
func startWatcher() (*exec.Cmd, error) {
	lifeline.Do(func() { lifeline.read, lifeline.write, _ = os.Pipe() })
	if lifeline.read == nil {
		return nil, syscall.EMFILE
	}
	watcher := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read nothing; kill -s KILL 0")
	watcher.Stdin, watcher.Dir, watcher.Env = lifeline.read, "/", []string{}
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return watcher, watcher.Start()
}

func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	leader := cmd // of a system without a shell, which has no wrapper scripts either
	if watcher, err := startWatcher(); err == nil {
		leader = watcher
		cmd.SysProcAttr.Pgid = watcher.Process.Pid
	}
	kill = sync.OnceFunc(func() {
		if leader.Process != nil {
			syscall.Kill(-leader.Process.Pid, syscall.SIGKILL)
		}
		if leader != cmd {
			leader.Wait()
		}
		// A program such as timeout makes a group of its own. While the program
		// lives, no other group can have its number.
		if cmd.Process != nil && cmd.Process.Signal(syscall.Signal(0)) == nil {
			syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			cmd.Process.Kill()
		}
	})
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}

// Shell returns a command that has the system's shell run a line.
func Shell(line string) *exec.Cmd { return exec.Command("sh", "-c", line) }
