package search

import "syscall"

func adviseHugePages(region []byte) {
	_ = syscall.Madvise(region, syscall.MADV_HUGEPAGE) // only advice
}
