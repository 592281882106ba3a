package textfile

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// ErrBinary is the refusal of a file that holds no text.
var ErrBinary = errors.New("the file holds binary data, not text")

const (
	textPerControl = 24 // the fewest bytes of text for each control byte
	sampleSize     = 512
	byteOrderMark  = '\ufeff'
	dosEndOfFile   = 0x1a
)

func decode(r io.Reader) (io.Reader, error) {
	head, r := peek(r, sampleSize)
	if wide := wideDecoder(head); wide != nil {
		r = transform.NewReader(r, wide)
	} else if isBinary(head) {
		return nil, ErrBinary
	}
	return transform.NewReader(r, new(cleaner)), nil
}

// isBinary reports whether control bytes are too common for text. A few must
// pass: some published test suites end each line with a zero byte.
func isBinary(head []byte) bool {
	controls := 0
	for _, b := range head {
		if b < '\t' || b > '\r' && b < dosEndOfFile {
			controls++
		}
	}
	return controls > 1+len(head)/textPerControl
}

// wideDecoder recognises UTF-16 and UTF-32 by their byte-order marks, and UTF-16
// without one by the zero half of each Latin letter. For others it returns nil.
func wideDecoder(head []byte) transform.Transformer {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	latin := func(half int) bool { return zeros[half] > len(head)/4 && zeros[1-half] == 0 }
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder()
	case bytes.HasPrefix(head, []byte("\xff\xfe")), latin(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case bytes.HasPrefix(head, []byte("\xfe\xff")), latin(0):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return nil
}

// cleaner mends line ends, drops marks that are no text, and reads as
// Windows-1252 each byte that is not UTF-8. It decides byte by byte because
// collections are made by joining files of different origins.
type cleaner struct {
	afterCR bool
}

func (c *cleaner) Reset() { *c = cleaner{} }

func (c *cleaner) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		if len(dst)-written < utf8.UTFMax {
			return written, read, transform.ErrShortDst
		}
		if !c.afterCR {
			if n := copy(dst[written:], plainPrefix(src[read:])); n > 0 {
				written, read = written+n, read+n
				continue
			}
		}
		if !atEOF && !utf8.FullRune(src[read:]) {
			return written, read, transform.ErrShortSrc
		}
		r, size := utf8.DecodeRune(src[read:])
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(src[read])
		}
		switch {
		case r == '\r':
			written += utf8.EncodeRune(dst[written:], '\n')
		case r == '\n' && c.afterCR, r == byteOrderMark, r == dosEndOfFile, r == 0:
		default:
			written += utf8.EncodeRune(dst[written:], r)
		}
		c.afterCR = r == '\r'
		read += size
	}
	return written, read, nil
}

// plainPrefix returns the first bytes that need no change.
func plainPrefix(text []byte) []byte {
	for i, b := range text {
		if b >= utf8.RuneSelf || b < ' ' && b != '\n' {
			return text[:i]
		}
	}
	return text
}
