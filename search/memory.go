// Huge pages and prefetching speed up random access to large tables. Neither changes
// a result, and where the platform lacks the means they do nothing.

package search

import (
	"unsafe"

	"github.com/farsight/farsight/eval"
)

const hugePage = 2 << 20

// Memory returns how many bytes an [Engine] with these options takes.
func (o Options) Memory() int64 {
	hashMB := o.HashMB
	if hashMB <= 0 {
		hashMB = defaultHashMB
	}
	perThread := int64(unsafe.Sizeof(worker{}) + unsafe.Sizeof(eval.Evaluator{}))
	return int64(hashMB)<<20 + 2*hugePage + int64(max(o.Threads, 1))*perThread
}

// allocateTable returns n zero values for a table that is read at random. It asks
// for huge pages, which spare most such reads an address translation.
func allocateTable[T any](n int) []T {
	size := int(unsafe.Sizeof(*new(T)))
	room := make([]T, n+2*hugePage/size)
	skip := int(-uintptr(unsafe.Pointer(&room[0]))%hugePage) / size
	pages := (n*size + hugePage - 1) / hugePage
	adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&room[skip])), pages*hugePage))
	return room[skip : skip+n]
}
