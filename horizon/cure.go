package horizon

import (
	"context"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// Cure is one of the standard replies to the horizon effect.
type Cure string

// The cures.
const (
	Depth      Cure = "depth"
	Quiescence Cure = "quiescence"
	Weights    Cure = "weights"
)

// Cures returns all cures.
func Cures() []Cure { return []Cure{Depth, Quiescence, Weights} }

// Trial is what came of trying a cure.
type Trial struct {
	Cure Cure
	// Move is what the subject plays with the cure, and Depth how deep it then searches.
	Move  board.Move
	Depth int
	// Works reports whether the referee finds that move to be no blunder.
	Works bool
	// Player is the subject with the cure, like [Finding.Player].
	Player string
}

func (j *Judge) tryCures(ctx context.Context, subject player.Player, f *Finding) error {
	if err := j.tryDepth(ctx, subject, f); err != nil || isForeign(subject) {
		return err
	}
	better := j.referee.betterWeights()
	for _, change := range []struct {
		cure    Cure
		applies bool
		changed player.Player
	}{
		{Quiescence, subject.Off&search.Quiescence != 0, withQuiescence(subject)},
		{Weights, !haveSameWeights(subject, better), withWeightsOf(subject, better)},
	} {
		if !change.applies {
			continue
		}
		choice, err := j.choose(ctx, change.changed, &f.Position)
		if err != nil {
			return err
		}
		v, err := j.Verdict(ctx, &f.Position, choice.Move)
		if err != nil {
			return err
		}
		f.Trials = append(f.Trials, Trial{change.cure, choice.Move, choice.Depth, !v.Blunder(), playerText(change.changed)})
	}
	return nil
}

// tryDepth begins where the curve ends. If the subject only trades one blunder
// for another there, it may use up the rest of its 8 plies.
func (j *Judge) tryDepth(ctx context.Context, subject player.Player, f *Finding) error {
	if len(f.Curve) <= f.Expected.Depth {
		return nil
	}
	trial, last := Trial{Cure: Depth, Move: f.Curve[len(f.Curve)-1].Best, Depth: len(f.Curve)}, f.lastDepth()
	deeper := j.deepen(ctx, subject, &f.Position, search.Request{Limit: search.Limit{Depth: last, Nodes: j.referee.NodeCap}})
	defer deeper.stop()
	for {
		v, err := j.Verdict(ctx, &f.Position, trial.Move)
		if err != nil {
			return err
		}
		trial.Works = !v.Blunder()
		if trial.Works || trial.Depth == last || f.Class != HorizonBlunder {
			break
		}
		result, ok := deeper.at(trial.Depth + 1)
		if !ok {
			break
		}
		trial.Move, trial.Depth = result.Move, trial.Depth+1
	}
	trial.Player = playerText(atDepth(subject, trial.Depth))
	f.Trials = append(f.Trials, trial)
	return deeper.err
}
