package search_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
)

const middlegame = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R w KQ - 4 8"

func game(t testing.TB, fen string, moves ...string) *board.Game {
	t.Helper()
	p, err := board.ParseFEN(fen)
	if err != nil {
		t.Fatal(err)
	}
	g := board.NewGame(p)
	for _, text := range moves {
		m, err := g.Position().ParseMove(text)
		if err != nil {
			t.Fatal(text, err)
		}
		g.Play(m)
	}
	return g
}

func run(t testing.TB, e *search.Engine, g *board.Game, limit search.Limit) search.Result {
	t.Helper()
	result, err := e.Search(t.Context(), g, search.Request{Limit: limit})
	if err != nil {
		t.Fatal(err)
	}
	result.PV = slices.Clone(result.PV)
	return result
}

func engine(off search.Techniques) *search.Engine {
	return search.New(search.Options{Off: off, HashMB: 1})
}

// randomPositions returns unfinished positions from seeded random games.
func randomPositions(count int) (positions []board.Position) {
	random := rand.New(rand.NewPCG(7, 7))
	for len(positions) < count {
		g := board.NewGame(board.Start())
		for plies := 10 + random.IntN(150); ; plies-- {
			if result, _ := g.Outcome(); result != board.Unfinished {
				break
			}
			if plies == 0 {
				positions = append(positions, *g.Position())
				break
			}
			moves := g.Position().Moves()
			g.Play(moves[random.IntN(len(moves))])
		}
	}
	return positions
}

// minimax looks at every move. Within three plies nothing can repeat.
func minimax(e *eval.Evaluator, p *board.Position, depth, ply int) eval.Score {
	moves := p.Moves()
	switch {
	case len(moves) == 0 && p.InCheck():
		return eval.Score(ply) - eval.Mate
	case ply > 0 && (p.InsufficientMaterial() || p.DrawnByFiftyMoves()):
		return 0
	case depth == 0:
		return e.Evaluate(p)
	case len(moves) == 0:
		return 0
	}
	best := -eval.Mate
	for _, m := range moves {
		next := p.Play(m)
		best = max(best, -minimax(e, &next, depth-1, ply+1))
	}
	return best
}

func TestExactSearchEqualsMinimax(t *testing.T) {
	const unsound = search.Inexact | search.Quiescence
	all, _ := search.ParseTechnique("all")
	evaluator := eval.NewEvaluator(eval.Default())
	engines := []*search.Engine{engine(unsound), engine(unsound | search.PVS), engine(all)}
	for _, p := range randomPositions(30) {
		want := minimax(evaluator, &p, 3, 0)
		for i, e := range engines {
			if got := run(t, e, board.NewGame(p), search.Limit{Depth: 3}); got.Score != want {
				t.Errorf("%s, engine %d: %v, minimax %v", p.FEN(), i, got.Score, want)
			}
		}
	}
}

// Aspiration windows begin deeper than minimax can follow, so here the yardstick
// is the plain alpha-beta that the test above vouches for.
func TestSoundTechniquesKeepTheValue(t *testing.T) {
	all, _ := search.ParseTechnique("all")
	plain, sound := engine(all&^search.CaptureOrder), engine(search.Inexact|search.Quiescence)
	var plainNodes, soundNodes int64
	for _, p := range randomPositions(10) {
		want, got := run(t, plain, board.NewGame(p), search.Limit{Depth: 5}), run(t, sound, board.NewGame(p), search.Limit{Depth: 5})
		if got.Score != want.Score {
			t.Errorf("%s: %v, plain alpha-beta %v", p.FEN(), got.Score, want.Score)
		}
		plainNodes, soundNodes = plainNodes+want.Nodes, soundNodes+got.Nodes
	}
	if soundNodes >= plainNodes {
		t.Errorf("ordering saved nothing: %d nodes against %d", soundNodes, plainNodes)
	}
}

