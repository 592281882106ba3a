// Package tables finds the tables of numbers in an engine's source by their
// names, replaces their entries, and guesses what they hold. It also knows the
// entries that a table implies and does not spell out, as [0; 64] does.
package tables

import (
	"bytes"
	"slices"

	"github.com/farsight/farsight/tuning/internal/source"
)

// maxDepth limits the brackets within one table.
const maxDepth = 100

// File is a source file, with the changes that have been asked for.
type File struct {
	*source.File

	edits     []source.Edit
	constants map[string]int // those that have been looked up, as lengths
	// New lines follow the file's own style.
	lineEnd string
	tabs    bool
}

// Parse reads a file's content. The path's extension gives the language.
func Parse(path string, content []byte) (*File, error) {
	parsed, err := source.Parse(path, content)
	if err != nil {
		return nil, err
	}
	f := &File{File: parsed, constants: map[string]int{}, lineEnd: "\n", tabs: bytes.Contains(parsed.Text, []byte("\n\t"))}
	if bytes.Contains(f.Text, []byte("\r\n")) {
		f.lineEnd = "\r\n"
	}
	return f, nil
}

// Bytes returns the content with the changes made.
func (f *File) Bytes() []byte { return f.Apply(f.edits) }

// Diff returns the changes as a unified diff, or "" if there are none.
func (f *File) Diff() string { return f.File.Diff(f.Path, f.Path, f.edits) }

// readings lists the ways in which the file reads a name, without the name:
// "flipped()" as an argument, "[sq^56]" with an index, and else "".
func (f *File) readings(name string) (ways []string) {
	const longestIndex = 40
	for i := range f.Tokens {
		if !f.Is(i, name) {
			continue
		}
		if _, defined := f.initialiser(i); defined && f.isDeclared(i) {
			continue
		}
		way := ""
		if f.Is(i-1, "(") && !f.Is(i+1, "[") {
			way = f.Spelling(i-2) + "()"
		}
		end := i + 1
		for f.Is(end, "[", "(") || f.Is(end, ".") || f.Is(end-1, ".") && f.Token(end).Kind == source.Word {
			end = f.After(end)
		}
		for at := i + 1; at < min(end, i+longestIndex); at++ {
			way += f.Spelling(at)
		}
		if !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	return ways
}
