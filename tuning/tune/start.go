package tune

import (
	"fmt"
	"slices"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/tuning/dataset"
)

// The built-in weights.
const (
	defaultWeights  = "default"
	materialWeights = "material"
	zeroWeights     = "zero"
)

// startName names the weights that a fit of Farsight's own terms starts from.
// A proof needs an opponent, and the terms that are held need values.
func (c *Config) startName() string {
	switch {
	case c.From != "":
		return c.From
	case c.Prove || len(c.Selection.Terms)+len(c.Selection.Freeze)+len(c.With) > 0:
		return defaultWeights
	}
	return materialWeights
}

// mayBeTrained is false if the start's name alone shows that it has piece values at most.
func (c *Config) mayBeTrained() bool {
	return c.startName() != materialWeights && c.startName() != zeroWeights
}

// plays reports whether games decide what is written.
func (c *Config) plays(trainedStart bool) bool { return c.Prove || trainedStart && c.Step == nil }

// checkProofSettings refuses settings for games that will not be played.
func (c *Config) checkProofSettings(trainedStart bool) error {
	flags := []string{"prove-time", "prove-nodes", "openings", "seed"}
	given := slices.Index([]bool{c.ProveTime != 0, c.ProveNodes != 0, c.Book != nil, c.Seed != nil}, true)
	if given < 0 || c.plays(trainedStart) {
		return nil
	}
	return UsageError{fmt.Errorf("--%s goes with --prove, or with a trained start and no --step", flags[given])}
}

// loadStart reads the starting weights, and settles the defaults that follow from them.
func (l *loader) loadStart() (err error) {
	r := l.report
	r.From, r.start = l.startName(), l.Stored
	if r.start == nil {
		if r.start, err = eval.Load(r.From); err != nil {
			return err
		}
	}
	r.isTrained = dataset.Evidence(r.start) > 0
	// Results alone are too noisy to improve on weights that have learned from scores.
	l.triesHorizon = r.isTrained && l.Method == ""
	if l.triesHorizon {
		r.method = dataset.Horizon
	}
	freezesNothing := l.Selection.Freeze != nil && len(l.Selection.Freeze) == 0
	if r.isTrained && len(l.Selection.Terms) == 0 && !freezesNothing {
		r.Held = append(r.Held, dataset.SetByPlay(r.start)...)
		r.chosen.Freeze = slices.Concat(r.chosen.Freeze, r.Held)
	}
	return l.checkProofSettings(r.isTrained)
}

// isPartial reports whether only some terms were chosen, so that the others still rest on the start's data.
func (r *Report) isPartial() bool { return len(r.chosen.Terms) > 0 }
