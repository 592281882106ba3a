//go:build unix

package process

import (
	"os"
	"os/signal"
	"syscall"
)

func notify(continued chan<- os.Signal) { signal.Notify(continued, syscall.SIGCONT) }
