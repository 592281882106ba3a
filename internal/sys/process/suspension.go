package process

import (
	"os"
	"sync"
	"time"
)

// signalDelay is how long the news of continuing may trail a timer that ran out.
const signalDelay = 100 * time.Millisecond

// An Instant tells whether the process has since been stopped, as by Ctrl-Z, and continued.
// Clocks run on meanwhile, so a deadline that passed is nobody's fault. It is the number
// of suspensions before it.
type Instant int

// seen is of the whole process, as signals are.
var seen struct {
	sync.Mutex
	signals chan os.Signal
	count   Instant
}

// Now returns the present moment.
func Now() Instant {
	seen.Lock()
	defer seen.Unlock()
	if seen.signals == nil {
		seen.signals = make(chan os.Signal, 1)
		notify(seen.signals)
	}
	select {
	case <-seen.signals:
		seen.count++
	default:
	}
	return seen.count
}

// Passed reports whether the process is known to have been suspended since the instant.
func (m Instant) Passed() bool { return Now() != m }

// Excuses is Passed for a caller that is about to lay blame. It waits a little to be sure.
func (m Instant) Excuses() bool {
	if !m.Passed() {
		time.Sleep(signalDelay)
	}
	return m.Passed()
}
