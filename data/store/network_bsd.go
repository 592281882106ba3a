//go:build darwin || freebsd

package store

import "golang.org/x/sys/unix"

// isOnNetwork reports whether a folder may be shared with other machines.
func isOnNetwork(folder string) bool {
	var info unix.Statfs_t
	return unix.Statfs(folder, &info) == nil && info.Flags&unix.MNT_LOCAL == 0
}
