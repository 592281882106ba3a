// Package formula reads and writes terms files, which state terms of the evaluation as
// formulas over sets of squares. eval.Weights.With adds such terms to some weights, and
// from then on they are terms like any other. docs/evaluation.md describes the language.
//
// A formula is read into a checked tree of [Node]. A tree has only the operations of [Op],
// so a formula can reach nothing but the position.
package formula

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// Term is the definition of a term. Its formulas see the board from one side, and what
// enters the score is White's count less Black's.
type Term struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning,omitempty"`
	// Group is "formulas" if it is empty.
	Group string `json:"group,omitempty"`
	// Each is a set. The term is then counted for each of its squares, which the other
	// formulas call "it".
	Each string `json:"each,omitempty"`
	// Count is a set, which counts its squares, a number, or a condition, which counts
	// 1 if it holds. With Each or By it can be left out, and is then 1.
	Count string `json:"count,omitempty"`
	// By makes the term a table. It is "rank", "file", "edge", "piece" or "square", which sort
	// the squares of Each or else of Count; or a formula whose value chooses the entry.
	By string `json:"by,omitempty"`
	// When is a condition, without which nothing is counted.
	When string `json:"when,omitempty"`
	// Range is the first and the last entry of a table by rank or by a formula.
	Range []int `json:"range,omitempty"`
	// Let holds formulas that the others can use by name.
	Let map[string]string `json:"let,omitempty"`
}

// version is the newest version of the format.
const version = 1

// field is a key of a term that holds text.
type field struct {
	key  string
	text *string
}

func (t *Term) fields() []field {
	return []field{{"name", &t.Name}, {"meaning", &t.Meaning}, {"group", &t.Group}, {"each", &t.Each}, {"count", &t.Count}, {"by", &t.By}, {"when", &t.When}}
}

// Write writes a terms file. Notes has a comment for each of the first terms, or is nil.
func Write(w io.Writer, terms []Term, notes []string) error {
	var text bytes.Buffer
	fmt.Fprintln(&text, "version =", version)
	encode := func(prefix, key string, value any) {
		text.WriteString(prefix)
		_ = toml.NewEncoder(&text).Encode(map[string]any{key: value}) // strings and numbers always encode
	}
	for i, t := range terms {
		text.WriteByte('\n')
		if i < len(notes) {
			for line := range strings.Lines(notes[i]) {
				fmt.Fprintln(&text, "#", strings.TrimSpace(line))
			}
		}
		text.WriteString("[[term]]\n")
		for _, f := range t.fields() {
			if *f.text != "" {
				encode("", f.key, *f.text)
			}
		}
		if t.Range != nil {
			encode("", "range", t.Range)
		}
		for _, name := range slices.Sorted(maps.Keys(t.Let)) {
			encode("let.", name, t.Let[name])
		}
	}
	_, err := text.WriteTo(w)
	return err
}
