// Package source finds tables of numbers in a program's text and replaces the
// numbers. It knows no language's grammar, only the comments, strings and
// brackets that the usual ones share. It works on the bytes of the file and
// never decodes them, so all that it does not replace stays as it was.
package source

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"
)

// Limits on a file and on the brackets within one table.
const (
	MaxBytes = 16 << 20
	MaxDepth = 100
)

// File is a source file, with the changes that have been asked for.
type File struct {
	Path string

	raw []byte
	// text has a byte for each code unit of raw: itself if it is ASCII.
	text []byte
	// A code unit has width bytes, of which the one at low holds an ASCII value.
	width, low int
	tokens     []token
	edits      []edit
	constants  map[string]int // those that have been looked up, as lengths
	// New lines follow the file's own style.
	lineEnd string
	tabs    bool
}

// edit replaces text[start:end].
type edit struct {
	start, end int
	with       string
}

// Parse reads a file's content. The path's extension says how comments look.
func Parse(path string, content []byte) (*File, error) {
	if len(content) > MaxBytes {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", path, MaxBytes>>20)
	}
	f := &File{Path: path, raw: content, text: content, constants: map[string]int{}}
	if f.width, f.low = codeUnit(content); f.width > 1 {
		f.text = make([]byte, len(content)/f.width)
		for i := range f.text {
			unit := content[i*f.width:][:f.width]
			f.text[i] = unit[f.low]
			if bytes.Count(unit, []byte{0}) < f.width-1 || unit[f.low] == 0 {
				f.text[i] = utf8.RuneSelf
			}
		}
	}
	f.lineEnd, f.tabs = "\n", bytes.Contains(f.text, []byte("\n\t"))
	if bytes.Contains(f.text, []byte("\r\n")) {
		f.lineEnd = "\r\n"
	}
	f.tokens = lex(f.text, dialectOf(path))
	return f, nil
}

// Mentions reports whether a pattern of ASCII occurs anywhere in the file, comments included.
func (f *File) Mentions(pattern *regexp.Regexp) bool { return pattern.Match(f.text) }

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

// Bytes returns the content with the changes made.
func (f *File) Bytes() []byte {
	slices.SortFunc(f.edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var out []byte
	done := 0
	for _, e := range f.edits {
		out = append(out, f.raw[done*f.width:e.start*f.width]...)
		for _, c := range []byte(e.with) {
			var unit [4]byte
			unit[f.low] = c
			out = append(out, unit[:f.width]...)
		}
		done = e.end
	}
	return append(out, f.raw[done*f.width:]...)
}
