package tuning

import (
	"iter"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/teach/filter"
)

// QuietPositions yields the positions of a game that a static score can judge:
// those after the opening where the mover is not in check, and neither captures
// nor promotes. It yields none if the result says nothing of the play, because
// the game is unfinished or was forfeited. The position is reused between steps.
func QuietPositions(g *data.Game, group int64) iter.Seq2[*board.Position, Label] {
	return func(yield func(*board.Position, Label) bool) {
		if !filter.Telling(g) {
			return
		}
		for ply, p := range g.Positions() {
			if !filter.Quiet(g, ply, p) {
				continue
			}
			label := Label{Result: g.Result.Points(), Group: group}
			if score := g.Score(ply); score != eval.NoScore {
				label.Score, label.HasScore = float64(score), true
			}
			if !yield(p, label) {
				return
			}
		}
	}
}
