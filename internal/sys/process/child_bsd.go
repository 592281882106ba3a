//go:build unix && !linux

package process

import "syscall"

// dieWithParent can do nothing here. A child still sees the end of its input.
func dieWithParent(*syscall.SysProcAttr) {}
