//go:build unix && !aix

package filelock

import (
	"os"

	"golang.org/x/sys/unix"
)

func isTaken(file *os.File) bool {
	return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == unix.EWOULDBLOCK
}
