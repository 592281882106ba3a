// Package run holds what long jobs share: how they begin, resume and finish, and the
// one reporter of their progress and warnings.
package run

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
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

// Reporter shows a job's progress, notes and warnings, and keeps the warnings for its
// result. Progress is a bar on a terminal, and an occasional line anywhere else.
// It is safe for many goroutines.
type Reporter struct {
	out        io.Writer
	isTerminal bool
	status     atomic.Value // a string, which the bar reads from a goroutine of its own

	mutex    sync.Mutex
	display  *mpb.Progress // nil unless a bar is shown
	bar      *mpb.Bar
	began    time.Time
	first    float64 // the share that was done at the stage's first update; -1 before it
	lastLine time.Time
	warnings []string
	share    float64
}

// NewReporter returns a reporter that writes to out.
func NewReporter(out io.Writer) *Reporter {
	file, isFile := out.(*os.File)
	return &Reporter{out: out, isTerminal: isFile && term.IsTerminal(int(file.Fd())), began: time.Now(), lastLine: time.Now(), first: -1}
}

type reporterKey struct{}

// WithReporter returns a context whose jobs report to r.
func WithReporter(ctx context.Context, r *Reporter) context.Context {
	return context.WithValue(ctx, reporterKey{}, r)
}

// ReporterOf returns the reporter of a context, or a silent one if it has none.
func ReporterOf(ctx context.Context) *Reporter {
	if r, ok := ctx.Value(reporterKey{}).(*Reporter); ok {
		return r
	}
	return NewReporter(io.Discard)
}

// Progress says what share of the stage is done, from 0 to 1, and what is happening.
// The time left is estimated from the pace since the stage's first call.
func (r *Reporter) Progress(share float64, format string, args ...any) {
	share = min(max(share, 0), 1)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.first < 0 {
		r.first, r.began = share, time.Now()
	}
	status := fmt.Sprintf(format, args...)
	if spent := time.Since(r.began); share > r.first && spent > time.Second {
		left := time.Duration(float64(spent) * (1 - share) / (share - r.first))
		status += fmt.Sprintf(", about %v left", left.Round(time.Second))
	}
	r.share = share
	r.status.Store(status)
	switch {
	case r.isTerminal:
		r.showBar(share)
	case time.Since(r.lastLine) >= lineEvery:
		r.println(status)
	}
}

// Status returns what Progress last said, for a caller that shows it in its own way.
func (r *Reporter) Status() (share float64, status string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	status, _ = r.status.Load().(string)
	return r.share, status
}

func (r *Reporter) showBar(share float64) {
	if r.display == nil {
		r.display = mpb.New(mpb.WithOutput(r.out), mpb.WithWidth(barWidth))
		r.bar = r.display.AddBar(barSteps+1, mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
			return r.status.Load().(string)
		})))
	}
	r.bar.SetCurrent(int64(share * barSteps))
}

// NextStage begins another stage of the job, with a pace of its own.
func (r *Reporter) NextStage() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.first = -1
}

// Notef prints a line that stays, above the bar.
func (r *Reporter) Notef(format string, args ...any) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.println(fmt.Sprintf(format, args...))
}

// Warnf prints a warning and keeps it, unless it has been given before.
func (r *Reporter) Warnf(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
		r.println("Warning: " + warning)
	}
}

// Warnings returns the warnings so far, in order. It is never nil.
func (r *Reporter) Warnings() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return append([]string{}, r.warnings...)
}

func (r *Reporter) println(line string) {
	r.lastLine = time.Now()
	if r.display != nil {
		fmt.Fprintln(r.display, line)
	} else {
		fmt.Fprintln(r.out, line)
	}
}

// ClearBar takes the bar away, so that a result can be printed.
func (r *Reporter) ClearBar() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.display != nil {
		r.bar.Abort(true)
		r.display.Wait()
		r.display = nil
	}
}
