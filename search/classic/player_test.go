package classic

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
)

const middlegame = "r1bq1rk1/bpp2ppp/p1np1n2/4p3/4P3/1BPP1N2/PP3PPP/RNBQR1K1 w - -"

func newPlayer(t *testing.T, options Options) *Player {
	t.Helper()
	s, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func gameAt(t *testing.T, fen string, moves ...string) *board.Game {
	t.Helper()
	p, err := board.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	game := board.NewGame(p)
	for _, text := range moves {
		m, err := game.Position().ParseMove(text)
		if err != nil {
			t.Fatal(text, err)
		}
		game.Play(m)
	}
	return game
}

func mustSearch(t *testing.T, s search.Searcher, game *board.Game, request search.Request) search.Result {
	t.Helper()
	s.Reset()
	result, err := s.Search(t.Context(), game, request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func toDepth(depth int) search.Request { return search.Request{Limit: search.Limit{Depth: depth}} }

// randomGames stops seeded random games at all stages.
func randomGames(count int) (games []*board.Game) {
	rng := rand.New(rand.NewPCG(1, 2))
	for len(games) < count {
		game := board.NewGame(board.Start())
		result := board.Unfinished
		for plies := 5 + rng.IntN(250); plies > 0 && result == board.Unfinished; plies-- {
			moves := game.Position().Moves()
			game.Play(moves[rng.IntN(len(moves))])
			result, _ = game.Outcome()
		}
		if result == board.Unfinished {
			games = append(games, game)
		}
	}
	return games
}

func TestExactSearchesAgreeWithEachOtherAndTheEngine(t *testing.T) {
	games := append(randomGames(16),
		gameAt(t, "kbK5/pp6/1P6/8/8/8/8/R7 w - -"),                                             // mate at the horizon
		gameAt(t, "k7/2K5/8/1P6/8/8/8/8 w - -"),                                                // stalemate
		gameAt(t, "k7/8/8/8/8/8/1R6/K7 w - - 98 90"),                                           // fifty moves
		gameAt(t, "k7/8/8/8/8/8/1p6/K1N5 w - -"),                                               // insufficient material
		gameAt(t, "k7/8/8/8/8/7q/8/K7 w - -", "Kb1", "Kb8", "Ka1", "Ka8", "Kb1", "Kb8", "Ka1"), // repetition
	)
	for _, quiescence := range []bool{false, true} {
		off := search.Inexact
		if !quiescence {
			off |= search.Quiescence
		}
		engine := search.New(search.Options{Off: off, HashMB: 1})
		var players []*Player
		for _, options := range []Options{
			{Algorithm: Minimax}, {Algorithm: Negamax}, {Algorithm: AlphaBeta},
			{Algorithm: AlphaBeta, Refinements: Refinements{Ordering: true, Killers: true}},
		} {
			options.Quiescence = quiescence
			players = append(players, newPlayer(t, options))
		}
		for _, game := range games {
			p, depth := game.Position(), 3
			if pieces := p.Occupied().Count(); pieces <= 3 {
				depth = 4
			} else if quiescence && pieces > 20 {
				continue // random play leaves so much hanging that quiescence explodes
			} else if quiescence || pieces > 20 {
				depth = 2
			}
			want := mustSearch(t, engine, game, toDepth(depth)).Score
			var moves []board.Move
			for _, s := range players {
				got := mustSearch(t, s, game, toDepth(depth))
				moves = append(moves, got.Move)
				if got.Score != want {
					t.Errorf("%s, %+v: %v, but the engine finds %v", p.FEN(), s.options, got.Score, want)
				}
				checkLine(t, s, game, got)
			}
			if moves[0] != moves[1] || moves[0] != moves[2] {
				t.Errorf("%s: the plain searches choose %v", p.FEN(), moves[:3])
			}
		}
	}
}

// checkLine plays the PV, whose end must show the score unless the rules decide it.
func checkLine(t *testing.T, s *Player, game *board.Game, result search.Result) {
	t.Helper()
	p, value := *game.Position(), result.Score
	for _, m := range result.PV {
		if !p.IsLegal(m) {
			t.Fatalf("%s: %v is not a legal line", game.Position().FEN(), result.PV)
		}
		p, value = p.Play(m), -value
	}
	if static := s.evaluator.Evaluate(&p); value != draw && !value.IsMate() && value != static {
		t.Errorf("%s: the line %v ends at %v, want %v", game.Position().FEN(), result.PV, static, value)
	}
}

func TestMinimaxCountsThePublishedPerftNodes(t *testing.T) {
	for _, algorithm := range []Algorithm{Minimax, Negamax} {
		got := mustSearch(t, newPlayer(t, Options{Algorithm: algorithm}), board.NewGame(board.Start()), toDepth(3))
		if got.Nodes != 20+400+8902 || got.Depth != 3 {
			t.Errorf("%s: %d nodes at depth %d", algorithm, got.Nodes, got.Depth)
		}
	}
}

func TestLimits(t *testing.T) {
	game := gameAt(t, middlegame)
	everything := Refinements{true, true, true, NullMove{2, true, true}, true}
	for _, options := range []Options{
		{Algorithm: Minimax}, {Algorithm: Negamax}, {Algorithm: AlphaBeta, Quiescence: true},
		{Algorithm: AlphaBeta, Refinements: everything},
	} {
		s := newPlayer(t, options)
		limited := func(limit search.Limit) search.Result {
			result := mustSearch(t, s, game, search.Request{Limit: limit})
			if !game.Position().IsLegal(result.Move) || result.PV[0] != result.Move || result.Score.IsMate() {
				t.Errorf("%+v, %+v: %+v", options, limit, result)
			}
			return result
		}
		hard := limited(search.Limit{Nodes: 3000})
		if same := limited(search.Limit{Depth: hard.Depth}); hard.Nodes != 3000 || hard.Score != same.Score {
			t.Errorf("%+v: a limit of 3000 nodes gives %+v, and its depth %+v", options, hard, same)
		}
		if got := limited(search.Limit{Nodes: 1}); got.Depth != 1 {
			t.Errorf("%+v: a limit of one node ends at depth %d", options, got.Depth)
		}
		if got := limited(search.Limit{SoftNodes: 3000}); got.Depth != hard.Depth+1 {
			t.Errorf("%+v: a soft limit ends at depth %d, a hard one at %d", options, got.Depth, hard.Depth)
		}
		// These would not end in a lifetime if the limit were ignored.
		limited(search.Limit{Time: time.Millisecond})
		limited(search.Limit{Clock: search.Clock{Left: [2]time.Duration{30 * time.Millisecond, time.Hour}}})
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if got, err := s.Search(ctx, game, toDepth(50)); err != nil || !game.Position().IsLegal(got.Move) || got.Score.IsMate() {
			t.Errorf("%+v: a cancelled search gives %+v, %v", options, got, err)
		}
	}
}

func TestLinesAndChosenMoves(t *testing.T) {
	game, s := gameAt(t, middlegame), newPlayer(t, Options{Algorithm: AlphaBeta})
	var lines []search.Result
	request := toDepth(2)
	request.Lines, request.Progress = 4, func(r search.Result) { lines = append(lines, r) }
	best := mustSearch(t, s, game, request)
	if len(lines) != 4 || lines[0].Move != best.Move {
		t.Fatalf("lines %+v, best %+v", lines, best)
	}
	for i, line := range lines {
		request := toDepth(2)
		request.Moves = []board.Move{line.Move}
		alone := mustSearch(t, s, game, request)
		if alone.Move != line.Move || alone.Score != line.Score || line.Line != i+1 ||
			i > 0 && (line.Score > lines[i-1].Score || line.Move == lines[i-1].Move) {
			t.Errorf("line %d is %+v, and its move alone gives %+v", i+1, line, alone)
		}
	}
	if _, err := s.Search(t.Context(), game, search.Request{Moves: []board.Move{1}}); err == nil {
		t.Error("an illegal first move is accepted")
	}
}

func TestNoLegalMove(t *testing.T) {
	for fen, want := range map[string]eval.Score{"k7/1Q6/1K6/8/8/8/8/8 b - -": -eval.Mate, "k7/2Q5/1K6/8/8/8/8/8 b - -": 0} {
		for _, algorithm := range Algorithms() {
			got := mustSearch(t, newPlayer(t, Options{Algorithm: algorithm}), gameAt(t, fen), toDepth(2))
			if got.Move != board.NoMove || got.Score != want {
				t.Errorf("%s in %s: %+v", algorithm, fen, got)
			}
		}
	}
}

func TestRandomIsEvenAndRepeats(t *testing.T) {
	const draws = 4000
	game := board.NewGame(board.Start())
	moves := game.Position().Moves()
	counts := make([]float64, len(moves))
	for seed := range uint64(draws) {
		counts[slices.Index(moves, randomMove(seed, game, moves))]++
	}
	chiSquare, expected := 0.0, draws/float64(len(moves))
	for _, count := range counts {
		chiSquare += (count - expected) * (count - expected) / expected
	}
	if chiSquare > 43.8 { // the 99.9th percentile for 19 degrees of freedom
		t.Errorf("chi-square %.1f for %v", chiSquare, counts)
	}
	s := newPlayer(t, Options{Algorithm: Random, Seed: 7})
	if a, b := mustSearch(t, s, game, search.Request{}), mustSearch(t, s, game, toDepth(9)); a.Move != b.Move {
		t.Errorf("one seed gives %v and %v", a.Move, b.Move)
	}
}

func TestBadOptions(t *testing.T) {
	for want, options := range map[string]Options{
		"no textbook search": {Algorithm: "magic"},
		"only alphabeta":     {Algorithm: Minimax, Refinements: Refinements{Table: true}},
		"negative":           {Algorithm: AlphaBeta, Refinements: Refinements{NullMove: NullMove{Reduction: -1}}},
	} {
		if _, err := New(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v, want %q", options, err, want)
		}
	}
}
