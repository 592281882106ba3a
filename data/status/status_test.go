package status_test

import (
	"encoding/json"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/status"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/testkit"
)

func newDB(t *testing.T) *store.DB {
	db := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "t.db"), store.Create))
	t.Cleanup(func() { testkit.Check(t, db.Close()) })
	return db
}

func newRun(t *testing.T, db *store.DB, kind store.RunKind) int64 {
	return testkit.Must(db.AddRun(t.Context(), kind, 7, struct{}{})).ID
}

func TestTotalsAddUpOverRuns(t *testing.T) {
	db, start := newDB(t), board.Start()
	writer := db.NewWriter()
	for _, results := range [][]board.Result{{board.WhiteWins, board.WhiteWins, board.Draw}, {board.WhiteWins, board.Draw, board.BlackWins, board.Unfinished}} {
		run := newRun(t, db, store.SelfplayRun)
		for i, result := range results {
			game := data.Game{Start: start, Moves: start.Moves()[i : i+1], Result: result}
			testkit.Check(t, writer.Add(&store.Game{Game: game, Run: run, Index: i}))
		}
	}
	testkit.Check(t, writer.Close())
	testkit.Check(t, db.FinishRun(t.Context(), 1))
	testkit.Shows(t, testkit.Must(status.Read(t.Context(), db, "t.db")).Print,
		"t.db: games 7, plies 7,", "White won 3, drew 2 and lost 1; 1 without a result", "3 finished 7 2 selfplay", "4 unfinished 7")
}

func TestWhatWasNotMeasuredIsADashOrNull(t *testing.T) {
	db := newDB(t)
	generation := store.Generation{Run: newRun(t, db, store.TrainRun), Number: 1, Games: 20, Positions: 900,
		TrainLoss: 0.125, HoldoutLoss: math.NaN(), Elo: 35.2, EloError: math.Inf(1), Promoted: true}
	testkit.Check(t, db.SaveGeneration(t.Context(), generation, nil))
	s := testkit.Must(status.Read(t.Context(), db, "t.db"))
	testkit.Shows(t, s.Print, "No games are stored yet", "Generations of run 1", "1 20 900 0.12500 - +35 yes")
	if encoded := string(testkit.Must(json.Marshal(s))); !strings.Contains(encoded, `"holdout_loss":null,"elo":35.2,"elo_error":null`) {
		t.Errorf("got %s", encoded)
	}
}

func TestOnlyTheLatestMatchesOutsideTrainingAreListed(t *testing.T) {
	db := newDB(t)
	played, trained := newRun(t, db, store.MatchRun), newRun(t, db, store.TrainRun)
	for wins := range 12 {
		testkit.Must(db.SaveMatch(t.Context(), store.Match{Run: played, Generation: wins, A: "new", B: "old", Wins: wins, Elo: -12, EloError: 30}))
	}
	testkit.Must(db.SaveMatch(t.Context(), store.Match{Run: trained, A: "candidate", B: "parent"}))
	text := testkit.Shows(t, testkit.Must(status.Read(t.Context(), db, "t.db")).Print,
		"matches 13", "Matches (the last 10 of 12)", "Elo of A 3 new old 2 0 0 -12 ± 30")
	if !strings.HasSuffix(text, "12 new old 11 0 0 -12 ± 30") {
		t.Errorf("got %s", text)
	}
}
