package eval

import (
	"fmt"
	"math"

	"github.com/farsight/farsight/board"
)

// Score is a value in centipawns, or a mate at a known distance. Every score
// fits in 16 bits.
type Score int32

const (
	// Mate is the score of having mated. A mate n plies away scores Mate - n,
	// and being mated scores the negative.
	Mate Score = 32000
	// MaxCentipawns is the largest score that is no mate.
	MaxCentipawns Score = 30000
	// NoScore marks a position that was not scored.
	NoScore Score = math.MinInt16
)

// DefaultK is the scale of the sigmoid that training uses.
// Search margins are chosen for the scale of centipawns that follows from it.
const DefaultK = 2.5

// IsMate reports whether the score is a mate, for either side.
func (s Score) IsMate() bool { return s > MaxCentipawns || s < -MaxCentipawns && s != NoScore }

// MateMoves returns the moves to a mate as UCI counts them: positive for the
// side whose score it is, negative against it, and 0 if the score is no mate or
// the mate is on the board.
func (s Score) MateMoves() int {
	switch {
	case !s.IsMate():
		return 0
	case s > 0:
		return int(Mate-s+1) / 2
	}
	return -int(Mate+s+1) / 2
}

// ForWhite turns the mover's score into White's, and White's back into the
// mover's. NoScore stays as it is.
func (s Score) ForWhite(mover board.Color) Score {
	if s == NoScore {
		return s
	}
	return s * Score(mover.Sign())
}

// Expected returns the expected points, from 0 to 1, for the side whose score
// it is: 1 / (1 + exp(-k * centipawns / 400)).
func (s Score) Expected(k float64) float64 { return 1 / (1 + math.Exp(-k*float64(s)/400)) }

// String returns the score in pawns, such as "+0.31", or a mate in moves, such
// as "#3" or "#-2".
func (s Score) String() string {
	switch {
	case s == NoScore:
		return "none"
	case s == -Mate:
		return "#-0"
	case s.IsMate():
		return fmt.Sprintf("#%d", s.MateMoves())
	}
	return fmt.Sprintf("%+.2f", float64(s)/100)
}
