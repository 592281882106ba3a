package memory

import "unsafe"

// Prefetch starts loading the cache line at an address.
//
//go:noescape
func Prefetch(address unsafe.Pointer)

// PrefetchRun starts loading that many bytes from an address on.
//
//go:noescape
func PrefetchRun(address unsafe.Pointer, bytes uintptr)
