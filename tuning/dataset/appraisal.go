package dataset

import (
	"context"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/search"
)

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
