package store

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// isOnNetwork reports whether a folder may be shared with other machines.
func isOnNetwork(folder string) bool {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(folder) + `\`)
	return err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE
}
