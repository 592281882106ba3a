package data

import (
	"github.com/farsight/farsight/board"

	"github.com/farsight/farsight/eval"
)

// Telling reports whether a game's result says something of its play. That of
// an unfinished or a forfeited game does not.
func Telling(g *Game) bool {
	switch g.Ending {
	case TimeForfeit, IllegalMove, Crash, Stall:
		return false
	}
	return g.Result != board.Unfinished
}

// Quiet reports whether a static score can judge p, the position before a ply: it
// lies after the opening, and the mover is not in check and neither captures nor promotes.
func Quiet(g *Game, ply int, p *board.Position) bool {
	return ply >= g.Opening && !p.InCheck() && p.IsQuiet(g.Moves[ply])
}

// A Collapse is a fall of the mover's expected score around a move: from its highest,
// in the move's own ply and Before it, to its lowest, First to Last plies later.
type Collapse struct {
	Before, First, Last int
	// Loss is the least fall that counts.
	Loss float64
}

var (
	// Slip is any hint of a blunder. The opponent's last score counts too, since
	// it may show a chance that was missed.
	Slip = Collapse{Before: 1, First: 1, Last: 4, Loss: 0.035}
	// Plunge is so steep that a scan looks there first.
	Plunge = Collapse{First: 1, Last: 2, Loss: 0.15}
)

// At measures the fall around a ply, with k for the scale of the game's scores.
// Where scores are lacking there is none.
func (c Collapse) At(g *Game, ply int, k float64) (fall float64, collapsed bool) {
	sign := eval.Score(g.Start.Turn().Sign() * (1 - 2*(ply%2)))
	high, low := 0.0, 1.0
	for i := max(ply-c.Before, 0); i <= ply+c.Last; i++ {
		switch score := g.Score(i); {
		case score == eval.NoScore:
		case i <= ply:
			high = max(high, (sign * score).Expected(k))
		case i >= ply+c.First:
			low = min(low, (sign * score).Expected(k))
		}
	}
	return high - low, ply >= g.Opening && high-low >= c.Loss
}
