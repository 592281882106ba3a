package export

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning"
)

// value is a weight for the middlegame and the endgame, before rounding. The
// two are equal where the target has one value for the whole game.
type value [2]float64

// Export is a set of weights, laid out for a target. Its methods do not change it.
type Export struct {
	profile *Profile // with no arrays, if every term is exported as it is
	weights *eval.Weights
	model   *tuning.Model // nil if weights is not
	terms   []eval.Term
	// material and psqt are the offsets of Farsight's terms of those names.
	material, psqt int

	arrays []array
	// By weight: its value, the parts of it that the target has, and those of
	// them that no array holds.
	values           []value
	parts, unwritten []part
	// By slot: the first of the slots that share its number, and whether no fit or patch may change it.
	leader []slot
	kept   []bool

	// units is the target's units to a centipawn if they are settled, and else 0.
	units float64
	// decimals gives, by weight, how many the target has. They are 0 where it has whole numbers.
	decimals map[int]int
	// read says that the values stem from the engine's source. Where its entries
	// differ though the profile gives them one weight, excess has the rest, by cell.
	read   bool
	excess map[int]value
	origin []string
}

// clone returns a copy whose values can be changed, with a line added to its origin.
func (e *Export) clone(origin ...string) *Export {
	c := *e
	c.values, c.kept, c.origin = slices.Clone(e.values), slices.Clone(e.kept), slices.Concat(e.origin, origin)
	return &c
}

// New lays out weights as a profile says, and leaves out the terms that it does
// not name. A nil profile takes every term, in Farsight's own layout. The profile's
// formulas are zero if the weights lack them.
func New(w *eval.Weights, profile *Profile) (*Export, error) {
	if len(w.Values) != w.Size() {
		return nil, fmt.Errorf("there are %d weights, want %d", len(w.Values), w.Size())
	}
	e := &Export{origin: describe(w)}
	var err error
	if w, err = w.With(cmp.Or(profile, new(Profile)).formulas...); err != nil {
		return nil, err
	}
	e.weights, e.terms = w, w.Terms()
	for _, t := range e.terms {
		switch t.Name {
		case "material":
			e.material = t.Offset
		case "psqt":
			e.psqt = t.Offset
		}
	}
	for _, v := range w.Values {
		e.values = append(e.values, value{float64(v.MG), float64(v.EG)})
	}
	return e.layOut(profile)
}

// FromModel lays out a model that was fitted to an engine's own trace. A nil
// profile gives each term its own name and shape.
func FromModel(m *tuning.Model, profile *Profile) (*Export, error) {
	if err := m.Write(io.Discard); err != nil { // only a valid model can be written
		return nil, err
	}
	e := &Export{model: m, origin: []string{fmt.Sprintf("Weights fitted by Farsight to the trace of %s, with K = %g.", cmp.Or(m.Name, "an engine"), m.K)}}
	if m.Provenance != "" {
		e.origin = append(e.origin, "Source: "+m.Provenance)
	}
	for _, term := range m.Terms {
		t := eval.Term{Name: term.Name, Offset: len(e.values), Size: term.Size()}
		for _, length := range term.Shape {
			axis := eval.Axis{Labels: make([]string, length)}
			for i := range length {
				axis.Labels[i] = strconv.Itoa(i)
			}
			t.Axes = append(t.Axes, axis)
		}
		values := make([]value, t.Size)
		for half, numbers := range [][]int{term.MG, term.EG} {
			if !term.Tapered {
				numbers = term.MG
			}
			for i, n := range numbers {
				values[i][half] = float64(n)
			}
		}
		e.terms, e.values = append(e.terms, t), append(e.values, values...)
	}
	return e.layOut(profile)
}

func describe(w *eval.Weights) []string {
	p := w.Provenance
	lines := []string{fmt.Sprintf("Exported by Farsight from the weights %s, with K = %g.", w.Hash(), w.K)}
	for _, fact := range [][2]any{
		{"Source", p.Source}, {"Created", p.Created}, {"Seed", p.Seed}, {"Generation", p.Generation}, {"Games", p.Games}, {"Positions", p.Positions},
	} {
		if text := fmt.Sprint(fact[1]); text != "" && text != "0" {
			lines = append(lines, fmt.Sprintf("%s: %s", fact[0], text))
		}
	}
	return lines
}

func (v value) mean() float64 { return (v[0] + v[1]) / 2 }

func (e *Export) materialIndex(kind board.Kind) int { return e.material + int(kind-board.Pawn) }
func (e *Export) tableStart(kind board.Kind) int    { return e.psqt + int(kind-board.Pawn)*squares }

// tableIndex returns the weight of a piece on a square. Symmetric tables use files a to d alone.
func (e *Export) tableIndex(kind board.Kind, s board.Square) int {
	if e.profile.isSymmetric() {
		s = min(s, twin(s))
	}
	return e.tableStart(kind) + int(s)
}

func (e *Export) tableParts(kind board.Kind) part {
	return e.parts[e.tableIndex(kind, board.NewSquare(0, 1))]
}

func (e *Export) placeOf(index int) (board.Kind, board.Square) {
	return board.Pawn + board.Kind((index-e.psqt)/squares), board.Square((index - e.psqt) % squares)
}

func (e *Export) isTable(index int) bool {
	return e.weights != nil && index >= e.psqt && index < e.tableStart(board.King)+squares
}

func (e *Export) isMaterial(index int) bool {
	return e.weights != nil && index >= e.material && index < e.material+valuedKinds
}
