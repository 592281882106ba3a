//go:build !unix

package child

import (
	"os"
	"os/exec"
)

// Isolate can do nothing here.
func Isolate(*exec.Cmd) {}

// Kill kills the process alone.
func Kill(p *os.Process) { p.Kill() }
