package classic

import (
	"testing"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
)

func searchWith(t *testing.T, r Refinements, fen string, depth int) search.Result {
	t.Helper()
	s := newPlayer(t, Options{Algorithm: AlphaBeta, Weights: eval.Material(), Quiescence: true, Refinements: r})
	return mustSearch(t, s, gameAt(t, fen), toDepth(depth))
}

func TestZugzwangFoolsOnlyTheUnguardedNullMove(t *testing.T) {
	const fen, winning = "8/8/8/3k4/2p5/K1P5/8/8 w - -", "a3b4" // Black must then let go of the pawn
	for reduction := 1; reduction <= 3; reduction++ {
		for _, null := range []NullMove{{}, {Guarded: true}, {Recursive: true}, {Recursive: true, Guarded: true}} {
			null.Reduction = reduction
			got := searchWith(t, Refinements{NullMove: null}, fen, 4)
			if sees := got.Move.String() == winning && got.Score == 100; sees != null.Guarded {
				t.Errorf("%+v: %v, %v", null, got.Move, got.Score)
			}
		}
	}
}

func TestEachRefinementSavesNodes(t *testing.T) {
	const ending = "6k1/pp3pp1/2n4p/3p4/3P4/1P2BP2/P4KPP/8 w - -"
	for _, c := range []struct {
		name, fen     string
		depth         int
		without, with Refinements
	}{
		{"ordering", middlegame, 2, Refinements{}, Refinements{Ordering: true}},
		{"killers", ending, 4, Refinements{Ordering: true}, Refinements{Ordering: true, Killers: true}},
		{"analogy", ending, 4, Refinements{Ordering: true}, Refinements{Ordering: true, Analogy: true}},
		{"null move", ending, 4, Refinements{Ordering: true}, Refinements{Ordering: true, NullMove: NullMove{Reduction: 2}}},
		{"recursion", ending, 6, Refinements{Ordering: true, NullMove: NullMove{Reduction: 1}},
			Refinements{Ordering: true, NullMove: NullMove{Reduction: 1, Recursive: true}}},
	} {
		nodes := func(r Refinements) int64 {
			s := newPlayer(t, Options{Algorithm: AlphaBeta, Weights: eval.Material(), Quiescence: true, Refinements: r})
			return mustSearch(t, s, gameAt(t, c.fen), toDepth(c.depth)).Nodes
		}
		if without, with := nodes(c.without), nodes(c.with); with >= without {
			t.Errorf("%s: %d nodes with, %d without", c.name, with, without)
		}
	}
}

// In Lasker and Reichhelm's study only the kings can move, so nearly every line
// transposes. Kb1 wins a pawn more than twenty plies later.
func TestTableSolvesALockedEnding(t *testing.T) {
	got := searchWith(t, Refinements{Ordering: true, Table: true}, "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - -", 26)
	if got.Move.String() != "a1b1" || got.Score < 200 {
		t.Errorf("%v, %v", got.Move, got.Score)
	}
}

func TestTableKeepsTheDistanceToMate(t *testing.T) {
	const fen = "1k6/8/8/2K5/8/8/8/7R w - -"
	want := searchWith(t, Refinements{Ordering: true, Killers: true}, fen, 5).Score
	if got := searchWith(t, Refinements{Table: true}, fen, 8).Score; !want.IsMate() || got != want {
		t.Errorf("%v with a table, %v without", got, want)
	}
}

func TestAnalogyHoldsWhileItsSquaresAreUnchanged(t *testing.T) {
	s := newPlayer(t, Options{Algorithm: AlphaBeta, Weights: eval.Material(), Refinements: Refinements{Analogy: true}})
	at := func(fen string) *node {
		n := &node{Position: *gameAt(t, fen).Position(), ply: 1}
		n.moves = n.Moves()
		return n
	}
	const depth, knight = 2, 300
	learnt := at("6k1/p6p/8/3n4/8/8/P6P/3R2K1 w - -")
	m, _ := learnt.ParseMove("Rxd5")
	learnt.pv = append(learnt.pv, m)
	s.learnRefutation(learnt, depth, s.evaluate(learnt)+knight)

	for _, c := range []struct {
		change, fen string
		depth       int
		needed      eval.Score
		want        bool
	}{
		{"pawns moved far away", "6k1/8/p6p/3n4/7P/8/P7/3R2K1 w - -", depth, knight, true},
		{"more is needed", "6k1/8/p6p/3n4/7P/8/P7/3R2K1 w - -", depth, knight + 1, false},
		{"a deeper search", "6k1/8/p6p/3n4/7P/8/P7/3R2K1 w - -", depth + 1, knight, false},
		{"a pawn defends", "6k1/7p/2p5/3n4/8/8/P6P/3R2K1 w - -", depth, knight, false},
		{"a rook defends from afar", "3r2k1/p6p/8/3n4/8/8/P6P/3R2K1 w - -", depth, knight, false},
		{"the victim changed", "6k1/p6p/8/3p4/8/8/P6P/3R2K1 w - -", depth, knight, false},
		{"the way is blocked", "6k1/p6p/8/3n4/8/3P4/7P/3R2K1 w - -", depth, knight, false},
	} {
		n := at(c.fen)
		if got := s.refuteByAnalogy(n, c.depth, s.evaluate(n)+c.needed); got != c.want {
			t.Errorf("%s: got %v", c.change, got)
		}
	}
}
