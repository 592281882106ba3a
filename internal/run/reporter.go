// Package run holds what long jobs share: how they begin, resume and finish, and the
// one reporter of their progress and warnings.
package run

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

const (
	lineEvery = 10 * time.Second
	barSteps  = 1000
	barWidth  = 24
)

// Meter follows one job. It is safe for many goroutines.
type Meter struct {
	out     io.Writer
	display *mpb.Progress // nil unless out is a terminal
	bar     *mpb.Bar
	began   time.Time

	mutex    sync.Mutex
	status   string
	first    float64 // the share that was done at the first update; -1 before it
	lastLine time.Time
}

// NewMeter starts a meter, which the caller must close.
func NewMeter(out io.Writer) *Meter {
	m := &Meter{out: out, began: time.Now(), lastLine: time.Now(), first: -1}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		m.display = mpb.New(mpb.WithOutput(out), mpb.WithWidth(barWidth))
		m.bar = m.display.AddBar(barSteps+1, mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
			m.mutex.Lock()
			defer m.mutex.Unlock()
			return m.status
		})))
	}
	return m
}

// Update says what share of the job is done, from 0 to 1, and what is happening.
// The time left is estimated from the pace since the first update.
func (m *Meter) Update(share float64, format string, args ...any) {
	share = min(max(share, 0), 1)
	if m.bar != nil {
		m.bar.SetCurrent(int64(share * barSteps))
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.first < 0 {
		m.first = share
	}
	m.status = fmt.Sprintf(format, args...)
	if spent := time.Since(m.began); share > m.first && spent > time.Second {
		left := time.Duration(float64(spent) * (1 - share) / (share - m.first))
		m.status += fmt.Sprintf(", about %v left", left.Round(time.Second))
	}
	if m.bar == nil && time.Since(m.lastLine) >= lineEvery {
		m.lastLine = time.Now()
		fmt.Fprintln(m.out, m.status)
	}
}

// Restart begins another stage of the job, with a pace of its own.
func (m *Meter) Restart() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.began, m.first = time.Now(), -1
}

// Printf prints a line that stays, above the bar.
func (m *Meter) Printf(format string, args ...any) {
	if m.display != nil {
		fmt.Fprintf(m.display, format+"\n", args...)
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.lastLine = time.Now()
	fmt.Fprintf(m.out, format+"\n", args...)
}

// Close takes the bar away.
func (m *Meter) Close() {
	if m.display != nil {
		m.bar.Abort(true)
		m.display.Wait()
	}
}
