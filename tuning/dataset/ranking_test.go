package dataset

import (
	"path/filepath"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning"
)

func play(scores []eval.Score, moves ...string) *data.Game {
	g := &data.Game{Start: testkit.Must(board.ParseFEN("2r3k1/5ppp/2P5/3N4/8/8/5PPP/6K1 b - -")), Scores: scores, Result: board.WhiteWins}
	for _, text := range moves {
		g.Moves = append(g.Moves, testkit.Must(g.Until(len(g.Moves)).Position().ParseMove(text)))
	}
	return g
}

func TestOnlyAConfirmedCollapseBecomesAPair(t *testing.T) {
	forked := play([]eval.Score{-200, 300, 300}, "Rxc6", "Ne7+", "Kf8")
	set := testkit.Must(tuning.NewSet(eval.Material(), tuning.Selection{Terms: []string{"material"}}, 1))
	teacher := Loader{Method: Ranking, K: eval.DefaultK, Threads: 2, Add: set.Add}
	testkit.Check(t, teacher.Game(forked))
	testkit.Check(t, teacher.Game(play([]eval.Score{-200, 300, 300}, "Kf8", "h3", "Rxc6")))  // the score falls, but the move is sound
	testkit.Check(t, teacher.Game(play([]eval.Score{300, 300, 300}, "Rxc6", "Ne7+", "Kf8"))) // the score does not fall
	if len(teacher.suspects) != 2 || forked.Scores[0] < 0 {
		t.Fatalf("%d suspects, and the scores %v", len(teacher.suspects), forked.Scores)
	}

	if err := teacher.AddPairs(t.Context(), set, player.ForTraining(eval.Material(), UsualNodes)); err != nil {
		t.Fatal(err)
	}
	if _, result, err := set.Fit(t.Context(), tuning.Options{Ridge: 1}); err != nil || result.Pairs != 1 {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestAWindowHasPairsFromItsNewestGenerationAlone(t *testing.T) {
	ctx := t.Context()
	db := testkit.Must(store.Open(ctx, filepath.Join(t.TempDir(), "t.db"), store.Create))
	defer db.Close()
	run, writer := testkit.Must(db.BeginRun(ctx, store.TrainRun, 1, nil, store.ResumeNever)).ID, db.NewWriter()
	for i := range 9 {
		forked := play([]eval.Score{-200, 300, 300}, "Rxc6", "Ne7+", "Kf8")
		testkit.Check(t, writer.Add(&store.Game{Game: *forked, Run: run, Generation: 1 + i/3, Index: i % 3}))
	}
	testkit.Check(t, writer.Close())
	for judged, want := range map[int]int{100: 3, 2: 2} {
		set := testkit.Must(tuning.NewSet(eval.Material(), tuning.Selection{Terms: []string{"material"}}, 1))
		window := Window{Run: run, Generation: 2, Games: 100, Judged: judged, Player: player.ForTraining(eval.Material(), UsualNodes)}
		games := testkit.Must(window.Fill(ctx, db, set, Ranking, 2))
		if _, result, err := set.Fit(ctx, tuning.Options{Ridge: 1}); err != nil || games != 6 || result.Pairs != want {
			t.Errorf("judging %d: %d games, %+v, %v", judged, games, result, err)
		}
	}
}
