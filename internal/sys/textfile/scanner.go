package textfile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
)

// MaxLine is the length in bytes of the longest line that a Scanner reads.
const MaxLine = 16 << 20

// ErrLongLine is the refusal of a line longer than MaxLine.
var ErrLongLine = fmt.Errorf("the line is longer than the limit of %d MiB", MaxLine>>20)

// Scanner reads numbered lines of the text from Open or NewReader. Unlike
// bufio.Scanner, it never passes off as a line the fragment before a read error.
type Scanner struct {
	r      *bufio.Reader
	line   []byte
	joined []byte // holds a line longer than r's buffer
	number int
	err    error
}

// NewScanner returns a Scanner of r.
func NewScanner(r io.Reader) *Scanner { return &Scanner{r: bufio.NewReaderSize(r, bufferSize)} }

// Scan advances to the next line, and reports whether there is one.
func (s *Scanner) Scan() bool {
	if s.err != nil {
		return false
	}
	s.line, s.err = s.r.ReadSlice('\n')
	if s.err == bufio.ErrBufferFull {
		s.finishLongLine()
	}
	if s.err == io.EOF && len(s.line) == 0 {
		return false
	}
	s.number++
	s.line = bytes.TrimSuffix(s.line, []byte("\n"))
	if len(s.line) > MaxLine {
		s.err = ErrLongLine
	}
	return s.Err() == nil
}

// TakeBuffered advances over the lines that have been read ahead, up to so many bytes, and returns
// them with their ends. They are valid until the next Scan, and Bytes does not follow them.
func (s *Scanner) TakeBuffered(most int) []byte {
	ahead, _ := s.r.Peek(max(min(most, s.r.Buffered()), 0)) // it reads nothing, so it cannot fail
	lines := ahead[:bytes.LastIndexByte(ahead, '\n')+1]
	s.number += bytes.Count(lines, []byte("\n"))
	_, _ = s.r.Discard(len(lines))
	return lines
}

func (s *Scanner) finishLongLine() {
	s.joined = append(s.joined[:0], s.line...)
	for s.err == bufio.ErrBufferFull && len(s.joined) <= MaxLine {
		s.line, s.err = s.r.ReadSlice('\n')
		s.joined = append(s.joined, s.line...)
	}
	s.line = s.joined
}

// Bytes returns the line without its end. It is valid until the next Scan.
func (s *Scanner) Bytes() []byte { return s.line }

// Text returns the line without its end.
func (s *Scanner) Text() string { return string(s.line) }

// Line returns the number, from 1, of the last line read, or of the line that
// could not be read.
func (s *Scanner) Line() int { return s.number }

// Err returns what stopped Scan, or nil at the end of the text. It gives the
// cause alone, for the caller to put after the file's name and Line.
func (s *Scanner) Err() error {
	if s.err == io.EOF {
		return nil
	}
	return s.err
}
