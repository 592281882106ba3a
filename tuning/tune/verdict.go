package tune

import (
	"fmt"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/tuning/dataset"
)

// fault returns the reason not to write a fit that nothing but its loss has judged.
func (r *Report) fault() error {
	fit, others := r.result, "let games judge it with --prove, or write it all the same with --step 1"
	if r.model != nil {
		others = "write it all the same with --step 1"
	}
	switch {
	case r.model != nil && fit.PredictsNothing():
		return fmt.Errorf("the trace predicts no better than a constant: its loss is %.6f after the fit, and a constant's is %.6f; "+
			"check that the counts, fixed scores and results are all White's and not the mover's, and that the phase is highest in the opening",
			fit.TrainLoss, fit.ConstantLoss)
	case fit.HoldoutRose():
		return fmt.Errorf("the fit raised the held-out loss from %.6f to %.6f, on %d positions; give it more data, fewer terms or a larger --ridge "+
			"(or --holdout 0 if the start was fitted to these positions), or %s", fit.StartHoldoutLoss, fit.HoldoutLoss, fit.HeldOut, others)
	case r.weights != nil && !slices.Equal(r.pieceValues(), r.start.Term("material")):
		if err := checkPieceValues(r.pieceValues()); err != nil {
			return fmt.Errorf("%w; check whose view the labels take (--pov) and that the data has every kind of piece, or %s", err, others)
		}
	}
	return nil
}

// checkPieceValues refuses values with which an engine would give material away. A rook that is
// worth less than a bishop in one phase alone can be right, as other terms make up for it.
func checkPieceValues(values []eval.Weight) error {
	var means []eval.Weight
	var text []string
	isNegative := false
	for _, w := range values {
		means = append(means, eval.Weight{MG: w.MG + w.EG, EG: w.MG + w.EG})
		text = append(text, fmt.Sprintf("%d/%d", w.MG, w.EG))
		isNegative = isNegative || min(w.MG, w.EG) < 0
	}
	if isNegative || dataset.PieceWarnings(means) != nil {
		return fmt.Errorf("the fitted piece values are negative or out of order: pawn to queen are %s (middlegame/endgame)", strings.Join(text, ", "))
	}
	return nil
}

// warnings says what speaks against the fit.
func (r *Report) warnings() []string {
	warnings := slices.Concat(r.result.Warnings(), r.formulaWarnings())
	if values := r.pieceValues(); values != nil {
		warnings = append(warnings, dataset.PieceWarnings(values)...)
	}
	return warnings
}

// pieceValues returns those of the weights, or those of a model that calls them material.
func (r *Report) pieceValues() (values []eval.Weight) {
	if r.weights != nil {
		return r.weights.Term("material")
	}
	for _, t := range r.model.Terms {
		for i := 0; t.Name == "material" && t.Size() == int(board.Queen-board.Pawn)+1 && i < t.Size(); i++ {
			values = append(values, eval.Weight{MG: t.MG[i], EG: t.MG[i]})
			if t.Tapered {
				values[i].EG = t.EG[i]
			}
		}
	}
	return values
}

// conclude says in a clause each what was written, and what to do next.
func (r *Report) conclude() {
	out := r.Out
	if out == "-" {
		out = "FILE"
	}
	changed := report.Counted(r.Changed, "value") + " changed"
	compare := report.ShellCommand("match", out, r.From)
	switch {
	case r.Proof != nil && !r.Proof.Kept:
		r.Result = fmt.Sprintf("no fit: a copy of %s, which the fit did not beat in play", r.From)
		r.Next = "give more data or a longer --prove-time, or write the fit unproved with --step 1"
	case r.Changed == 0:
		r.Result = fmt.Sprintf("no fit: a copy of %s, of which no value changed", r.From)
		r.Next = "give other data or terms, or a smaller --ridge"
		if r.Step < 1 {
			r.Next = "take a larger --step"
		}
	case r.model != nil:
		r.Result = fmt.Sprintf("your engine's terms, fitted from %s, with %s; unproved, and a lower loss can play worse", r.From, changed)
		r.Next = fmt.Sprintf("write them as source with %q, and play the new build against the old", report.ShellCommand("export", "--weights", out, "--target", "c"))
	case r.Proof != nil:
		r.Result = fmt.Sprintf("weights for Farsight's evaluation that beat %s in play, with %s", r.From, changed)
		r.Next = fmt.Sprintf("see them with %q", report.ShellCommand("weights", "show", out))
	default:
		r.Result = fmt.Sprintf("weights for Farsight's evaluation, fitted from %s, with %s; unproved, and a lower loss can play worse", r.From, changed)
		r.Next = fmt.Sprintf("play them with %q, or add --prove --from %s", compare, r.From)
	}
	if r.model == nil {
		r.Next += `; to tune your own engine instead, use "farsight improve"`
	}
}
