package testkit

import (
	"math/rand/v2"

	"github.com/farsight/farsight/board"
)

// Played returns every position of some seeded random games, in order, so that
// neighbours share their pawns and material as they do in a search.
func Played(games int) (positions []board.Position) {
	random := rand.New(rand.NewPCG(1, 1))
	for range games {
		g := board.NewGame(board.Start())
		for result, _ := g.Outcome(); result == board.Unfinished; result, _ = g.Outcome() {
			moves := g.Position().Moves()
			g.Play(moves[random.IntN(len(moves))])
			positions = append(positions, *g.Position())
		}
	}
	return positions
}
