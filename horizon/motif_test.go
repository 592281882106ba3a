package horizon

import (
	"encoding/csv"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// verdictOf returns a verdict in which the played move scores so much, and the better one a pawn more.
func verdictOf(fen, played, better string, score eval.Score) *Verdict {
	p := testkit.Must(board.ParseFEN(fen))
	choice := func(text string, score eval.Score) Choice {
		line := testkit.Must(readLine(&p, text))
		return Choice{Move: line[0], Line: line, Score: score}
	}
	return &Verdict{Position: p, Played: choice(played, score), Best: choice(better, score+100)}
}

func TestReasonsNameTheTacticThatWins(t *testing.T) {
	for _, c := range []struct{ fen, played, better, want string }{
		// The knight attacks king and queen, but is taken: the bishop behind it wins.
		{"r1b2rk1/1p1p1pp1/3Pp3/p5qp/Pn2N3/1P5P/2P2PB1/R2Q1RK1 b - -", "Qd5 Nf6+ gxf6 Bxd5 Nxd5", "Qh6",
			"Qd5 allows 2. Nf6+, which uncovers an attack on the queen on d5."},
		{"r2q1rk1/1p2bpp1/p3b2p/3nP3/2Np1P2/3P2PP/1P2Q1B1/R2N1RK1 b - -", "f6 f5 Bc8 Bxd5+ Qxd5 Nb6 Qxe5 Qxe5 fxe5 Nxa8 Bxf5", "g6",
			"f6 allows 2. f5 and later 4. Nb6, which forks the queen on d5 and the rook on a8."},
		{"4k2r/p2pR3/1rp5/Nn1p4/1P1Pp1PB/P6P/8/6K1 b - -", "Kd8 Rh7+ Ke8 Rxh8+ Kf7", "Kf8", "Kd8 allows 2. Rh7+, which uncovers a check and wins the rook on h8."},
		// The pawn on the seventh rank is beside the point.
		{"r3k3/1b2p3/pqn5/1pN5/2PP2P1/N3p1r1/PP1Q3K/3B1R2 w - -", "Qc3 e2 Bxe2 Rxc3 bxc3", "Qd3", "Qc3 allows 1... e2, which uncovers an attack on the queen on c3."},
		{"rnbqkb1r/p1p1pppn/7p/3pN3/3P4/1P4P1/P3PP1P/R1BQKBNR b KQkq -", "Nd7 Nc6 e6 Nxd8 Kxd8", "e6", "Nd7 allows 2. Nc6, which traps the queen on d8."},
		// The knight attacks a pawn too.
		{"8/1pk5/6K1/p2pN3/P3nP2/1P1R4/3r4/8 b - -", "Kd6 Nc4+ Kc6 Nxd2 Nc5", "Rg2+", "Kd6 allows 2. Nc4+, which forks the king on d6 and the rook on d2; the pawn on d5 cannot capture, being pinned to the king on d6."},
		{"3r1k1r/4n1pp/2R2p2/2Bp1P2/4p3/2P1P3/6PP/5RK1 b - -", "Rd7 Rc8+ Kf7 Rxh8", "Ke8", "Rd7 allows 2. Rc8+, which skewers the king on f8 and the rook on h8; the knight on e7 cannot capture, being pinned to the king on f8."},
		// The bishops are traded, so the prize is the rook, and its fork comes after two more moves.
		{"2r1k2r/p2p1pp1/bqn5/4p1Pp/3b3P/1PBP1P1N/PQ2P1B1/R3K2R b KQk -", "Qb4 Bxb4 Bxb2 Rb1 Nxb4 Rxb2 f6", "Bxc3+ Qxc3 Nd4 Qd2 Nc2+ Kf1 Nxa1 f4",
			"Qb4 misses 1... Bxc3+ and later 3... Nc2+, which forks the king on e1 and the rook on a1."},
		// Her one safe square is taken away by g5.
		{"rn1qkb1r/pppb1p2/5npp/3p4/4pQ2/P3P1PP/1PPP1P2/RNB1KBNR w kq -", "Ne2 Bd6 Qxd6 cxd6 Nbc3", "Qe5+", "Ne2 allows 1... Bd6, which traps the queen on f4."},
		{"q6r/p3kp2/4n3/2p1b1p1/Q1P1P3/P2p1RP1/1P1P3P/R1B3K1 w - -", "Qa6 Bd4+ Re3 g4 Qa5 Bxe3+ dxe3", "Rxd3", "Qa6 allows 1... Bd4+, which pins the rook that steps between."},
		// The better line gives the rook up too, but much later.
		{"8/7K/6NP/1n2k3/8/p5r1/3R4/8 b - -", "Kf5 Rd5+ Kf6 Rxb5 a2 Rb6+ Kg5 Ra6", "Ke4 Kg7 Nc3 Rd7 a2 Ra7 Rh3 Ra5 Rxh6 Kxh6 Kd3",
			"Kf5 allows 2. Rd5+, which forks the king on f5 and the knight on b5."},
		// The prize is named where it stands now, even if it castles before it falls.
		{"4k3/2b5/8/8/8/8/P7/4K2R w K -", "a3 Bd8 O-O Kd7 Rf6 Bxf6", "Rh7", "a3 allows 1... Bd8, after which the rook on h1 falls."},
		// Likewise in Chess960, where the king ends on the square that the rook leaves.
		{"4k3/2b5/8/8/8/8/P7/4K1R1 w G -", "a3 Bd8 O-O Kd7 Rf6 Bxf6", "Rg7", "a3 allows 1... Bd8, after which the rook on g1 falls."},
	} {
		if _, reason := classify(verdictOf(c.fen, c.played, c.better, -300)); reason != c.want {
			t.Errorf("got %q; want %q", reason, c.want)
		}
	}
}

func TestMotifsOfCapturesAndDraws(t *testing.T) {
	for _, c := range []struct {
		fen, played, better string
		score               eval.Score
		motif               Motif
		want                string
	}{
		{"6k1/4qpp1/7p/3b4/8/2N5/5PPP/3R2K1 b - -", "Qe6 Nxd5 Kh7 h3", "Bc6", -300, MotifExchange, "Qe6 allows the capture 2. Nxd5, which wins 3 pawns' worth of material."},
		{"6k1/4qpp1/7p/3b4/8/8/5PPP/3R2K1 b - -", "Kh7 Rxd5 g6 h3", "Bc6", -300, MotifHanging, "Kh7 allows 2. Rxd5, which takes the bishop on d5, left hanging."},
		// A capture is named for what makes it work, whether or not the line takes the bait.
		{"2n3k1/1q3pp1/7p/3N4/8/7P/5PP1/2R3K1 b - -", "Qd7 Rxc8+ Qxc8 Ne7+ Kf8 Nxc8 g6", "Qxd5", -300, MotifFork,
			"Qd7 allows 2. Rxc8+ and later 3. Ne7+, which forks the king on g8 and the queen on c8."},
		{"2n3k1/1q3pp1/7p/3N4/8/7P/5PP1/2R3K1 b - -", "Qa6 Rxc8+ Kh7 Rd8 g6", "Qa8", -300, MotifFork,
			"Qa6 allows 2. Rxc8+, where Qxc8 would allow 3. Ne7+, which forks the king on g8 and the queen on c8."},
		{"3k4/5ppp/3p4/2n5/8/7P/5PP1/2RR2K1 b - -", "h6 Rxc5 Ke7 Rc7+ Ke6", "Ke7", -300, MotifPin,
			"h6 allows 2. Rxc5, where the pawn on d6 cannot capture, being pinned to the king on d8."},
		{"6k1/5ppp/5n2/3b2B1/8/7P/5PP1/3R2K1 b - -", "h6 Bxf6 gxf6 Rxd5 Kg7", "Be6", -300, MotifDeflection,
			"h6 allows 2. Bxf6, which removes the guard of the bishop on d5."},
		{"3r2k1/5pp1/3q3p/8/8/6QP/5PP1/4R1K1 b - -", "h5 Re8+ Rxe8 Qxd6 g6", "Qxg3", -300, MotifDeflection,
			"h5 allows 2. Re8+, which draws the rook on d8 away from the queen on d6."},
		{"k7/8/8/2Q5/8/8/8/6K1 w - -", "Qb6", "Kf2", 0, MotifStalemate, "Qb6 allows stalemate."},
		{"k7/8/8/2R5/8/8/6p1/6K1 w - - 99 90", "Rc7", "Kxg2", 0, MotifFiftyMoves, "Rc7 allows a draw by the fifty-move rule."},
		{"6k1/6p1/8/7Q/8/8/qr5P/7K b - -", "Rb3 Qe8+ Kh7 Qh5+ Kg8", "Qb1+", 0, MotifRepetition, "Rb3 allows a draw by perpetual check."},
		{"6k1/6p1/8/7Q/8/7P/qr6/7K w - -", "h4 g6", "Qe8+ Kh7 Qh5+ Kg8", -100, MotifRepetition, "h4 misses a draw by perpetual check, starting with 1. Qe8+."},
	} {
		if motif, reason := classify(verdictOf(c.fen, c.played, c.better, c.score)); motif != c.motif || reason != c.want {
			t.Errorf("got %s, %q; want %s, %q", motif, reason, c.motif, c.want)
		}
	}
}

func TestAPieceThatTakesItsPinnerWasNotPinned(t *testing.T) {
	if _, reason := classify(verdictOf("2b3k1/3r1pp1/7p/8/8/8/2Q2PPP/2R3K1 b - -", "Rd8 Qxc8 Rxc8 Rxc8+ Kh7", "Ba6", -300)); strings.Contains(reason, "pins") {
		t.Error(reason)
	}
}

func TestALevelLineThatRepeatsLateIsNoRepetition(t *testing.T) {
	const shuffle = "h3 g6 Ra5 h5 g3 Kg7 Kg2 Kf6 Ra6+ Kf5 Ra5+ Kf6 Ra6+"
	if motif, reason := classify(verdictOf("6k1/5ppp/8/8/8/8/3r1PPP/R5K1 w - -", shuffle, "Ra8+ Rd8 Rxd8#", 0)); motif == MotifRepetition {
		t.Error(reason)
	}
}

// The rules were settled on the even rows of the file, so this takes the odd ones.
func TestMotifsAgreeWithLichess(t *testing.T) {
	testkit.Long(t)
	file := testkit.Must(os.Open(testkit.Corpus(t, "lichess-puzzles.csv")))
	defer file.Close()
	rows := testkit.Must(csv.NewReader(file).ReadAll())[1:]
	devices := map[string]Motif{"fork": MotifFork, "pin": MotifPin, "skewer": MotifSkewer, "discoveredAttack": MotifDiscovery, "trappedPiece": MotifTrap}
	others := map[Motif][]string{
		MotifKing: {"mate"}, MotifBackRank: {"mate"}, MotifPromotion: {"promotion", "advancedPawn"},
		MotifDeflection: {"deflection", "capturingDefender"}, MotifHanging: {"hangingPiece"},
	}
	j := newTestJudge(t, Referee{Player: player.Player{Limit: search.Limit{Nodes: 60_000}}})
	puzzles, named := map[string]float64{}, map[string]float64{}
	for i := 1; i < len(rows); i += 2 {
		p, themes := testkit.Must(board.ParseFEN(rows[i][1])), strings.Fields(rows[i][7])
		f := Finding{Verdict: testkit.Must(j.Verdict(t.Context(), &p, testkit.Must(readLine(&p, rows[i][2]))[0]))}
		if f.Blunder() {
			f.describe()
		}
		isTheme := slices.ContainsFunc(themes, func(theme string) bool {
			return f.Motif != "" && devices[theme] == f.Motif || slices.Contains(others[f.Motif], theme)
		})
		tagged := slices.DeleteFunc(themes, func(theme string) bool { return devices[theme] == "" })
		if len(tagged) == 0 {
			puzzles["none"]++
			named["none"] += one(slices.Contains(slices.Collect(maps.Values(devices)), f.Motif))
			continue
		}
		for _, theme := range append(tagged, "any") {
			puzzles[theme]++
			named[theme] += one(isTheme)
		}
	}
	for theme, n := range puzzles {
		share := named[theme] / n
		t.Logf("%s: %.0f of %.0f", theme, named[theme], n)
		if theme == "none" && share > 0.22 || theme == "any" && share < 0.85 || theme != "none" && share < 0.7 {
			t.Errorf("%s: %.2f", theme, share)
		}
	}
}
