//go:build (!unix && !windows) || aix

package filelock

import "os"

func isTaken(*os.File) bool { return false }
