package teach

import (
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning"
)

func TestOnlyAConfirmedCollapseBecomesAPair(t *testing.T) {
	play := func(scores []eval.Score, moves ...string) *data.Game {
		g := &data.Game{Start: testkit.Must(board.ParseFEN("2r3k1/5ppp/2P5/3N4/8/8/5PPP/6K1 b - -")), Scores: scores, Result: board.WhiteWins}
		for _, text := range moves {
			g.Moves = append(g.Moves, testkit.Must(g.Until(len(g.Moves)).Position().ParseMove(text)))
		}
		return g
	}
	forked := play([]eval.Score{-200, 300, 300}, "Rxc6", "Ne7+", "Kf8")
	teacher := Teacher{Method: Ranking, K: eval.DefaultK}
	teacher.Study(forked, 0)
	teacher.Study(play([]eval.Score{-200, 300, 300}, "Kf8", "h3", "Rxc6"), 1)  // the score falls, but the move is sound
	teacher.Study(play([]eval.Score{300, 300, 300}, "Rxc6", "Ne7+", "Kf8"), 2) // the score does not fall
	if len(teacher.suspects) != 2 || forked.Scores[0] < 0 {
		t.Fatalf("%d suspects, and the scores %v", len(teacher.suspects), forked.Scores)
	}

	set := testkit.Must(tuning.NewSet(eval.Material(), tuning.Selection{Terms: []string{"material"}}, 1))
	set.AddGame(forked, 0)
	if err := teacher.Teach(t.Context(), set, eval.Material(), UsualNodes, 2); err != nil {
		t.Fatal(err)
	}
	if _, result, err := set.Fit(t.Context(), tuning.Options{Ridge: 1}); err != nil || result.Pairs != 1 {
		t.Errorf("%+v, %v", result, err)
	}
}
