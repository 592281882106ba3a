package selfplay

import (
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// Rules says when a game ends before the laws of chess end it. The zero value
// plays every game out. Plies are counted from the game's start position, and a
// move without a score breaks any run of scores.
type Rules struct {
	// A side wins when WinPlies scores in a row, which come from both players
	// in turn, favour it by WinScore or more. Zero WinPlies turns this off.
	WinScore eval.Score
	WinPlies int
	// A game of DrawAfter plies or more is drawn when DrawPlies scores in a row
	// lie within DrawScore of zero. Zero DrawPlies turns this off.
	DrawScore            eval.Score
	DrawPlies, DrawAfter int
	// MaxPlies, if not zero, draws a game of that length.
	MaxPlies int
	// TimeMargin is how far a player may overstep the clock without losing.
	TimeMargin time.Duration
}

// DefaultRules returns rules that cut off the games whose result is plain.
func DefaultRules() Rules {
	return Rules{
		WinScore: 1000, WinPlies: 6,
		DrawScore: 10, DrawPlies: 12, DrawAfter: 80,
		MaxPlies:   600,
		TimeMargin: 100 * time.Millisecond,
	}
}

// adjudicator counts the latest scores in a row that point to each result.
type adjudicator struct {
	winning [2]int // by board.Color
	level   int
}

// observe takes the score, for White, of the move just played.
func (a *adjudicator) observe(rules *Rules, score eval.Score) {
	extend := func(run *int, holds bool) {
		*run++
		if !holds || score == eval.NoScore {
			*run = 0
		}
	}
	extend(&a.winning[board.White], score >= rules.WinScore)
	extend(&a.winning[board.Black], -score >= rules.WinScore)
	extend(&a.level, max(score, -score) <= rules.DrawScore)
}

// verdict returns the result after the given plies, or Unfinished.
func (a *adjudicator) verdict(rules *Rules, plies int) board.Result {
	for color, run := range a.winning {
		if rules.WinPlies > 0 && run >= rules.WinPlies {
			return board.WinFor(board.Color(color))
		}
	}
	level := rules.DrawPlies > 0 && a.level >= rules.DrawPlies && plies >= rules.DrawAfter
	if level || rules.MaxPlies > 0 && plies >= rules.MaxPlies {
		return board.Draw
	}
	return board.Unfinished
}