func TestEverySwitchChangesTheSearch(t *testing.T) {
	positions := []*board.Game{game(t, "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - -"), game(t, middlegame)}
	for _, p := range randomPositions(10) {
		positions = append(positions, board.NewGame(p))
	}
	// Late-move pruning leaves too few moves for the other kinds to show.
	const base = search.LateMovePruning
	nodes := func(g *board.Game, off search.Techniques) int64 {
		return run(t, engine(off), g, search.Limit{Depth: 9}).Nodes
	}
	full := map[*board.Game]int64{}
	for technique := search.Quiescence; technique < search.Stability; technique <<= 1 {
		if parsed, err := search.ParseTechnique(technique.String()); parsed != technique {
			t.Errorf("%v reads back as %v, %v", technique, parsed, err)
		}
		if !slices.ContainsFunc(positions, func(g *board.Game) bool {
			if full[g] == 0 {
				full[g] = nodes(g, base)
			}
			return nodes(g, base^technique) != full[g]
		}) {
			t.Errorf("turning %v off changes nothing", technique)
		}
	}
}

func TestMatesAndDraws(t *testing.T) {
	for _, c := range []struct {
		name string
		game *board.Game
		move string
		want eval.Score
	}{
		{"back rank", game(t, "r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - -"), "e2e8", eval.Mate - 3},
		{"smothered", game(t, "4r2k/6pp/7N/3Q4/8/8/8/6K1 w - -"), "d5g8", eval.Mate - 3},
		{"being mated", game(t, "7k/R7/1R6/8/8/8/8/K7 b - -"), "h8g8", 2 - eval.Mate},
		{"under-promotion", game(t, "6nb/5Ppk/7p/7K/8/8/8/8 w - -"), "f7f8n", eval.Mate - 1},
		{"mate on the hundredth ply", game(t, "7k/R7/1R6/8/8/8/8/K7 w - - 99 80"), "b6b8", eval.Mate - 1},
		{"fifty moves", game(t, "8/8/8/4k3/8/8/8/KQ6 w - - 99 80"), "", 0},
		{"perpetual check", game(t, "6k1/6p1/8/7Q/8/8/rq4PP/r4NK1 w - -"), "h5e8", 0},
		{"third repetition", game(t, "1n2k3/8/8/8/8/8/8/Q3K3 w - -", "Qa2", "Nc6", "Qa1", "Nb8", "Qa2", "Nc6", "Qa1"), "c6b8", 0},
		{"last pawn taken", game(t, "8/8/8/4k3/4P3/8/8/K6N b - -"), "e5e4", 0},
		{"mated", game(t, "R6k/R7/8/8/8/8/8/K7 b - -"), "0000", -eval.Mate},
		{"stalemated", game(t, "7k/5Q2/8/8/8/8/8/K7 b - -"), "0000", 0},
	} {
		got := run(t, engine(0), c.game, search.Limit{Depth: 10})
		if got.Score != c.want || c.move != "" && got.Move.String() != c.move {
			t.Errorf("%s: %v scoring %v, want %s scoring %v", c.name, got.Move, got.Score, c.move, c.want)
		}
	}
}

func TestABareKingIsMated(t *testing.T) {
	for _, fen := range []string{"8/8/8/4k3/8/8/8/KQ6 w - -", "8/8/8/4k3/8/8/8/KR6 w - -", "8/8/8/4k3/8/8/8/KBB5 w - -"} {
		e, g := engine(0), game(t, fen)
		result, ending := g.Outcome()
		for ; result == board.Unfinished; result, ending = g.Outcome() {
			g.Play(run(t, e, g, search.Limit{Nodes: 10000}).Move)
		}
		if ending != board.Checkmate {
			t.Errorf("%s ends in %v", fen, ending)
		}
	}
}

func TestQuiescenceSeesTheRecapture(t *testing.T) {
	g := game(t, "4k3/8/2p5/3p4/8/8/8/3QK3 w - -")
	for off, wantGreed := range map[search.Techniques]bool{0: false, search.Quiescence: true} {
		e := search.New(search.Options{Weights: eval.Material(), Off: off, HashMB: 1})
		if got := run(t, e, g, search.Limit{Depth: 1}); (got.Move.String() == "d1d5") != wantGreed {
			t.Errorf("with %q off it plays %v", off, got.Move)
		}
	}
}

