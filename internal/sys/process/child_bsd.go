//go:build unix && !linux

package process

import "syscall"

// dieWithParent can do nothing here. The watcher of its group ends the child.
func dieWithParent(*syscall.SysProcAttr) {}
