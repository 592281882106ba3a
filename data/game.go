// Package data defines the record of a game that the file readers, the
// database and self-play share. Its subpackages read and write such records.
package data

import (
	"iter"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// The endings that a referee decides, beside those of the rules in [board].
const (
	Adjudication board.Ending = "adjudication"
	TimeForfeit  board.Ending = "time forfeit"
	IllegalMove  board.Ending = "illegal move"
	Crash        board.Ending = "crash"
	Stall        board.Ending = "stall"
)

// Tag is a PGN tag pair.
type Tag struct{ Name, Value string }

// Game is a finished or abandoned game.
type Game struct {
	White, Black string
	Start        board.Position
	Moves        []board.Move
	// Scores is nil, or has one score a move: White's view of the position
	// before the move, given that the move is played. This is what the mover's
	// search returned. Moves without one have eval.NoScore.
	Scores []eval.Score
	// Annotated says that the scores are an annotator's, who judged the position
	// after each move. A blunder's score then says nothing of the position before it.
	Annotated bool
	// Opening counts the first moves, which came from a book or from chance
	// and were no player's choice.
	Opening int
	Result  board.Result
	Ending  board.Ending // "" if not known
	// Tags holds the PGN tags that no other field does, in their order.
	Tags []Tag
}

// Positions yields the index of each move with the position before it. The
// position is reused from one step to the next.
func (g *Game) Positions() iter.Seq2[int, *board.Position] {
	return func(yield func(int, *board.Position) bool) {
		p := g.Start
		for ply, m := range g.Moves {
			if !yield(ply, &p) {
				return
			}
			p.PlayInto(m, &p)
		}
	}
}

// Until returns the game as it stood before the move with the given index.
func (g *Game) Until(ply int) *board.Game { return board.NewGame(g.Start, g.Moves[:ply]...) }

// Score returns the score of the move with the given index, or eval.NoScore.
func (g *Game) Score(ply int) eval.Score {
	if ply >= len(g.Scores) {
		return eval.NoScore
	}
	return g.Scores[ply]
}

// PositionScore returns White's score of the position before the move with the given
// index, as a label for that position, or eval.NoScore. An annotator gave it to the move before.
func (g *Game) PositionScore(ply int) eval.Score {
	if !g.Annotated {
		return g.Score(ply)
	}
	if ply == 0 {
		return eval.NoScore
	}
	score := g.Score(ply - 1)
	switch {
	case score == eval.NoScore || !score.IsMate():
		return score
	case score > 0:
		return min(score+1, eval.Mate) // the mate is a ply nearer
	}
	return max(score-1, -eval.Mate)
}
