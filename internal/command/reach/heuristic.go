package reach

import (
	"fmt"

	"github.com/farsight/farsight/board"
)

// A Heuristic guesses the moves that a piece needs from one square to another.
type Heuristic func(piece board.Piece, from, to board.Square) int

// ParseHeuristic returns the heuristic called "geometry", "constant" or "distance".
func ParseHeuristic(name string) (Heuristic, error) {
	switch name {
	case "geometry":
		return geometry, nil
	case "constant":
		return constant, nil
	case "distance":
		return distance, nil
	}
	return nil, fmt.Errorf("no heuristic is called %q; choose from geometry, constant and distance", name)
}

// constant knows nothing, and so turns A* into breadth-first search.
func constant(board.Piece, board.Square, board.Square) int { return 0 }

// distance counts king steps. It guesses too many for a faster piece, and then A*
// can return a path that is not the shortest.
func distance(_ board.Piece, from, to board.Square) int { return board.Distance(from, to) }

// geometry counts moves that the piece would need even on an empty board.
// Obstacles only add to them, so it never guesses too many.
func geometry(piece board.Piece, from, to board.Square) int {
	files, ranks := abs(from.File()-to.File()), abs(from.Rank()-to.Rank())
	switch piece.Kind() {
	case board.King:
		return max(files, ranks)
	case board.Pawn:
		return ceilDiv(ranks, 2)
	case board.Knight:
		// A jump covers two squares one way and three in all, and changes colour.
		jumps := max(ceilDiv(max(files, ranks), 2), ceilDiv(files+ranks, 3))
		return jumps + (jumps+files+ranks)%2
	}
	switch {
	case from == to:
		return 0
	case board.Attacks(piece, from, 0).Has(to):
		return 1
	}
	return 2
}

func abs(n int) int { return max(n, -n) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
