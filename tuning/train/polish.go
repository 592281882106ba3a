package train

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/tuning/spsa"
)

// polishEffort times the nodes of self-play, since the fewer they are, the more tempo counts.
const polishEffort = 4

// Polish is the stage after the last generation. It sets what a fit cannot, since it acts on the
// search more than on the score: tempo, the overall scale, and the size of each group of terms.
type Polish struct {
	// Run is the stored run of [spsa.Run].
	Run   int64 `json:"run"`
	Steps int   `json:"steps"`
	// Parameters are the values that passed its gate. Proof is nil if it changed none.
	Parameters map[string]float64 `json:"parameters"`
	Proof      *spsa.Proof        `json:"proof"`
}

func (p *Polish) isKept() bool { return p != nil && p.Proof != nil && p.Proof.Kept }

// polish runs the stage, unless it is not wanted or done. Its own run resumes by itself.
func (t *trainer) polish(ctx context.Context) (err error) {
	if t.Polish == 0 || t.Polished != nil {
		return nil
	}
	config := spsa.Config{
		DB: t.config.DB, Player: player.Player{Source: fmt.Sprint(t.Best), Weights: t.best, Limit: search.Limit{Nodes: polishEffort * int64(t.Nodes)}},
		Objective: cmp.Or(t.PolishBy, spsa.Blunders), Time: t.Polish, Book: t.config.Book,
		Seed: t.openings(forPolish, 0).Seed, Resume: store.ResumeSameSeed, Threads: t.config.Threads,
		Progress: func(_ float64, status string) { t.show(0, "Polishing: %s", status) },
		Log:      func(line string) { t.log("Polishing: %s", line) },
		Save:     func(result *spsa.Result) error { return t.savePolish(context.WithoutCancel(ctx), result) },
	}
	config.Workers, _ = t.config.Workers.(spsa.Runner) // other workers play only self-play
	if config.Parameters, err = spsa.Draft(ctx, config.Player, "tempo.*", "factor.*"); err != nil {
		return err
	}
	config.Parameters = slices.DeleteFunc(config.Parameters, func(p player.Parameter) bool { return p.Name == "factor.tempo" })
	_, err = spsa.Run(ctx, config)
	return err
}

func (t *trainer) savePolish(ctx context.Context, result *spsa.Result) (err error) {
	next, best := t.state, t.best
	next.Polished, next.Elapsed = &Polish{result.Run, result.Steps, map[string]float64{}, result.Proof}, t.now()
	for _, p := range result.Parameters {
		next.Polished.Parameters[p.Name] = p.Value
	}
	if next.Polished.isKept() {
		best = result.Player.Weights.Clone()
		best.Provenance.Parent = t.best.Hash()
		info := store.WeightsInfo{Name: t.name(t.Done) + " polished", Parent: t.Best, Run: t.run, Generation: t.Done}
		if next.Best, err = t.config.DB.SaveWeights(ctx, store.Weights{WeightsInfo: info, Weights: best}); err != nil {
			return err
		}
	}
	if err = t.config.DB.SaveState(ctx, t.run, next); err == nil {
		t.state, t.best = next, best
	}
	return err
}
