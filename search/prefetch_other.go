//go:build !amd64

package search

import "unsafe"

// prefetch starts loading the cache line at an address.
func prefetch(unsafe.Pointer) {}

// prefetchRun starts loading that many bytes from an address on.
func prefetchRun(unsafe.Pointer, uintptr) {}