func TestResetMakesASearchRepeatAndTheLineIsLegal(t *testing.T) {
	e := engine(0)
	for _, p := range randomPositions(40) {
		e.Reset()
		first := run(t, e, board.NewGame(p), search.Limit{Nodes: 4000})
		second := run(t, engine(0), board.NewGame(p), search.Limit{Nodes: 4000})
		if first.Score != second.Score || first.Nodes != second.Nodes || !slices.Equal(first.PV, second.PV) {
			t.Errorf("%s: %+v, then %+v", p.FEN(), first, second)
		}
		if first.Nodes > 4000 && first.Depth > 1 || first.PV[0] != first.Move {
			t.Errorf("%s: %+v", p.FEN(), first)
		}
		for _, m := range first.PV {
			if !p.IsLegal(m) {
				t.Fatalf("%v in %v is illegal in %s", m, first.PV, p.FEN())
			}
			p = p.Play(m)
		}
	}
}

func TestSearchAllocatesNothing(t *testing.T) {
	e, g := engine(0), game(t, middlegame)
	request := search.Request{Limit: search.Limit{Nodes: 30000}}
	if n := testing.AllocsPerRun(3, func() { _, _ = e.Search(t.Context(), g, request) }); n != 0 {
		t.Errorf("%v allocations a search", n)
	}
}

func TestLimitsEndTheSearch(t *testing.T) {
	g := game(t, middlegame)
	if got := run(t, engine(0), g, search.Limit{SoftNodes: 3000}); got.Nodes != run(t, engine(0), g, search.Limit{Depth: got.Depth}).Nodes || got.Nodes < 3000 {
		t.Errorf("a soft limit must end with an iteration: %+v", got)
	}
	clock := search.Clock{Left: [2]time.Duration{board.White: 50 * time.Millisecond, board.Black: time.Hour}}
	for _, limit := range []search.Limit{{Time: time.Nanosecond}, {Clock: clock}} {
		if got := run(t, engine(0), g, limit); !g.Position().IsLegal(got.Move) {
			t.Errorf("%+v: %v", limit, got.Move)
		}
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if got, err := engine(0).Search(ended, g, search.Request{}); err != nil || !g.Position().IsLegal(got.Move) {
		t.Errorf("with an ended context: %v, %v", got.Move, err)
	}
}

func TestLinesAndChosenMoves(t *testing.T) {
	g, e := game(t, middlegame), engine(search.Inexact)
	var lines []search.Result
	best, _ := e.Search(t.Context(), g, search.Request{Limit: search.Limit{Depth: 2}, Lines: 3, Progress: func(r search.Result) {
		if r.Depth == 2 {
			lines = append(lines, r)
		}
	}})
	if len(lines) != 3 || lines[0].Move != best.Move || lines[0].Move == lines[1].Move || lines[1].Move == lines[2].Move {
		t.Fatalf("best %v, lines %+v", best.Move, lines)
	}
	for i, line := range lines {
		alone, _ := e.Search(t.Context(), g, search.Request{Limit: search.Limit{Depth: 2}, Moves: []board.Move{line.Move}})
		if alone.Move != line.Move || alone.Score != line.Score || i > 0 && line.Score > lines[i-1].Score {
			t.Errorf("line %d is %v %v, alone %v %v", i+1, line.Move, line.Score, alone.Move, alone.Score)
		}
	}
	if _, err := e.Search(t.Context(), g, search.Request{Moves: []board.Move{1}}); err == nil {
		t.Error("an illegal move was accepted")
	}
}

func TestThreadsFindTheMate(t *testing.T) {
	e := search.New(search.Options{Threads: 3, HashMB: 1, Off: search.Pruning})
	if got := run(t, e, game(t, "4r2k/6pp/7N/3Q4/8/8/8/6K1 w - -"), search.Limit{Depth: 6}); got.Score != eval.Mate-3 {
		t.Errorf("%v scoring %v", got.Move, got.Score)
	}
}

func Example() {
	p, _ := board.ParseFEN("4r2k/6pp/7N/3Q4/8/8/8/6K1 w - -")
	engine := search.New(search.Options{})
	result, _ := engine.Search(context.Background(), board.NewGame(p), search.Request{Limit: search.Limit{Depth: 6}})
	fmt.Println(result.Score, p.LineSAN(result.PV))
	// Output: #2 1. Qg8+ Rxg8 2. Nf7#
}
