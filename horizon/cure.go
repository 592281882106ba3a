package horizon

import (
	"context"

	"github.com/farsight/farsight/board"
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

func (j *Judge) tryCures(ctx context.Context, subject *Player, f *Finding) error {
	if err := j.tryDepth(ctx, subject, f); err != nil || subject.foreign() {
		return err
	}
	for _, change := range []struct {
		cure    Cure
		role    role
		applies bool
	}{
		{Quiescence, withQuiescence, subject.Options.Off&search.Quiescence != 0},
		{Weights, withBetterWeights, j.hasOtherWeights(subject)},
	} {
		if !change.applies {
			continue
		}
		choice, err := j.search(ctx, subject, change.role, &f.Position, search.Request{Limit: subject.Limit})
		if err != nil {
			return err
		}
		v, err := j.Verdict(ctx, &f.Position, choice.Move)
		if err != nil {
			return err
		}
		f.Trials = append(f.Trials, Trial{change.cure, choice.Move, choice.Depth, !v.Blunder(), j.cast(*subject, change.role).text()})
	}
	return nil
}

// tryDepth begins where the curve ends. If the subject only trades one blunder
// for another there, it may use up the rest of its 8 plies.
func (j *Judge) tryDepth(ctx context.Context, subject *Player, f *Finding) error {
	if len(f.Curve) <= f.Expected.Depth {
		return nil
	}
	trial, last := Trial{Cure: Depth, Move: f.Curve[len(f.Curve)-1].Best, Depth: len(f.Curve)}, f.lastDepth()
	deeper := j.deepen(ctx, subject, asItself, &f.Position, search.Request{Limit: search.Limit{Depth: last, Nodes: j.referee.NodeCap}})
	defer deeper.stop()
	for {
		v, err := j.Verdict(ctx, &f.Position, trial.Move)
		if err != nil {
			return err
		}
		if trial.Works = !v.Blunder(); trial.Works || trial.Depth == last || f.Class != HorizonBlunder {
			break
		}
		result, ok := deeper.at(trial.Depth + 1)
		if !ok {
			break
		}
		trial.Move, trial.Depth = result.Move, trial.Depth+1
	}
	trial.Player = subject.atDepth(trial.Depth).text()
	f.Trials = append(f.Trials, trial)
	return deeper.err
}
