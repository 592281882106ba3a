package search

import (
	"slices"
	"testing"
	"unsafe"
)

func TestATableIsEmptyAndBeginsOnAHugePage(t *testing.T) {
	type bucket [4]uint64
	const hugePage, perPage = 2 << 20, 2 << 20 / 32
	for _, n := range []int{1, perPage - 1, perPage, 2*perPage + 1} {
		table := allocateTable[bucket](n)
		// Prefetching is only a hint, so it may change nothing.
		prefetch(unsafe.Pointer(&table[n-1]))
		prefetchRun(unsafe.Pointer(&table[0]), uintptr(n)*unsafe.Sizeof(bucket{}))
		if len(table) != n || slices.ContainsFunc(table, func(b bucket) bool { return b != bucket{} }) {
			t.Errorf("asked for %d empty buckets, and got %d or some that are not empty", n, len(table))
		}
		if past := uintptr(unsafe.Pointer(&table[0])) % hugePage; past != 0 {
			t.Errorf("a table of %d begins %d bytes into a huge page", n, past)
		}
	}
}
