package tune

import (
	"fmt"

	"github.com/farsight/farsight/tuning/dataset"
)

// Given says which of the settings that have careful defaults the user has chosen.
type Given struct {
	K, Terms, Step, Blend, Method bool
}

// beCareful protects trained weights from what a loss cannot see. It keeps their
// scale, on which the search's margins depend, and leaves to play what acts on the search.
func (l *loader) beCareful() {
	if dataset.Evidence(l.report.start) == 0 {
		return
	}
	// Results alone are too noisy to improve on weights that have learned from scores.
	if l.triesHorizon = !l.Given.Method && !l.Given.Blend && !l.Given.K; l.triesHorizon {
		l.Method = dataset.Horizon
	}
	if l.Options.KeepScale = !l.Given.K; !l.Given.Terms {
		l.report.chosen.Freeze = dataset.SetByPlay(l.report.start)
		l.report.Held = append(l.report.Held, l.report.chosen.Freeze...)
	}
}

// step returns the share of the way from the start to the fit.
func (l *loader) step() float64 {
	if l.Given.Step || l.Proves { // games judge better than any rule
		return l.Step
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
	if r.job.Given.Step || r.job.Proves || r.Step >= smallStep {
		return nil
	}
	return []string{fmt.Sprintf("the weights hardly move, since the start rests on %d positions and this fit on %d; "+
		"let games choose the step with --prove, set it with --step, or start --from material", dataset.Evidence(r.start), r.Positions)}
}
