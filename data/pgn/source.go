package pgn

import (
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/farsight/farsight/internal/sys/textfile"
)

const (
	blockSize = 64 << 10
	// nearby is how many bytes beyond a token's start are always in view.
	nearby = 256
)

// byteSet is a set of bytes at which a scan stops.
type byteSet [256]bool

func setOf(members string) *byteSet {
	var set byteSet
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

var (
	lineEnd = setOf("\n")
	wordEnd = setOf(" \t\n\f\v\x00\x1a,{}()[;$*")
)

// source is a window on the text that grows as far as a scan needs. Pieces of it
// must be cloned before they are kept, or they would keep the whole window.
type source struct {
	r     io.Reader
	err   error // what r ended with
	block []byte
	rest  string // the part of the window that has not been consumed
	line  int
	// breaks counts the line ends since the last token: 1 or more at the start
	// of a line, and 2 or more after an empty line.
	breaks int

	// If keeps is set, kept holds the text from the end of the last game to that of the window.
	keeps bool
	kept  []byte
	// If overflow is set, it has taken the first spilled bytes of that text.
	overflow io.Writer
	spilled  int
}

// offset returns how much of the kept text has been consumed.
func (s *source) offset() int { return s.spilled + len(s.kept) - len(s.rest) }

// maxKept is the most text of one game that is sure to be kept whole.
const maxKept = 8 << 20

// spill hands the start of a long kept text to the overflow.
func (s *source) spill() {
	excess := len(s.kept) - len(s.rest) - maxKept
	if s.overflow == nil || excess < maxKept {
		return
	}
	if _, err := s.overflow.Write(s.kept[:excess]); err != nil {
		s.err = err
	}
	s.kept = s.kept[:copy(s.kept, s.kept[excess:])]
	s.spilled += excess
}

// extend reads more text into the window, and reports whether there was any.
func (s *source) extend() bool {
	if s.block == nil {
		s.block = make([]byte, blockSize+utf8.UTFMax-1)
	}
	n := 0
	for s.err == nil && (n < blockSize || n < len(s.block) && endsInsideRune(s.block[:n])) {
		var got int
		got, s.err = s.r.Read(s.block[n:max(blockSize, n+1)])
		n += got
	}
	more := textfile.Latin1ToUTF8(string(s.block[:n]))
	s.rest += more
	if s.keeps {
		s.kept = append(s.kept, more...)
		s.spill()
	}
	return n > 0
}

func endsInsideRune(text []byte) bool {
	r, size := utf8.DecodeLastRune(text)
	return r == utf8.RuneError && size == 1
}

// find returns the offset of the first byte of a set at or after from. If the
// text ends first, or maxText is passed, it returns how far it looked.
func (s *source) find(from int, stops *byteSet) (offset int, found bool) {
	for {
		for rest := s.rest; from < len(rest); from++ {
			if stops[rest[from]] {
				return from, true
			}
		}
		if from > maxText || !s.extend() {
			return len(s.rest), false
		}
	}
}

// take consumes and returns a token of n bytes.
func (s *source) take(n int) string {
	token := s.rest[:n]
	s.rest, s.breaks = s.rest[n:], 0
	return token
}

// takeLines is take for a token that may hold line ends.
func (s *source) takeLines(n int) string {
	s.line += strings.Count(s.rest[:n], "\n")
	return s.take(n)
}

// skipTo consumes the text before the next byte of a set, however far that is.
func (s *source) skipTo(stops *byteSet) {
	for {
		n, found := s.find(0, stops)
		s.takeLines(n)
		if found || n == 0 {
			return
		}
	}
}

// next moves to the next token, past spaces and lines that "%" escapes, and
// reports whether there is one.
func (s *source) next() bool {
	for len(s.rest) >= nearby || s.extend() || s.rest != "" {
		switch b := s.rest[0]; {
		case b == '\n':
			s.rest = s.rest[1:]
			s.line++
			s.breaks++
		case b <= ' ' || b == ',':
			s.rest = s.rest[1:]
		case b == '%' && s.breaks > 0:
			s.skipTo(lineEnd)
		case b < utf8.RuneSelf:
			return true
		default:
			r, size := utf8.DecodeRuneInString(s.rest)
			if !isWideSpace(r) {
				return true
			}
			s.rest = s.rest[size:]
		}
	}
	return false
}

// isWideSpace knows the spaces, visible or not, that web pages put between moves.
func isWideSpace(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
}

// near returns the next few bytes.
func (s *source) near() string { return s.rest[:min(len(s.rest), nearby)] }

// word returns the word at the start of the window, without consuming it.
func (s *source) word() string {
	for i := 1; i < len(s.rest) && i < nearby; i++ {
		if b := s.rest[i]; wordEnd[b] {
			return s.rest[:i]
		} else if b >= utf8.RuneSelf {
			if r, _ := utf8.DecodeRuneInString(s.rest[i:]); isWideSpace(r) {
				return s.rest[:i]
			}
		}
	}
	return s.near()
}
