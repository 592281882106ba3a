package match_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay/match"
)

// threeQuarters is a score of 75%, or 400 log 3 = 190.8 Elo. Its pairs have a
// variance of 1/32, so the score's interval is 0.75 ± 1.96 × √(1/32/40).
var threeQuarters = match.Result{Wins: 50, Draws: 20, Losses: 10, Pentanomial: match.Pentanomial{0, 0, 10, 20, 10}}

func TestSummaryGivesTheFiguresOfAResult(t *testing.T) {
	config := match.Config{SPRT: &match.SPRT{Elo0: 0, Elo1: 100}}
	config.A.Name, config.B.Name = "new", "old"
	result := threeQuarters
	result.B.Stalls = 2
	// The bounds of the test are ± ln 19.
	text := testkit.Shows(t, match.Summarise(config, result, 1500*time.Millisecond).Print,
		"new against old", "80 in 1.5 s", "50 won, 20 drawn, 10 lost (75.0%)", "Elo +190.8", "+143.3 to +246.1",
		"H1 accepted", "(-2.94, 2.94) for [0, 100] in logistic Elo", "Faults old: crashes 0, stalls 2,")
	if strings.Contains(text, "Faults new") || strings.Contains(text, "rough guide") {
		t.Errorf("got %s", text)
	}
}

func TestSummaryWarnsOfAnIntervalThatMeansLittle(t *testing.T) {
	for warning, result := range map[string]match.Result{
		"rough guide":    {Wins: 1, Draws: 1, Pentanomial: match.Pentanomial{3: 1}},
		"won every game": {Losses: 80, Pentanomial: match.Pentanomial{0: 40}},
	} {
		testkit.Shows(t, match.Summarise(match.Config{}, result, 0).Print, warning)
	}
}

func TestAnInterruptedMatchIsKeptAfterEarlierGames(t *testing.T) {
	const earlier = "[Event \"Club\"]\n\n1. e4 *"
	folder := t.TempDir()
	plan := match.Plan{PGN: filepath.Join(folder, "m.pgn"), DatabasePath: filepath.Join(folder, "m.db")}
	plan.Sides[0], plan.Sides[1] = testkit.Must(player.Parse("material,depth=2")), testkit.Must(player.Parse("zero,nodes=50"))
	testkit.Check(t, os.WriteFile(plan.PGN, []byte(earlier), 0o600))

	ctx, interrupt := context.WithCancel(t.Context())
	log := testkit.Must(match.OpenLog(ctx, plan))
	game := match.Game{Game: data.Game{Start: board.Start(), Result: board.BlackWins, Ending: data.Crash}, Index: 5}
	game.Stats.Fault = errors.New("it died")
	testkit.Check(t, log.Add(game))
	interrupt()
	testkit.Check(t, log.Close(ctx, match.Summarise(plan.Config, threeQuarters, 0)))

	added, kept := strings.CutPrefix(string(testkit.Must(os.ReadFile(plan.PGN))), earlier+"\n\n")
	if !kept {
		t.Errorf("the earlier game does not stand apart in\n%s", added)
	}
	testkit.Shows(t, func(w io.Writer) { io.WriteString(w, added) }, `[Round "3.2"]`, `[Result "0-1"]`, `[Fault "it died"]`)

	db := testkit.Must(store.Open(t.Context(), plan.DatabasePath, store.ReadOnly))
	defer db.Close()
	stored := testkit.Must(db.Matches(t.Context(), 0))[0]
	if stored.Wins != 50 || stored.Losses != 10 || stored.Limit != "depth=2 against nodes=50" || stored.AWeights == stored.BWeights {
		t.Errorf("stored %+v", stored)
	}
	if g := testkit.Must(db.Game(t.Context(), 1)); g.Index != 5 || g.Run != stored.Run {
		t.Errorf("stored game %d of run %d", g.Index, g.Run)
	}
}

func TestGamesAreNotAddedToAnotherKindOfFile(t *testing.T) {
	const notes = "things to try\n"
	path := filepath.Join(t.TempDir(), "notes.txt")
	testkit.Check(t, os.WriteFile(path, []byte(notes), 0o600))
	_, err := match.OpenLog(t.Context(), match.Plan{PGN: path})
	if err == nil || !strings.Contains(err.Error(), path) || string(testkit.Must(os.ReadFile(path))) != notes {
		t.Errorf("got %v, or the file changed", err)
	}
}
