package uci

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/testkit"

	"github.com/farsight/farsight/search"
)

const (
	turnOn960 = "setoption name UCI_Chess960 value true\n"
	// In these, castling mates. In the second, the king stays where it is.
	usualCastlingMates = "4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1"
	oddCastlingMates   = "4rkr1/4p1p1/8/8/8/8/8/6KR w K - 0 1"
)

func TestServerCastlesAsTheGUIAsks(t *testing.T) {
	const usual, odd = "position fen " + usualCastlingMates, "position fen " + oddCastlingMates
	for script, want := range map[string]string{
		"uci":                                   `option name UCI_Chess960 type check default false`,
		usual + "\ngo depth 2 searchmoves e1h1": `pv e1g1\nbestmove e1g1\n$`,
		turnOn960 + usual + "\ngo depth 2 searchmoves e1g1":    `pv e1h1\nbestmove e1h1\n$`,
		turnOn960 + usual + " moves e1h1\ngo depth 1":          `^info depth 0 [^\n]*mate 0`,
		turnOn960 + odd + "\ngo depth 2":                       `^info depth.*mate 1 .*bestmove g1h1\n$`,
		strings.Replace(odd, " K ", " H ", 1) + "\ngo depth 2": `^info depth.*bestmove g1h1\n$`,
		odd + " moves g1h1":                                    `^info string castling rights .* UCI_Chess960 is off\ninfo string error: position: move 1`,
	} {
		if got := transcript(t, script); !regexp.MustCompile("(?s)" + want).MatchString(got) {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

const offers960 = `uci) echo "option name UCI_Chess960 type check default false"; echo uciok ;; go*) echo bestmove a7a6 ;;`

func TestClientSetsChess960OnlyForGamesThatNeedIt(t *testing.T) {
	const mixed, usual = "rk6/p7/8/8/8/8/8/4K2R w Ha - 0 1", "r3k3/p7/8/8/8/8/8/4K2R w Kq - 0 1"
	heard := func(options ...Option) string {
		engine := testkit.NewFakeEngine(t, offers960)
		c := start(t, engine.Command(), options...)
		for _, fen := range []string{mixed, mixed, usual} {
			testkit.Must(c.Search(t.Context(), gameAt(t, fen, "O-O"), shallow))
		}
		return regexp.MustCompile(`(?m)^(uci|isready|go .*)\n`).ReplaceAllString(engine.Heard(), "")
	}
	first := turnOn960 + strings.Repeat("position fen "+mixed+" moves e1h1\n", 2)
	if got, want := heard(), first+"setoption name UCI_Chess960 value false\nposition fen "+usual+" moves e1g1\n"; got != want {
		t.Errorf("the engine heard\n%swant\n%s", got, want)
	}
	if got, want := heard(Option{"uci_chess960", "True"}), first+"position fen "+usual+" moves e1h1\n"; got != want {
		t.Errorf("with the option set, the engine heard\n%swant\n%s", got, want)
	}
}

func TestAnEngineWithoutChess960StillPlaysStandardChess(t *testing.T) {
	c := start(t, testkit.NewFakeEngine(t, `go*) echo bestmove e2e4 ;;`).Command())
	if _, err := c.Search(t.Context(), gameAt(t, oddCastlingMates), shallow); !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), chess960Option) {
		t.Errorf("got %v", err)
	}
	testkit.Must(c.Search(t.Context(), board.NewGame(board.Start()), shallow))
}

func TestStockfishCastlesInChess960(t *testing.T) {
	c := start(t, []string{testkit.Program(t, "stockfish")})
	found := testkit.Must(c.Search(t.Context(), gameAt(t, oddCastlingMates), search.Request{Limit: search.Limit{Depth: 2}}))
	if !found.Move.IsCastling() || found.Score.MateMoves() != 1 {
		t.Errorf("got %v, scored %v", found.Move, found.Score)
	}
}
