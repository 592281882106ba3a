package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/export/internal/emit"
)

// Style says how to write an export. What it leaves empty comes from the profile.
type Style struct {
	Language string // one of [Languages]
	// Pack names a function, such as S, that joins a middlegame and an endgame
	// value in one integer. Without it, a pair is a last axis of length 2.
	Pack string
	// Unit names the Go package, Java class or C++ namespace.
	Unit string
}

// Check is a position with the score that the target should give it, for White.
type Check struct {
	FEN   string `json:"fen"`
	Score int    `json:"score"`
	// TableScore counts material and piece-square tables alone. It is nil if the target has nothing else.
	TableScore *int `json:"table_score,omitempty"`
}

// Summary is what an export says of itself. A fitted trace has no checks, since
// only its engine can tell the counts of a position.
type Summary struct {
	Notes  []string `json:"notes"`
	Checks []Check  `json:"checks"`
}

// Write writes the export with its provenance and check positions. A value that
// the target cannot hold is an error, and then nothing is written. As JSON, an
// export without a profile is a weights or model file that Farsight can read.
func (e *Export) Write(w io.Writer, style Style) (Summary, error) {
	e = e.clone()
	e.decimals = nil // new source has whole numbers
	r, err := e.inUnits()
	if err != nil {
		return Summary{}, err
	}
	for _, name := range []string{style.Pack, style.Unit} {
		if name != "" && !identifier.MatchString(name) {
			return Summary{}, fmt.Errorf("%.60q is no name: it takes letters, digits and _", name)
		}
	}
	d := emit.Document{
		Notes: r.notes(), Checks: r.checks(), Pack: cmp.Or(style.Pack, e.profile.Pack), Unit: style.Unit,
		Respell: e.isComplete() && e.weights != nil, Variable: !e.profile.Constant,
	}
	for _, a := range e.arrays {
		out := emit.Array{Name: a.name, Comment: a.comment, Shape: a.shape, Keys: a.outerKeys(), Headings: a.headings, Columns: a.columns, Pairs: a.holdsPairs()}
		bounds := e.limitsOf(&a, d.Pack)
		for _, c := range a.cells {
			numbers := r.numbers(c, out.Pairs)
			if err := bounds.check(&a, c, numbers); err != nil {
				return Summary{}, err
			}
			cell := emit.Cell{Label: c.label}
			for _, n := range numbers {
				cell.Values = append(cell.Values, int(n))
			}
			out.Cells = append(out.Cells, cell)
		}
		d.Arrays = append(d.Arrays, out)
	}
	language := cmp.Or(style.Language, e.profile.Language)
	if language == "json" && e.isComplete() {
		return r.summary(), e.writeOwnFile(w, d.Checks)
	}
	return r.summary(), d.Write(w, language)
}

func (r rounded) summary() Summary {
	s := Summary{Notes: r.notes(), Checks: []Check{}}
	for _, c := range r.checks() {
		s.Checks = append(s.Checks, Check(c))
	}
	return s
}

// writeOwnFile writes a model file, or a weights file with one more key.
func (e *Export) writeOwnFile(w io.Writer, checks []emit.Check) error {
	if e.model != nil {
		return e.model.Write(w)
	}
	text, err := e.weights.MarshalJSON()
	if err != nil {
		return err
	}
	list, _ := json.MarshalIndent(checks, "  ", "  ") // strings and numbers always marshal
	_, err = fmt.Fprintf(w, "%s,\n  \"checks\": %s\n}\n", bytes.TrimSpace(text[:bytes.LastIndexByte(text, '}')]), list)
	return err
}

// notes say where the weights came from, and how to turn them into a score.
func (r rounded) notes() (notes []string) {
	for _, line := range r.origin {
		notes = append(notes, emit.Plain(line))
	}
	switch {
	case r.model != nil:
		return append(notes, fmt.Sprintf("A pair (mg, eg) is worth (mg * phase + eg * (%d - phase)) / %[1]d.", cmp.Or(r.model.Phase, eval.MaxPhase)))
	case r.isComplete():
		return append(notes,
			"Weights are pairs (mg, eg) in centipawns. Squares run from a1 to h8, seen from the piece's own side.",
			"For each phase, add up count * weight for White less for Black. With D a side's sum of danger terms,",
			"or 0 if that is negative, add D * D / 256 to its mg and D / 16 to its eg. Multiply eg by 1 + S / 128,",
			"kept from 0 to 2, where S is the sum of scale terms of the side that eg favours.",
			r.profile.phaseRule(),
			"Check scores are for White. Table scores count material and psqt alone, and round toward zero.")
	}
	notes = append(notes, fmt.Sprintf("Profile: %s. Its values are centipawns times %.4g.", emit.Plain(r.profile.name), r.scale))
	if p := r.profile; p.First != "" {
		notes = append(notes, fmt.Sprintf("White's tables begin at %s. Black uses them flipped top to bottom.", p.First))
	}
	notes = append(notes, map[string]string{
		apart:  "Add each piece's value to its table entry.",
		folded: "The tables include the pieces' values.",
		fixed:  fmt.Sprintf("Add the engine's own piece values, %v, to the table entries.", r.profile.Values),
	}[r.profile.Material])
	for _, p := range r.parts {
		if p == pair {
			notes = append(notes, r.profile.phaseRule())
			break
		}
	}
	return append(notes, "Check scores are for White, and round toward zero.")
}

func (s *settings) phaseRule() string {
	const counted = "Endgame values apply to a side once the enemy's %s count %d or less, by 1/3/3/5/9."
	switch s.Phases {
	case byQueens:
		return "Endgame values apply once either side has no queen."
	case byEnemyPieces:
		return fmt.Sprintf(counted, "pieces without pawns", s.Threshold)
	case byEnemyMaterial:
		return fmt.Sprintf(counted, "pieces and pawns", s.Threshold)
	}
	if s.PhaseRange != nil || s.PhaseSteps != 0 {
		low, high := s.phaseLimits()
		return fmt.Sprintf("Score = (mg * phase + eg * (%d - phase)) / %[1]d. The phase goes from 0 to %[1]d as the pieces, pawn to queen counted as %v, go from %d to %d.",
			s.fullPhase(), s.PhaseValues, low, high)
	}
	return fmt.Sprintf("Score = (mg * phase + eg * (%d - phase)) / %[1]d. The phase counts pawn to queen as %v, up to %[1]d.", s.fullPhase(), s.PhaseValues)
}

// commentOn says what a term means and how it is indexed.
func commentOn(t eval.Term) string {
	var text strings.Builder
	text.WriteString(strings.TrimSuffix(t.Meaning, ".") + ".")
	if t.Kind != eval.Linear {
		fmt.Fprintf(&text, " A %v term.", t.Kind)
	}
	for _, axis := range t.Axes {
		const listed = 4
		labels := strings.Join(axis.Labels, ", ")
		if len(axis.Labels) > listed {
			labels = axis.Labels[0] + " to " + axis.Labels[len(axis.Labels)-1]
		}
		fmt.Fprintf(&text, " [%s: %s]", axis.Name, labels)
	}
	return text.String()
}
