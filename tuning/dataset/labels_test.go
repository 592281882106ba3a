package dataset

import (
	"math"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
)

func TestRescoreIsTheWeightedMeanOfWhatFollowed(t *testing.T) {
	const k = 2
	scores := []eval.Score{eval.NoScore, 80, 90, -400, eval.NoScore, -700, 2 - eval.Mate}
	g := data.Game{Result: board.BlackWins, Scores: append([]eval.Score{}, scores...)}
	rescore(&g, k)
	for ply, before := range scores {
		if before == eval.NoScore {
			if g.Scores[ply] != eval.NoScore {
				t.Errorf("ply %d was given a score", ply)
			}
			continue
		}
		want, weight := 0.0, 1-tdLambda // the result, 0, adds nothing
		for _, later := range scores[ply:] {
			if later != eval.NoScore {
				want, weight = want+weight*later.Expected(k), weight*tdLambda
			}
		}
		if got := g.Scores[ply]; math.Abs(got.Expected(k)-want) > 0.001 || got.IsMate() {
			t.Errorf("ply %d: %v expects %.4f, want %.4f", ply, got, got.Expected(k), want)
		}
	}
}

func TestAnUnfinishedGameKeepsItsScores(t *testing.T) {
	g := data.Game{Scores: []eval.Score{300}}
	rescore(&g, 2)
	if g.Scores[0] != 300 {
		t.Errorf("got %v", g.Scores)
	}
}
