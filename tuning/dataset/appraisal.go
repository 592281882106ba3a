package dataset

import (
	"context"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/search"
)

// A Sample is a quiet position with someone's score for White.
type Sample struct {
	Position board.Position
	Score    eval.Score
	Group    int64
}

// An Appraisal is a quiet position with a referee's judgement of it, for White.
type Appraisal struct {
	Sample
	Expected float64
}

// Appraise returns the quiet positions that one short search of a referee has judged: the
// site itself, and the end of the line that it expects, on which the score rests.
func Appraise(ctx context.Context, judge *horizon.Judge, site horizon.Site) (found []Appraisal, err error) {
	const mostIdlePlies = 30 // beyond which a score is damped for the fifty-move rule
	p := site.Position
	if p.HalfMoveClock() > mostIdlePlies {
		return nil, nil
	}
	choice, expected, err := judge.Appraise(ctx, &p)
	if err != nil || choice.Score.IsMate() || choice.Score == 0 { // zero is mostly a repetition, which no position shows
		return nil, err
	}
	if p.Turn() == board.Black {
		expected = 1 - expected
	}
	add := func(quiet board.Position) {
		found = append(found, Appraisal{Sample{quiet, choice.Score.ForWhite(p.Turn()), int64(site.Game)}, expected})
	}
	if isCalm(&p) && p.IsQuiet(choice.Move) {
		add(p)
	}
	if leaf, calm := endOf(p, search.Result{PV: choice.Line}); calm {
		add(leaf)
	}
	return found, nil
}

// endOf returns the position at the end of a search's line, and whether the game goes on calmly there.
func endOf(p board.Position, found search.Result) (leaf board.Position, calm bool) {
	if len(found.PV) == 0 {
		found.PV = []board.Move{found.Move}
	}
	game := board.NewGame(p, found.PV...)
	leaf = *game.Position()
	result, _ := game.Outcome()
	return leaf, result == board.Unfinished && isCalm(&leaf)
}
