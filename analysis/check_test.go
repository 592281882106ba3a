package analysis

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/uci"
)

func toy(bugs ...string) player.Player {
	return player.Player{Engine: uci.Config{Command: testkit.ToyEngine(bugs...)}}
}

func kinds(faults []Fault) (all []FaultKind) {
	for _, f := range faults {
		all = append(all, f.Kind)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

var plantedBugs = []struct {
	bug    string
	kind   FaultKind
	stage  func(*checker)
	pieces int // at most, in the position that shows it
}{
	{"asymmetry", Asymmetry, (*checker).checkSymmetry, 4},
	{"castles-out-of-check", IllegalMove, (*checker).checkHardPositions, 5},
	{"castles-through-check", IllegalMove, (*checker).checkHardPositions, 5},
	{"keeps-castling-rights", IllegalMove, (*checker).checkHardPositions, 8},
	{"en-passant-pin", IllegalMove, (*checker).checkHardPositions, 5},
	{"promotion-in-check", IllegalMove, (*checker).checkHardPositions, 4},
	{"no-promotion-letter", IllegalMove, (*checker).checkHardPositions, 4},
	{"always-queens", IllegalMove, (*checker).checkHardPositions, 4},
	{"short-move-list", Crash, (*checker).checkHardPositions, 12},
	{"short-history", Crash, (*checker).checkLongGame, 32},
	{"mate-in-plies", MateScore, (*checker).checkMates, 4},
	{"white-view", ScoreView, func(c *checker) { c.checkScores(c.player.Examination()) }, 32},
	{"times-100", ScoreScale, func(c *checker) { c.checkScores(c.player.Examination()) }, 32},
	{"whole-pawns", ScoreScale, func(c *checker) { c.checkScores(c.player.Examination()) }, 32},
	{"ignores-depth", IgnoresDepth, nil, 32},
	{"ignores-nodes", IgnoresNodes, nil, 32},
	{"ignores-movetime", IgnoresMoveTime, nil, 32},
	{"reads-white-clock", TimeLoss, nil, 32},
}

// A whole check of each engine takes seconds, so usually only the stage that should find the bug is run.
func TestEachPlantedBugIsFoundAndNothingElse(t *testing.T) {
	whole := os.Getenv("FARSIGHT_LONG") != ""
	for _, planted := range plantedBugs {
		if !whole && planted.stage == nil {
			continue
		}
		t.Run(planted.bug, func(t *testing.T) {
			t.Parallel()
			options := CheckOptions{Positions: 300, Seed: 1}
			var result *CheckResult
			if whole {
				result = testkit.Must(Check(t.Context(), toy(planted.bug), options))
			} else {
				c := newChecker(t.Context(), toy(planted.bug), options)
				defer c.close()
				c.failures = mostFailures - 1
				planted.stage(c)
				result = testkit.Must(c.finish())
			}
			if !slices.Equal(kinds(result.Faults), []FaultKind{planted.kind}) {
				t.Fatalf("want %s alone, got %+v", planted.kind, result.Faults)
			}
			first := result.Faults[0]
			t.Logf("%.1f s: %.300v", result.Seconds, first)
			if p := mustParse(first.FEN); p.Occupied().Count() > planted.pieces {
				t.Errorf("%s could be smaller", first.FEN)
			}
			if planted.bug == "short-history" && !strings.Contains(first.Detail, "game of 513 plies") {
				t.Errorf("the history holds 512 plies: %s", first.Detail)
			}
		})
	}
}

func TestSoundEnginesHaveNoFaults(t *testing.T) {
	for name, p := range map[string]player.Player{"toy": toy(), "own": testkit.Must(player.Parse("default,hash=1"))} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newChecker(t.Context(), p, CheckOptions{Positions: 100})
			defer c.close()
			if os.Getenv("FARSIGHT_LONG") != "" {
				c.checkExamination()
			}
			for _, stage := range []func(){c.checkMates, c.checkHardPositions, c.checkLongGame, c.checkSymmetry, c.checkRandomGames} {
				stage()
			}
			result := testkit.Must(c.finish())
			if len(result.Faults) > 0 || result.Searches < 300 {
				t.Errorf("got %+v", result)
			}
		})
	}
}

func TestAnEngineThatAlwaysDiesHasOneFault(t *testing.T) {
	engine := testkit.NewFakeEngine(t, `go*) exit 1 ;;`)
	result := testkit.Must(Check(t.Context(), player.Player{Engine: uci.Config{Command: engine.Command()}}, CheckOptions{}))
	if len(result.Faults) != 1 || result.Faults[0].Kind != Crash || result.Faults[0].FEN != board.StartFEN {
		t.Errorf("got %+v", result.Faults)
	}
	engine.CheckGone(t)
}

// An engine may do anything in a game that is over, so no test may ask about one.
func TestTheFixedGamesGoOn(t *testing.T) {
	for _, text := range slices.Concat(hardPositions, deepPositions) {
		if result, ending := parseGame(text).Outcome(); result != board.Unfinished {
			t.Errorf("%s: %s", text, ending)
		}
	}
	game := board.NewGame(board.Start())
	for _, m := range longGame(1200).Moves() {
		game.Play(m)
		if result, ending := game.Outcome(); result != board.Unfinished {
			t.Fatalf("%s after %d plies", ending, len(game.Moves()))
		}
		if p := game.Position(); len(p.AppendTactical(nil)) > 2 {
			t.Fatalf("%s is wild", p.FEN())
		}
	}
}
