//go:build !(linux || darwin || freebsd)

package lab

import "time"

const clockName = "wall time"

// threadTime falls back on the wall clock, where a thread has no fine one of its own.
func threadTime() time.Duration { return time.Duration(time.Now().UnixNano()) }
