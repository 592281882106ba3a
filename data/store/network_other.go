//go:build !linux && !darwin && !freebsd && !windows

package store

// isOnNetwork cannot tell on this system, and gives the answer that is always safe.
func isOnNetwork(string) bool { return true }
