package selfplay

import (
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// clock is one player's time during a game.
type clock struct {
	player.TimeControl
	left   time.Duration
	played int
}

func (c *clock) inUse() bool { return c.Base > 0 }

// charge takes the time of one move, and reports whether the flag still stands.
func (c *clock) charge(spent, margin time.Duration) bool {
	if !c.inUse() {
		return true
	}
	if spent > c.left+margin {
		return false
	}
	// Some time must remain, or a searcher would think that it has no clock.
	c.left = max(c.left-spent+c.Increment, time.Millisecond)
	c.played++
	if c.Moves > 0 && c.played%c.Moves == 0 {
		c.left += c.Base
	}
	return true
}

// readClocks shows both clocks to the mover. An opponent without a clock seems
// to have the mover's.
func readClocks(clocks *[2]clock, mover board.Color) search.Clock {
	var shown search.Clock
	own := &clocks[mover]
	for color := range clocks {
		c := &clocks[color]
		if !c.inUse() {
			c = own
		}
		shown.Left[color], shown.Increment[color] = c.left, c.Increment
	}
	if own.Moves > 0 {
		shown.MovesToGo = own.Moves - own.played%own.Moves
	}
	return shown
}
