package search

import "unsafe"

// prefetch starts loading the cache line at an address.
//
//go:noescape
func prefetch(address unsafe.Pointer)

// prefetchRun starts loading that many bytes from an address on.
//
//go:noescape
func prefetchRun(address unsafe.Pointer, bytes uintptr)
