// Package openings supplies the positions in which games begin: random ones,
// those of Chess960, or those of a book, which is a list of EPD or FEN lines, a
// PGN file or a Polyglot book.
package openings

import (
	"math/rand/v2"

	"github.com/farsight/farsight/board"
)

// Opening is a start position and the first moves played from it.
type Opening struct {
	Start board.Position
	Moves []board.Move
}

// Game returns a new game in which the opening has been played.
func (o Opening) Game() *board.Game { return board.NewGame(o.Start, o.Moves...) }

// Random plays the given number of plies from the usual start, each drawn
// evenly from the legal moves that do not end the game. The opening is shorter
// only if every move would end it.
func Random(rng *rand.Rand, plies int) Opening {
	return Opening{Start: board.Start()}.Extended(rng, plies)
}

// Extended returns the opening with more plies, which are drawn as [Random] draws them.
func (o Opening) Extended(rng *rand.Rand, plies int) Opening {
	game := o.Game()
	for range plies {
		next := randomStep(rng, game)
		if next == nil {
			break
		}
		game = next
	}
	return Opening{Start: game.Start(), Moves: game.Moves()}
}

// randomStep returns the game one move later, or nil if every move ends it.
func randomStep(rng *rand.Rand, game *board.Game) *board.Game {
	for moves := game.Position().Moves(); len(moves) > 0; moves = moves[1:] {
		i := rng.IntN(len(moves))
		next := game.Clone()
		next.Play(moves[i])
		if result, _ := next.Outcome(); result == board.Unfinished {
			return next
		}
		moves[i] = moves[0]
	}
	return nil
}
