package textfile

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrBinary is the refusal of a file that holds no text.
var ErrBinary = errors.New("the file holds binary data, not text (UTF-8, or UTF-16 with a byte-order mark)")

const (
	textPerControl = 24 // the fewest bytes of text for each control byte
	sampleSize     = 512
	dosEndOfFile   = 0x1a
)

func decode(r io.Reader) (io.Reader, error) {
	head, r := Peek(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), sampleSize)
	if isBinary(head) {
		return nil, ErrBinary
	}
	return transform.NewReader(r, new(lineEnds)), nil
}

// isBinary reports whether control bytes are too common for text. A few must
// pass, for the formats whose readers expect them.
func isBinary(head []byte) bool {
	controls := 0
	for _, b := range head {
		if b < '\t' || b > '\r' && b < dosEndOfFile {
			controls++
		}
	}
	return controls > 1+len(head)/textPerControl
}

// lineEnds turns "\r\n" and "\r" into "\n".
type lineEnds struct{ afterCR bool }

func (l *lineEnds) Reset() { l.afterCR = false }

func (l *lineEnds) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	if len(src) > len(dst) {
		src, err = src[:len(dst)], transform.ErrShortDst
	}
	for rest := src; len(rest) > 0; {
		if l.afterCR {
			rest = bytes.TrimPrefix(rest, []byte("\n"))
		}
		var line []byte
		line, rest, l.afterCR = bytes.Cut(rest, []byte("\r"))
		written += copy(dst[written:], line)
		if l.afterCR {
			written += copy(dst[written:], "\n")
		}
	}
	return written, len(src), err
}
