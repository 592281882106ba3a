package source

import (
	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Diff returns the changes as a unified diff, or "" if there are none.
func (f *File) Diff() string { return udiff.Unified(f.Path, f.Path, shown(f.raw), shown(f.Bytes())) }

// shown decodes content that has a byte-order mark, for display.
func shown(content []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // what cannot be decoded is replaced
	return string(text)
}
