package match

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/uci"
)

// threeQuarters is a score of 75%, or 400 log 3 = 190.8 Elo. Its pairs have a
// variance of 1/32, so the score's interval is 0.75 ± 1.96 × √(1/32/40).
var threeQuarters = Result{Wins: 50, Draws: 20, Losses: 10, Pentanomial: Pentanomial{0, 0, 10, 20, 10}}

func summaryOf(result Result, test *SPRT) Summary {
	t := Tournament{Players: []player.Player{{Name: "new"}, {Name: "old"}}, Pairings: Gauntlet(2), SPRT: test, results: []Result{result}}
	return Summary{newSideSummary(t.Players[0], result.A), newSideSummary(t.Players[1], result.B), t.outcome(0), RunInfo{Seconds: 1.5}, ""}
}

func TestSummaryGivesTheFiguresOfAResult(t *testing.T) {
	result := threeQuarters
	result.B.Stalls = 2
	// The bounds of the test are ± ln 19.
	text := testkit.Shows(t, summaryOf(result, &SPRT{Elo0: 0, Elo1: 100}).Print,
		"new against old", "80 in 1.5 s", "50 won, 20 drawn, 10 lost (75.0%)", "Elo +190.8", "+143.3 to +246.1",
		"H1 accepted", "(-2.94, 2.94) for [0, 100] in logistic Elo", "Faults old: crashes 0, stalls 2,")
	if strings.Contains(text, "Faults new") || strings.Contains(text, "rough guide") {
		t.Errorf("got %s", text)
	}
}

func TestSummaryWarnsOfAnIntervalThatMeansLittle(t *testing.T) {
	for warning, result := range map[string]Result{
		"rough guide":    {Wins: 1, Draws: 1, Pentanomial: Pentanomial{3: 1}},
		"won every game": {Losses: 80, Pentanomial: Pentanomial{0: 40}},
	} {
		testkit.Shows(t, summaryOf(result, nil).Print, warning)
	}
}

func TestBrokenGamesHaveNoElo(t *testing.T) {
	result := threeQuarters
	result.B.TimeForfeits = 5
	summary := summaryOf(result, &SPRT{Elo1: 5})
	text := testkit.Shows(t, summary.Print, "Elo none", "time forfeits 5") + string(testkit.Must(json.Marshal(summary)))
	if strings.Contains(text, "accepted") || strings.Contains(text, `"elo"`) || strings.Contains(text, "H1") {
		t.Errorf("got %s", text)
	}
}

// interruptOnWrite ends a context when anything is written to it.
type interruptOnWrite context.CancelFunc

func (interrupt interruptOnWrite) Write(text []byte) (int, error) {
	interrupt()
	return len(text), nil
}

func TestAnInterruptedMatchResumesAndAFinishedOneDoesNot(t *testing.T) {
	for _, inDatabase := range []bool{false, true} {
		plan := newPlan(t, 40)
		config, _ := toyMatch(t, toy{greedy: true}, toy{err: uci.ErrDied}, 0)
		plan.Players, plan.AllowFaults, plan.Seed = []player.Player{config.A, config.B}, true, nil
		if inDatabase {
			plan.PGN, plan.DatabasePath = "", plan.PGN+".db"
		}
		ctx, interrupt := context.WithCancel(t.Context())
		first, err := plan.PlayMatch(run.WithReporter(ctx, run.NewReporter(interruptOnWrite(interrupt)))) // at the note of a crash
		if err == nil || first.Complete || first.Games == 0 {
			t.Fatalf("got %+v, %v", first, err)
		}
		second, third := testkit.Must(plan.PlayMatch(t.Context())), testkit.Must(plan.PlayMatch(t.Context()))
		if second.Seed != first.Seed || second.Earlier != first.Games || second.B.Crashes != 40 || third.Seed == first.Seed || third.Earlier != 0 {
			t.Errorf("got %+v, then %+v, then %+v", first, second, third)
		}
	}
}

