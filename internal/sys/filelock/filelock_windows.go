package filelock

import (
	"math"
	"os"

	"golang.org/x/sys/windows"
)

// isTaken locks a byte far beyond the end, since Windows keeps readers out of what is locked.
func isTaken(file *os.File) bool {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	far := windows.Overlapped{OffsetHigh: math.MaxInt32}
	return windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &far) == windows.ERROR_LOCK_VIOLATION
}
