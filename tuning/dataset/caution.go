package dataset

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"
)

// assumedEvidence is the positions that weights count for if their provenance gives none.
const assumedEvidence = 500_000

func inUse(weights *eval.Weights, term string) bool {
	return slices.ContainsFunc(weights.Term(term), func(w eval.Weight) bool { return w != eval.Weight{} })
}

// hasMostTerms reports whether weights use most of the built-in terms, as those of an earlier release do.
func hasMostTerms(weights *eval.Weights) bool {
	terms := eval.Terms()
	all := len(terms)
	return 2*len(slices.DeleteFunc(terms, func(t eval.Term) bool { return !inUse(weights, t.Name) })) > all
}

// Evidence returns about how many positions stand behind some weights, or 0 if they
// are untrained: if they have piece values at most.
func Evidence(weights *eval.Weights) int {
	if !slices.ContainsFunc(weights.Terms(), func(t eval.Term) bool { return t.Name != "material" && inUse(weights, t.Name) }) {
		return 0
	}
	return cmp.Or(max(weights.Provenance.Positions, 0), assumedEvidence)
}

// Share returns how far a fit to some positions deserves to move the weights that
// it starts from: as far as if it had been given their positions too.
func Share(start *eval.Weights, positions int) float64 {
	return float64(positions) / float64(max(positions+Evidence(start), 1))
}

// Step returns the weights a share of the way from a start to a fit. A term that is all zero at
// the start goes the whole way, as nothing was known of it. But a start with most of the built-in
// terms has made up for the rest with those, so if the fit changed them too, all move alike.
func Step(start, fitted *eval.Weights, share float64) *eval.Weights {
	refitted := slices.ContainsFunc(eval.Terms(), func(t eval.Term) bool {
		return inUse(start, t.Name) && !slices.Equal(start.Term(t.Name), fitted.Term(t.Name))
	})
	weights := start.Toward(fitted, share)
	if refitted && hasMostTerms(start) {
		return weights
	}
	for _, t := range fitted.Terms() {
		if !inUse(start, t.Name) {
			copy(weights.Term(t.Name), fitted.Term(t.Name))
		}
	}
	return weights
}

// SetByPlay returns the terms in use whose count depends on whose move it is. They
// steer standing pat and pruning, and a fit takes them from the way its positions were
// chosen: where only quiet ones are, the mover's threats all seem to be empty.
// Weights with most terms hold the unused ones too, which could undo the others.
func SetByPlay(weights *eval.Weights) (names []string) {
	holdsAll := hasMostTerms(weights)
	for _, t := range weights.Terms() {
		byTurn := t.Name == "tempo" || slices.ContainsFunc(t.Axes, func(a eval.Axis) bool { return a.Name == "turn" })
		if byTurn && (inUse(weights, t.Name) || holdsAll && t.Offset < eval.Size()) {
			names = append(names, t.Name)
		}
	}
	for _, t := range weights.Formulas() {
		if DependsOnTurn(t) && inUse(weights, t.Name) {
			names = append(names, t.Name)
		}
	}
	return names
}

// DependsOnTurn reports whether a formula asks whose move it is.
func DependsOnTurn(t formula.Term) bool {
	rule, err := formula.Compile(formula.Definition(t))
	return err == nil && rule.Uses(formula.ToMove)
}

// PieceWarnings says what is wrong with the values of pawn to queen. Knight and
// bishop may come in either order.
func PieceWarnings(values []eval.Weight) (warnings []string) {
	const pawn, knight, bishop, rook, queen = 0, 1, 2, 3, 4
	for half, phase := range []string{"middlegame", "endgame"} {
		var v []int
		for _, w := range values[:queen+1] {
			v = append(v, [...]int{w.MG, w.EG}[half])
		}
		switch {
		case slices.Min(v) < 0:
			warnings = append(warnings, fmt.Sprintf("a piece value is negative in the %s: pawn to queen are %v", phase, v))
		case slices.Max(v) > 0 && (v[pawn] >= min(v[knight], v[bishop]) || max(v[knight], v[bishop]) >= v[rook] || v[rook] >= v[queen]):
			warnings = append(warnings, fmt.Sprintf("the piece values are out of order in the %s: pawn to queen are %v", phase, v))
		}
	}
	return warnings
}
