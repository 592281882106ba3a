package lab

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/farsight/farsight/board"
)

// BreadthFirst expands the squares one move away, then those two moves away, and
// so on. Like AStar, it stops when the goal's turn comes, so their counts compare.
func (p *ReachProblem) BreadthFirst() (route Route) {
	var cameFrom [64]board.Square
	seen := p.From.Bitboard()
	for queue := []board.Square{p.From}; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if s == p.To {
			route.Path = p.pathTo(s, &cameFrom)
			break
		}
		route.Expanded = append(route.Expanded, s)
		for fresh := p.moves(s) &^ seen; fresh != 0; fresh &= fresh - 1 {
			next := fresh.First()
			seen, cameFrom[next], queue = seen|next.Bitboard(), s, append(queue, next)
		}
	}
	return route
}

// AStar always expands the square with the lowest sum of the moves made and the
// moves that the heuristic guesses are left. If that never guesses too many, the
// first path to the goal is a shortest one.
func (p *ReachProblem) AStar(heuristic Heuristic) (route Route) {
	var cameFrom [64]board.Square
	left := func(s board.Square) int { return heuristic(p.piece(), s, p.To) }
	made := map[board.Square]int{p.From: 0}

	// With 64 squares at most, a list serves as the priority queue. Of equal sums
	// it takes the square that seems nearest the goal, and then the oldest.
	for open := []board.Square{p.From}; len(open) > 0; {
		s := slices.MinFunc(open, func(a, b board.Square) int {
			return cmp.Or(cmp.Compare(made[a]+left(a), made[b]+left(b)), cmp.Compare(left(a), left(b)))
		})
		if s == p.To {
			route.Path = p.pathTo(s, &cameFrom)
			break
		}
		open = slices.DeleteFunc(open, func(other board.Square) bool { return other == s })
		route.Expanded = append(route.Expanded, s)
		for moves := p.moves(s); moves != 0; moves &= moves - 1 {
			next := moves.First()
			if known, seen := made[next]; !seen || made[s]+1 < known {
				made[next], cameFrom[next], open = made[s]+1, s, append(open, next)
			}
		}
	}
	return route
}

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
