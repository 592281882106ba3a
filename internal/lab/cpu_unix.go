//go:build linux || darwin || freebsd

package lab

import (
	"time"

	"golang.org/x/sys/unix"
)

const clockName = "CPU time"

// threadTime returns the processor time that the calling thread has used, so
// that other work on the machine does not count.
func threadTime() time.Duration {
	var now unix.Timespec
	if unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) != nil {
		return time.Duration(time.Now().UnixNano())
	}
	return time.Duration(now.Nano())
}
