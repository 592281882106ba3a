package uci

import (
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

func TestChancesAddUpMirrorAndFollowTheScore(t *testing.T) {
	for _, fen := range []string{
		"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", "4k3/8/8/8/8/8/4P3/4K3 b - - 99 120", "qqqqk3/3ppp2/8/8/8/8/3PPP2/QQQQKQQ1 w - -",
	} {
		p, lastWin := testkit.Must(board.ParseFEN(fen)), 0
		for score := -eval.MaxCentipawns; score <= eval.MaxCentipawns; score += 7 {
			win, draw, loss := ShippedWDL().PerMille(&p, score)
			_, _, mirrored := ShippedWDL().PerMille(&p, -score)
			if win+draw+loss != 1000 || min(win, draw, loss) < 0 || win < lastWin || max(win-mirrored, mirrored-win) > 1 {
				t.Fatalf("%s at %d: %d %d %d, after %d wins", fen, score, win, draw, loss, lastWin)
			}
			lastWin = win
		}
	}
}

func TestWhatIsKnownIsCertain(t *testing.T) {
	for _, c := range []struct {
		fen   string
		score eval.Score
		want  [3]int
	}{
		{"k7/8/1K6/8/8/8/8/7R w - -", eval.Mate - 1, [3]int{1000, 0, 0}},
		{"k6R/8/1K6/8/8/8/8/8 b - -", -eval.Mate, [3]int{0, 0, 1000}},
		{"7k/5Q2/8/8/8/8/8/K7 b - -", 0, [3]int{0, 1000, 0}},
		{"7k/8/8/8/8/8/8/KN6 w - -", 0, [3]int{0, 1000, 0}},
	} {
		if win, draw, loss := ShippedWDL().PerMille(new(testkit.Must(board.ParseFEN(c.fen))), c.score); [3]int{win, draw, loss} != c.want {
			t.Errorf("%s: got %d %d %d", c.fen, win, draw, loss)
		}
	}
}

func TestEachDoublingIsWorthTheSameBetweenRungs(t *testing.T) {
	ladder := Ladder{{Nodes: 10, Elo: 1000}, {Nodes: 40, Elo: 1400}, {Nodes: 320, Elo: 1700}}
	for elo, want := range map[int]int64{0: 10, 1000: 10, 1200: 20, 1400: 40, 1500: 80, 1600: 160, 1700: 320, 3000: 320} {
		if got := ladder.Nodes(elo); got != want {
			t.Errorf("%d Elo: got %d nodes, want %d", elo, got, want)
		}
	}
}
