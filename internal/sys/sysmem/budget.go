package sysmem

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

// A Budget is how many MiB the heap may hold. Zero is what the system allows.
type Budget int

// The system is asked once, before any data has taken its share.
var (
	// physicalMB is shared with the programs that we start, but addresses are not.
	physicalMB = sync.OnceValue(func() int { return roomMB(limits...) })
	addressMB  = sync.OnceValue(addressRoomMB)
)

var (
	// reservedMB is what the tables of our child processes take.
	reservedMB atomic.Int64
	// allocating keeps two goroutines from both taking the last room.
	allocating sync.Mutex
)

func systemBudget() Budget { return Budget(min(physicalMB()-int(reservedMB.Load()), addressMB())) }

// Total returns how many bytes all tables and data may take together.
func Total() int64 { return int64(systemBudget()) << 20 }

// LimitGarbage has garbage collected before it fills the room that the budget leaves.
// Go otherwise lets the heap grow to twice what is in use. A program calls it first of all.
func LimitGarbage() {
	const least = 64 << 20
	limit := max(Total(), least)
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), limit+limit/8))
}

// CollectOften keeps a large heap from growing to twice the size of its data, until restore is called.
// That is cheap for data without pointers. A small heap is left alone, since it would be collected all the time.
func CollectOften() (restore func()) {
	const gcPercent, largeMB, interval = 15, 192, 20 * time.Millisecond
	done := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for heapMB() < largeMB {
			select {
			case <-done:
				return
			case <-time.After(interval):
			}
		}
		defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))
		<-done
	})
	return func() {
		close(done)
		watcher.Wait()
	}
}

// FullError is the refusal of what does not fit in a budget.
type FullError struct {
	// What needs NeededMB on top of what is used. It is "" for data that has grown too large.
	What                       string
	NeededMB, UsedMB, BudgetMB int
}

func (e *FullError) Error() string {
	if e.What == "" {
		return fmt.Sprintf("the data does not fit in memory: it takes %d MiB so far, and %d MiB can be used", e.UsedMB+e.NeededMB, e.BudgetMB)
	}
	return fmt.Sprintf("there is not enough memory for %s: that takes %d MiB, %d MiB are in use, and %d MiB can be used in all",
		e.What, e.NeededMB, e.UsedMB, e.BudgetMB)
}

// Check returns a [*FullError] if what is in use nearly fills the budget. Call it
// every few MiB while data is read.
func (b Budget) Check() error { return b.check(0) }

func (b Budget) check(bytesToCome int64) error {
	const nearly = 0.85 // the rest is for garbage, so that it is not collected at every call
	if b == 0 {
		b = systemBudget()
	}
	needed := int(bytesToCome >> 20)
	if heapMB()+needed < int(b) {
		return nil
	}
	runtime.GC()
	if used := heapMB(); float64(used+needed) >= nearly*float64(b) {
		return &FullError{"", needed, used, int(b)}
	}
	return nil
}

// Reader returns a reader that fails with a [*FullError] before what is read from r outgrows
// the budget. Later is how many more bytes each byte will take once all has been read.
func (b Budget) Reader(r io.Reader, later int64) io.Reader { return &budgetReader{r, b, later, 0} }

type budgetReader struct {
	reader      io.Reader
	budget      Budget
	later, read int64
}

func (r *budgetReader) Read(p []byte) (int, error) {
	if err := r.budget.check(r.later * r.read); err != nil {
		return 0, err
	}
	n, err := r.reader.Read(p)
	r.read += int64(n)
	return n, err
}

// Need returns a [*FullError] if so many bytes do not fit beside all that is in use.
// What names them in the error, as in "a hash table of 64 MiB".
func Need(what string, bytes int64) error { return Allocate(what, bytes, func() {}) }

// Allocate is [Need], and calls allocate if there is room, before anyone else can take it.
func Allocate(what string, bytes int64, allocate func()) error {
	allocating.Lock()
	defer allocating.Unlock()
	if err := fit(what, bytes, min(physicalMB(), addressMB()+int(reservedMB.Load()))); err != nil {
		return err
	}
	allocate()
	return nil
}

// Reserve is [Need] for a table in a program that we start. It counts as used until it is released.
func Reserve(what string, megabytes int) (release func(), err error) {
	allocating.Lock()
	defer allocating.Unlock()
	megabytes = min(max(megabytes, 0), 1<<30)
	if err := fit(what, int64(megabytes)<<20, physicalMB()); err != nil {
		return nil, err
	}
	reservedMB.Add(int64(megabytes))
	return sync.OnceFunc(func() { reservedMB.Add(-int64(megabytes)) }), nil
}

func fit(what string, bytes int64, budgetMB int) error {
	needed := int((bytes + 1<<20 - 1) >> 20)
	used := func() int { return heapMB() + int(reservedMB.Load()) }
	if used()+needed > budgetMB {
		runtime.GC()
	}
	if used := used(); used+needed > budgetMB {
		return &FullError{what, needed, used, budgetMB}
	}
	return nil
}

func heapMB() int {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64() >> 20)
}
