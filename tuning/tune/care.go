package tune

import (
	"cmp"
	"fmt"

	"github.com/farsight/farsight/tuning/dataset"
)

// beCareful protects trained weights from what a loss cannot see. It keeps their
// scale, on which the search's margins depend, and leaves to play what acts on the search.
func (l *loader) beCareful() {
	if dataset.Evidence(l.report.start) == 0 {
		return
	}
	// Results alone are too noisy to improve on weights that have learned from scores.
	l.triesHorizon = l.Method == "" && l.Blend == nil && !l.choseK()
	if l.triesHorizon {
		l.report.method = dataset.Horizon
	}
	l.keepsScale = !l.choseK()
	if !l.choseTerms() {
		l.report.chosen.Freeze = dataset.SetByPlay(l.report.start)
		l.report.Held = append(l.report.Held, l.report.chosen.Freeze...)
	}
}

// step returns the share of the way from the start to the fit.
func (l *loader) step() float64 {
	if l.choseStep() { // games judge better than any rule
		return *cmp.Or(l.Step, new(1.0))
	}
	if r := l.report; r.isPartial() && dataset.Step(r.extended, r.weights, 0).Hash() == r.weights.Hash() {
		return 1 // nothing was known of any of them
	}
	return dataset.Share(l.report.start, l.set.Len())
}

// isPartial reports whether only some terms were chosen, so that the others still rest on the start's data.
func (r *Report) isPartial() bool { return len(r.chosen.Terms) > 0 }

// stepWarnings says so if care has left so small a step that rounding takes most of it.
func (r *Report) stepWarnings() []string {
	const smallStep = 0.05
	if r.config.choseStep() || r.Step >= smallStep {
		return nil
	}
	return []string{fmt.Sprintf("the weights hardly move, since the start rests on %d positions and this fit on %d; "+
		"let games choose the step with --prove, set it with --step, or start --from material", dataset.Evidence(r.start), r.Positions)}
}
