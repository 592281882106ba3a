package sysmem

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
)

// A Budget is how many MiB the heap may hold. Zero is what the system allows.
type Budget int

// systemBudget is asked once, before the data has taken its share.
var systemBudget = sync.OnceValue(func() Budget { return Budget(min(roomMB(limits...), addressRoomMB())) })

// FullError is the refusal of data that has outgrown its budget.
type FullError struct{ UsedMB, BudgetMB int }

func (e *FullError) Error() string {
	return fmt.Sprintf("the data does not fit in memory: it takes %d MiB so far, and %d MiB can be used", e.UsedMB, e.BudgetMB)
}

// Check returns a [*FullError] if what is in use nearly fills the budget. Call it
// every few MiB while data is read.
func (b Budget) Check() error {
	const nearly = 0.85 // the rest is for garbage, so that it is not collected at every call
	if b == 0 {
		b = systemBudget()
	}
	if heapMB() < int(b) {
		return nil
	}
	runtime.GC()
	if used := heapMB(); float64(used) >= nearly*float64(b) {
		return &FullError{used, int(b)}
	}
	return nil
}

func heapMB() int {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64() >> 20)
}
