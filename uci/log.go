package uci

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

// Log keeps all that is said to engines and by them. A line has the seconds since the log
// began, the engine's name with the number of its process, and then ">" for a command,
// "<" for its output or "!" for its failure. It is safe for many goroutines.
type Log struct {
	*logFile
	name string
}

type logFile struct {
	mutex     sync.Mutex
	out       *bufio.Writer // which keeps its first error
	began     time.Time
	processes int
}

// NewLog returns a log that writes to w. The caller must call [Log.Flush] at the end.
func NewLog(w io.Writer) *Log {
	return &Log{logFile: &logFile{out: bufio.NewWriter(w), began: time.Now()}, name: "engine"}
}

// Named returns the same log for an engine with that name.
func (l *Log) Named(name string) *Log {
	return &Log{l.logFile, strings.Join(strings.Fields(name), " ")}
}

// Notef adds a line that is no traffic. A nil log ignores it.
func (l *Log) Notef(format string, args ...any) {
	if l != nil {
		l.Named("#").write("", fmt.Sprintf(format, args...))
	}
}

// Flush writes what is buffered, and returns the first error of any write.
func (l *Log) Flush() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.out.Flush()
}

// forProcess gives a name the number of a new process.
func (l *Log) forProcess() *Log {
	if l == nil {
		return nil
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.processes++
	return &Log{l.logFile, fmt.Sprintf("%s [%d]", l.name, l.processes)}
}

// write flushes all but an engine's output, so that the file shows where a match hangs.
func (l *Log) write(mark, text string) {
	if l == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Fprintf(l.out, "%.3f %s %s\n", time.Since(l.began).Seconds(), strings.TrimSpace(l.name+" "+mark), line)
	}
	if mark != "<" {
		l.out.Flush()
	}
}
