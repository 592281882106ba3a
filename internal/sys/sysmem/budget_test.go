package sysmem

import (
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"runtime/metrics"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// withRoom lets so many MiB be used beside what the test's own program takes.
func withRoom(t *testing.T, megabytes int) {
	runtime.GC()
	real, room := physicalMB, heapMB()+megabytes
	physicalMB = func() int { return room }
	t.Cleanup(func() { physicalMB = real })
}

func TestAllTablesCountTogether(t *testing.T) {
	const tableMB = 10
	withRoom(t, 4*tableMB+tableMB/2)
	release, err := Reserve("an engine's table", tableMB)
	if err != nil {
		t.Fatal(err)
	}
	var tables [][]byte
	allocateMany := func() int {
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				Allocate("a table", tableMB<<20, func() { tables = append(tables, make([]byte, tableMB<<20)) })
			})
		}
		group.Wait()
		return len(tables)
	}
	if got := allocateMany(); got != 3 {
		t.Errorf("%d tables fit beside the engine's, want 3", got)
	}
	if _, err := Reserve("an engine's table", tableMB); err == nil {
		t.Error("a fifth table fits")
	}
	release()
	if got := allocateMany(); got != 4 {
		t.Errorf("%d tables fit once the engine has gone, want 4", got)
	}
	tables = nil
	if got := allocateMany(); got != 4 {
		t.Errorf("%d tables fit in place of garbage, want 4", got)
	}
}

func TestAReaderEndsBeforeWhatIsToComeOutgrowsTheBudget(t *testing.T) {
	withRoom(t, 40)
	read, err := io.CopyN(io.Discard, Budget(0).Reader(rand.NewChaCha8([32]byte{}), 10), 1<<30)
	if _, full := errors.AsType[*FullError](err); !full || read < 3<<20 || read > 5<<20 {
		t.Errorf("read %d bytes, then %v; want about 4 MiB", read, err)
	}
}

func TestOnlyALargeHeapIsCollectedOften(t *testing.T) {
	percent := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	runtime.GC()
	synctest.Test(t, func(t *testing.T) {
		usual, restore := percent(), CollectOften()
		time.Sleep(time.Second)
		small, data := percent(), make([]byte, 200<<20)
		time.Sleep(time.Second)
		large := percent()
		restore()
		if small != usual || large >= usual || percent() != usual {
			t.Errorf("GOGC went from %d to %d, with %d bytes to %d, and back to %d", usual, small, len(data), large, percent())
		}
		runtime.KeepAlive(data)
	})
}
