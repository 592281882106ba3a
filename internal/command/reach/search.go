package reach

import (
	"cmp"
	"slices"

	"github.com/farsight/farsight/board"
)

// BreadthFirst expands the squares one move away, then those two moves away, and
// so on. Like AStar, it stops when the goal's turn comes, so their counts compare.
func (p *Problem) BreadthFirst() (route Route) {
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
func (p *Problem) AStar(heuristic Heuristic) (route Route) {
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
