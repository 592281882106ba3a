// Package filelock keeps two processes from working on one file at once.
package filelock

import "os"

// Try claims a file until it is closed or the process ends, and reports false if
// another holds the claim. Only those who ask are kept out. Where the system or the
// disk has no locks, everyone gets the claim.
func Try(file *os.File) bool { return !isTaken(file) }
