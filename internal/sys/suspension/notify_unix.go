//go:build unix

package suspension

import (
	"os"
	"os/signal"
	"syscall"
)

func notify(continued chan<- os.Signal) { signal.Notify(continued, syscall.SIGCONT) }
