package spsa

import (
	"context"
	"fmt"
	"iter"
	"math"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// PairGames is how many games a pair has, or counts as.
const PairGames = 2

// Pair is one step's comparison of two players: by a pair of games, or by the moves that they choose
// in some positions. It runs alike on this machine and on a cluster's workers.
// Under a limit of nodes, its outcome follows from it alone.
type Pair struct {
	Index   int
	Players [2]player.Player
	// Without Positions, the players play the opening that has the pair's index, once with each colour.
	Openings selfplay.Openings
	// Otherwise each chooses a move in each position, and Referee judges the moves that differ.
	Positions []board.Position
	Referee   player.Player
}

// Outcome is by how much the first player did better.
type Outcome struct {
	// Wins is its wins less its losses.
	Wins int `json:"wins"`
	// Gaps has, for each position, the expected score that the second player gave up less what the first did.
	Gaps []float64 `json:"gaps,omitempty"`
}

// Check returns an error if the pair cannot have had that outcome.
func (p Pair) Check(o Outcome) error {
	if len(o.Gaps) != len(p.Positions) || o.Wins < -PairGames || o.Wins > PairGames || len(p.Positions) > 0 && o.Wins != 0 {
		return fmt.Errorf("%d net wins and %d verdicts are no outcome of a step with %d positions", o.Wins, len(o.Gaps), len(p.Positions))
	}
	for _, gap := range o.Gaps {
		if !(math.Abs(gap) <= 1) {
			return fmt.Errorf("%v is no difference of expected scores", gap)
		}
	}
	return nil
}

// Runner runs pairs. It draws each when there is room for it, and hands each outcome
// to keep once, from several goroutines and in no fixed order.
type Runner interface {
	RunPairs(ctx context.Context, pairs iter.Seq[Pair], keep func(index int, o Outcome) error) error
}
