package tuning

import (
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"

	"github.com/farsight/farsight/tuning/internal/solver"
)

// Label is what a position's score should predict, from White's side.
type Label struct {
	// Result is White's points, from 0 to 1. NaN makes the score the whole label.
	Result float64
	// Score is a search's score in centipawns, if HasScore is set.
	Score    float64
	HasScore bool
	// Weight is how many positions this one counts for. Zero means 1.
	Weight float64
	// Group numbers the game. Positions of a group are held out together, and
	// whether they are depends on the number alone. For data without games, see [BlockGroup].
	Group int64
}

// BlockGroup returns a group for the position with an index in a file that does
// not say where its games end. Neighbours, which may share a game, share a group.
func BlockGroup(index int) int64 {
	const blockPositions = 256
	return int64(index / blockPositions)
}

func (l Label) pack() (solver.Label, error) {
	packed := solver.Label{
		Result: float32(l.Result), Score: float32(math.NaN()), Weight: float32(l.Weight), Group: solver.GroupKey(l.Group),
	}
	if l.HasScore {
		packed.Score = float32(l.Score)
	}
	if packed.Weight == 0 {
		packed.Weight = 1
	}
	switch {
	case l.Result < 0 || l.Result > 1:
		return packed, fmt.Errorf("the result is %g, want 0 to 1", l.Result)
	case l.HasScore && !(math.Abs(l.Score) <= maxMagnitude):
		return packed, fmt.Errorf("the score is not a number within ±%g", maxMagnitude)
	case math.IsNaN(l.Result) && !l.HasScore:
		return packed, errors.New("the position has neither a result nor a score")
	case !(l.Weight >= 0 && l.Weight <= maxMagnitude):
		return packed, fmt.Errorf("the weight is %g, want a positive number", l.Weight)
	}
	return packed, nil
}

// QuietPositions yields the positions of a game that a static score can judge:
// those after the opening where the mover is not in check, and neither captures
// nor promotes. It yields none if the result says nothing of the play, because
// the game is unfinished or was forfeited. The position is reused between steps.
func QuietPositions(g *data.Game, group int64) iter.Seq2[*board.Position, Label] {
	return func(yield func(*board.Position, Label) bool) {
		if !data.Telling(g) {
			return
		}
		for ply, p := range g.Positions() {
			if !data.Quiet(g, ply, p) {
				continue
			}
			label := Label{Result: g.Result.Points(), Group: group}
			if score := g.PositionScore(ply); score != eval.NoScore {
				label.Score, label.HasScore = float64(score), true
			}
			if !yield(p, label) {
				return
			}
		}
	}
}
