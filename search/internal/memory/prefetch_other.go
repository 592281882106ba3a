//go:build !amd64

package memory

import "unsafe"

// Prefetch starts loading the cache line at an address.
func Prefetch(unsafe.Pointer) {}

// PrefetchRun starts loading that many bytes from an address on.
func PrefetchRun(unsafe.Pointer, uintptr) {}
