package eval

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/internal/sys/textfile"
)

// MaxWeight is the largest magnitude that a weight may have.
const MaxWeight = 10000

// Weight is a value for the middlegame and one for the endgame. Those of
// [Linear] terms are centipawns.
type Weight struct{ MG, EG int }

// Provenance says where weights came from. All of it is optional.
type Provenance struct {
	// Source says in a line what made the weights, such as the command.
	Source string `json:"source,omitempty"`
	// Parent is the Hash of the weights that the fit started from.
	Parent     string `json:"parent,omitempty"`
	Seed       uint64 `json:"seed,omitempty,string"`
	Generation int    `json:"generation,omitempty"`
	Games      int    `json:"games,omitempty"`
	Positions  int    `json:"positions,omitempty"`
	// Created is a time in RFC 3339 form.
	Created string `json:"created,omitempty"`
}

// Weights gives a value to every term. Start from [Zero], [Material], [Default]
// or [Load].
type Weights struct {
	// Values has w.Size() entries; see [Weights.Terms] for which is which.
	Values []Weight
	// K is the scale of the sigmoid that the weights were fitted to.
	K          float64
	Provenance Provenance

	rules []*formula.Rule // of the formulas, which never change
}

// Zero returns weights that score every position as level.
func Zero() *Weights {
	return &Weights{Values: make([]Weight, Size()), K: DefaultK, Provenance: Provenance{Source: "zero"}}
}

// Material returns weights that count pieces as 1, 3, 3, 5 and 9 pawns, and
// nothing else.
func Material() *Weights {
	w := Zero()
	w.Provenance.Source = "material"
	for k := board.Pawn; k <= board.Queen; k++ {
		w.Values[material.of(k)%maxSlots] = Weight{k.Value(), k.Value()}
	}
	return w
}

//go:embed default.json
var defaultFile []byte

// Default returns the shipped weights, which Farsight learned from its own games.
func Default() *Weights {
	w := new(Weights)
	if err := w.UnmarshalJSON(defaultFile); err != nil {
		panic("eval: default.json does not fit the term table: " + err.Error())
	}
	return w
}

// maxFileSize is far more than any weights file needs.
const maxFileSize = 16 << 20

// Load returns the weights called "default", "material" or "zero", or else
// reads the weights file at that path.
func Load(nameOrPath string) (*Weights, error) {
	switch nameOrPath {
	case "default":
		return Default(), nil
	case "material":
		return Material(), nil
	case "zero":
		return Zero(), nil
	}
	if _, err := os.Stat(nameOrPath); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("weights %q: %w; give a weights file, or default, material or zero", nameOrPath, fs.ErrNotExist)
	}
	file, err := textfile.Open(nameOrPath, nil)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	w := new(Weights)
	if len(text) > maxFileSize {
		err = fmt.Errorf("over %d MiB, so it is no weights file", maxFileSize>>20)
	} else if err == nil {
		err = w.UnmarshalJSON(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nameOrPath, err)
	}
	return w, nil
}

// Clone returns a copy that shares no value with w.
func (w *Weights) Clone() *Weights {
	clone := *w
	clone.Values = slices.Clone(w.Values)
	return &clone
}

// Toward returns the weights that lie a share of the way from w to other, rounded.
// They have other's formulas, K and provenance. A formula that w lacks starts from zero.
func (w *Weights) Toward(other *Weights, share float64) *Weights {
	between := func(a, b int) int { return a + int(math.Round(share*float64(b-a))) }
	from, mixed := w.withRules(other.rules), other.Clone()
	for i, to := range other.Values {
		mixed.Values[i] = Weight{between(from.Values[i].MG, to.MG), between(from.Values[i].EG, to.EG)}
	}
	return mixed
}

// Hash identifies the values and formulas in 16 hexadecimal digits. It ignores K, the
// provenance and built-in terms that are all zero, so it outlives additions to the table.
func (w *Weights) Hash() string {
	terms := w.termsInUse()
	slices.SortFunc(terms, func(a, b Term) int { return strings.Compare(a.Name, b.Name) })
	digest := sha256.New()
	for _, t := range terms {
		fmt.Fprintln(digest, t.Name, w.of(t))
	}
	for _, r := range w.rules {
		fmt.Fprintln(digest, r.Identity())
	}
	return hex.EncodeToString(digest.Sum(nil)[:8])
}

// Term returns the weights of the term with that name, in the order of
// [Term.Label], or nil if there is no such term. They share w's storage, so
// setting one changes w.
func (w *Weights) Term(name string) []Weight {
	if t, ok := w.termNamed(name); ok {
		return w.of(t)
	}
	return nil
}

// of leaves no spare capacity, so that an append cannot reach the next term.
func (w *Weights) of(t Term) []Weight { return slices.Clip(w.Values[t.Offset : t.Offset+t.Size]) }

// termsInUse returns the terms that have a weight other than zero.
func (w *Weights) termsInUse() []Term {
	return slices.DeleteFunc(w.Terms(), func(t Term) bool {
		return !slices.ContainsFunc(w.of(t), func(v Weight) bool { return v != Weight{} })
	})
}
