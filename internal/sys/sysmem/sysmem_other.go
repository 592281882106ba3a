//go:build !linux

package sysmem

func totalBytes() uint64 { return 0 }
