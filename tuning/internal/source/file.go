// Package source splits a program's text, in any language, into tokens, and
// replaces some of them. It never decodes and encodes a file, so all that it
// does not replace stays as it was, byte for byte.
package source

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest file.
const MaxBytes = 16 << 20

// File is a source file. Nothing changes it once it is parsed.
type File struct {
	Path string
	// Language is Chroma's name for it, such as "C++" or "Go". C counts as C++.
	Language string
	// Text has a byte for each code unit of the file, which is the unit itself if that is ASCII.
	// All offsets count in it.
	Text   []byte
	Tokens []Token

	raw []byte
	// A code unit has width bytes, of which the one at low holds an ASCII value.
	width, low int
}

// Edit replaces Text[Start:End] with ASCII.
type Edit struct {
	Start, End int
	With       string
}

// Parse reads a file's content. The path's extension gives the language.
func Parse(path string, content []byte) (*File, error) {
	if len(content) > MaxBytes {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", path, MaxBytes>>20)
	}
	f := &File{Path: path, raw: content, Text: content}
	f.width, f.low = codeUnit(content)
	if f.width > 1 {
		f.Text = make([]byte, len(content)/f.width)
		for i := range f.Text {
			unit := content[i*f.width:][:f.width]
			f.Text[i] = unit[f.low]
			if bytes.Count(unit, []byte{0}) < f.width-1 || unit[f.low] == 0 {
				f.Text[i] = utf8.RuneSelf
			}
		}
	}
	if err := f.lex(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// codeUnit tells UTF-16 and UTF-32 from encodings that extend ASCII, by their zero bytes.
func codeUnit(content []byte) (width, low int) {
	var zeros [4]int
	for i, b := range content {
		if b == 0 {
			zeros[i%4]++
		}
	}
	var zero [4]bool
	for i, n := range zeros {
		zero[i] = n > len(content)/8
	}
	switch zero {
	case [4]bool{false, true, false, true}:
		return 2, 0
	case [4]bool{true, false, true, false}:
		return 2, 1
	case [4]bool{false, true, true, true}:
		return 4, 0
	case [4]bool{true, true, true, false}:
		return 4, 3
	}
	return 1, 0
}

// Apply returns the file's content with edits made. They may come in any order, and must not overlap.
func (f *File) Apply(edits []Edit) []byte {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	out := make([]byte, 0, len(f.raw))
	done := 0
	for _, e := range edits {
		out = append(out, f.raw[done*f.width:e.Start*f.width]...)
		for _, c := range []byte(e.With) {
			var unit [4]byte
			unit[f.low] = c
			out = append(out, unit[:f.width]...)
		}
		done = e.End
	}
	return append(out, f.raw[done*f.width:]...)
}

// Diff returns what edits change as a unified diff between two names, or "" if they change nothing.
func (f *File) Diff(from, to string, edits []Edit) string {
	return udiff.Unified(from, to, f.shown(f.raw), f.shown(f.Apply(edits)))
}

// shown decodes UTF-16 for display. Other content stays as it is, so that its diff can be applied.
func (f *File) shown(content []byte) string {
	if f.width > 1 {
		content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content) // what cannot be decoded is replaced
	}
	return string(content)
}

// LineStart returns where the line that holds an offset begins.
func (f *File) LineStart(at int) int { return bytes.LastIndexAny(f.Text[:at], "\r\n") + 1 }
