//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMB returns the most memory that a finished child had resident. Linux starts
// that count from the parent's own peak, so this program streams its files.
func peakMB(child *os.ProcessState) float64 {
	unit := 1024.0
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	return float64(child.SysUsage().(*syscall.Rusage).Maxrss) * unit / million
}