func TestAMatchIsStoredOnceWithTheWeightsOfEachSide(t *testing.T) {
	const earlier = "[Event \"Club\"]\n\n1. e4 *"
	plan := newPlan(t, 2)
	plan.Players, plan.DatabasePath, plan.Rules.MaxPlies = parseAll("material,depth=2", "zero,nodes=50"), plan.PGN+".db", 12
	testkit.Check(t, os.WriteFile(plan.PGN, []byte(earlier), 0o600))
	testkit.Must(plan.PlayMatch(t.Context()))
	plan.Games = 4
	testkit.Must(plan.PlayMatch(t.Context()))

	added, kept := strings.CutPrefix(string(testkit.Must(os.ReadFile(plan.PGN))), earlier+"\n\n")
	if !kept || strings.Count(added, `[Event "Farsight match"]`) != 4 || !strings.Contains(added, `[Round "2.2"]`) {
		t.Errorf("the file has\n%s", added)
	}
	db := testkit.Must(store.Open(t.Context(), plan.DatabasePath, store.ReadOnly))
	defer db.Close()
	stored := testkit.Must(db.Matches(t.Context(), 0))
	if m := stored[0]; len(stored) != 1 || m.Wins+m.Draws+m.Losses != 4 || m.Limit != "depth=2 against nodes=50" {
		t.Errorf("stored %+v", stored)
	}
	for game, err := range db.Games(t.Context(), store.Filter{}) {
		testkit.Check(t, err)
		white, black := testkit.Must(db.Weights(t.Context(), game.WhiteWeights)), testkit.Must(db.Weights(t.Context(), game.BlackWeights))
		if !strings.HasPrefix(game.White, white.Name+",") || !strings.HasPrefix(game.Black, black.Name+",") {
			t.Errorf("%s against %s is stored with %s and %s", game.White, game.Black, white.Name, black.Name)
		}
	}
}

func TestGamesAreNotAddedToAnotherKindOfFile(t *testing.T) {
	const notes = "things to try\n"
	path := filepath.Join(t.TempDir(), "notes.txt")
	testkit.Check(t, os.WriteFile(path, []byte(notes), 0o600))
	_, err := Plan{PGN: path}.PlayMatch(t.Context())
	if err == nil || !strings.Contains(err.Error(), path) || string(testkit.Must(os.ReadFile(path))) != notes {
		t.Errorf("got %v, or the file changed", err)
	}
}

func TestAnotherMatchOfTheSamePlayersRepeatsNoGame(t *testing.T) {
	const games = 4
	for _, inDatabase := range []bool{false, true} {
		plan := newPlan(t, games)
		plan.Players, plan.Rules.MaxPlies, plan.Seed = plan.Players[1:], 20, nil
		plan.Book = testkit.Must(openings.Read(strings.NewReader("e4 e5\nd4 d5\n"), "book"))
		path := plan.PGN + ".db"
		if inDatabase {
			plan.PGN, plan.DatabasePath = "", path
		}
		testkit.Must(plan.PlayMatch(t.Context()))
		if inDatabase {
			slices.Reverse(plan.Players)
		}
		second := testkit.Must(plan.PlayMatch(t.Context()))
		plan.Players = append(parseAll("zero,depth=1"), plan.Players[0]) // who have not met, and get the book as it is
		testkit.Must(plan.PlayMatch(t.Context()))

		fromBook, varied := 0, map[string]bool{}
		see := func(_ mark, game Game) error {
			if game.Opening == 2 {
				fromBook++
			} else {
				varied[fmt.Sprint(game.Moves[:game.Opening])] = true
			}
			return nil
		}
		if inDatabase {
			db := testkit.Must(store.Open(t.Context(), path, store.ReadOnly))
			defer db.Close()
			for game, err := range db.Games(t.Context(), store.Filter{}) {
				testkit.Check(t, errors.Join(err, see(mark{}, Game{Game: game.Game})))
			}
		} else {
			file := testkit.Must(openPGN(plan.PGN))
			testkit.Check(t, errors.Join(file.each(t.Context(), see), file.close()))
		}
		if second.Games != games || fromBook != 2*games || len(varied) != games/2 {
			t.Errorf("in a database %v: %d games in the second match, %d from the book, and the varied openings %v", inDatabase, second.Games, fromBook, varied)
		}
	}
}

func TestABrokenTournamentIsPlayedAfreshUnlessItsSeedIsGiven(t *testing.T) {
	for _, inDatabase := range []bool{false, true} {
		plan := newPlan(t, 4)
		broken, _ := toyMatch(t, toy{greedy: true}, toy{err: uci.ErrDied}, 0)
		mended, _ := toyMatch(t, toy{greedy: true}, toy{}, 0)
		plan.Players, plan.Pairings, plan.Rules.MaxPlies = []player.Player{broken.A, broken.B}, Gauntlet(2), 20
		if inDatabase {
			plan.PGN, plan.DatabasePath = "", plan.PGN+".db"
		}
		for range 2 {
			if _, err := plan.PlayTournament(t.Context()); !errors.As(err, new(*FaultError)) {
				t.Fatalf("got %v", err)
			}
			plan.Players = []player.Player{mended.A, mended.B}
		}
		plan.Seed = nil
		afresh, again := testkit.Must(plan.PlayTournament(t.Context())), testkit.Must(plan.PlayTournament(t.Context()))
		if afresh.Seed == 1 || afresh.Earlier != 0 || afresh.Games != 4 || again.Seed != afresh.Seed || again.Earlier != 4 {
			t.Errorf("got %+v, and then %+v", afresh, again)
		}
	}
}
