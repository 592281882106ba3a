package teach

import (
	"math"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
)

// carry is the share of a position's label that comes from the next position's.
// A label thus looks about ten plies past the search that scored it.
const carry = 0.9

// surest keeps an expected score off 0 and 1, which have no centipawns.
const surest = 1e-6

// rescore replaces each score of a finished game by one that knows what came
// next: an average of the later searches' expected scores, each counting less
// than the one before, that ends in the result. Where a search was fooled, the
// collapse that followed corrects it. Moves without a score stay so.
func rescore(g *data.Game, k float64) {
	if g.Result == board.Unfinished {
		return
	}
	expected := g.Result.Points()
	for ply, score := range slices.Backward(g.Scores) {
		if score == eval.NoScore {
			continue
		}
		expected = min(max(carry*expected+(1-carry)*score.Expected(k), surest), 1-surest)
		centipawns := math.Round(400 / k * math.Log(expected/(1-expected)))
		g.Scores[ply] = eval.Score(min(max(centipawns, -float64(eval.MaxCentipawns)), float64(eval.MaxCentipawns)))
	}
}
