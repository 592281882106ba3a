package lab

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/farsight/farsight/board"
)

// problems picks pieces and goals in the positions of seeded random games.
func problems(count int) (all []ReachProblem) {
	rng := rand.New(rand.NewPCG(1, 2))
	for p := board.Start(); len(all) < count; {
		moves := p.Moves()
		if len(moves) == 0 || p.MoveNumber() > 100 {
			p = board.Start()
			continue
		}
		p = p.Play(moves[rng.IntN(len(moves))])
		from := board.Square(rng.IntN(64))
		for p.At(from) == board.NoPiece {
			from = board.Square(rng.IntN(64))
		}
		all = append(all, ReachProblem{p, from, board.Square(rng.IntN(64)), rng.IntN(2) == 0})
	}
	return all
}

func TestAStarAgainstBreadthFirst(t *testing.T) {
	var reachable, guidedWork, blindWork, misled int
	for _, p := range problems(3000) {
		blind, guided, flat := p.BreadthFirst(), p.AStar(geometry), p.AStar(constant)
		if len(guided.Path) != len(blind.Path) || len(guided.Expanded) > len(blind.Expanded) {
			t.Fatalf("%s, %v to %v: A* %v, breadth-first %v", p.Position.FEN(), p.From, p.To, guided, blind)
		}
		if !slices.Equal(flat.Expanded, blind.Expanded) || !slices.Equal(flat.Path, blind.Path) {
			t.Fatalf("%s, %v to %v: constant A* %v, breadth-first %v", p.Position.FEN(), p.From, p.To, flat, blind)
		}
		for i, s := range guided.Path {
			if i > 0 && !p.moves(guided.Path[i-1]).Has(s) || geometry(p.piece(), s, p.To) > len(guided.Path)-1-i {
				t.Fatalf("%s: a wrong move or guess at %v in %v", p.Position.FEN(), s, guided.Path)
			}
		}
		if blind.Path != nil {
			reachable, guidedWork, blindWork = reachable+1, guidedWork+len(guided.Expanded), blindWork+len(blind.Expanded)
		}
		if len(p.AStar(distance).Path) > len(blind.Path) {
			misled++
		}
	}
	t.Logf("%d reachable; A* expands %d, breadth-first %d; distance misleads in %d", reachable, guidedWork, blindWork, misled)
	if reachable < 500 || 2*guidedWork > blindWork || misled == 0 {
		t.Error("the cases do not tell the searches apart")
	}
}

// The first step must be what the rules allow, where no check or pin interferes.
func TestMovesAreTheMoveGenerators(t *testing.T) {
	for _, problem := range problems(1000) {
		p, from := &problem.Position, problem.From
		if p.At(from).Color() != p.Turn() || p.InCheck() || p.KingBlockers(p.Turn()).Has(from) {
			continue
		}
		var want, got board.Bitboard
		for _, m := range p.Moves() {
			if m.From() == from && !m.IsCastling() && !m.IsEnPassant() {
				want |= m.To().Bitboard()
			}
		}
		problem.Safe = p.At(from).Kind() == board.King
		for problem.To = range 64 {
			got |= problem.moves(from)
		}
		if got != want {
			t.Fatalf("%s, from %v: %x, want %x", p.FEN(), from, got, want)
		}
	}
}

func TestKnownJourneys(t *testing.T) {
	const unreachable = -1
	for _, c := range []struct {
		fen, from, to string
		safe          bool
		want          int
	}{
		{"k7/8/8/8/8/8/8/N6K w - -", "a1", "h8", false, 6},
		{"k7/8/8/8/8/8/8/N6K w - -", "a1", "b2", false, 4},
		{"k7/8/8/8/8/8/8/N6K w - -", "a1", "a1", false, 0},
		{"k7/8/8/8/8/8/8/N6K w - -", "a1", "a8", false, unreachable},
		{"k7/8/8/8/8/8/8/B6K w - -", "a1", "a2", false, unreachable},
		{"k7/4p3/8/8/8/8/8/7K w - -", "e7", "e1", false, 5},
		{"k7/8/8/r7/8/8/8/7K w - -", "h1", "h8", false, 7},
		{"k7/8/8/r7/8/8/8/7K w - -", "h1", "h8", true, unreachable},
		{"k2r4/8/8/3R4/8/8/8/7K w - -", "d5", "d1", true, unreachable}, // attacked once the rook has left
	} {
		p := ReachProblem{Safe: c.safe}
		var err error
		if p.Position, err = board.ParseFEN(c.fen); err != nil {
			t.Fatal(err)
		}
		p.From, _ = board.ParseSquare(c.from)
		p.To, _ = board.ParseSquare(c.to)
		if path := p.AStar(geometry).Path; len(path)-1 != c.want {
			t.Errorf("%+v: %v", c, path)
		}
	}
}
