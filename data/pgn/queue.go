package pgn

import (
	"cmp"
	"errors"
	"slices"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
)

// While a game does not show whose its scores are, the reader looks at up to so
// many later games, or bytes of them.
const gamesAhead, bytesAhead = 500, 8 << 20

// A reading is a game whose scores are not filled in yet, or an error.
type reading struct {
	game     data.Game
	err      error
	scores   []rawScore
	ballot   *ballot // nil if the point of view is not in question
	forWhite bool    // the view in which the scores were filled in
	bytes    int
	text     *Text // if it is kept
}

// Summary tells what a [Reader] made of the scores in the games that it returned.
type Summary struct {
	Moves int
	// Dialects counts the moves that have a score, by the program whose way of
	// writing it follows, such as "cutechess".
	Dialects map[string]int
	// ForWhite and ForMover count, by Black's name, the games whose scores proved
	// to be for that side, against the custom of their dialect.
	ForWhite, ForMover map[string]int
	// Assumed counts the games in which nothing showed the point of view, so that
	// the custom decided. [Reader.SetView] settles them.
	Assumed int
}

// Summary returns the summary so far. Later calls of Read change its maps.
func (r *Reader) Summary() Summary { return r.summary }

// SetView says, before the first Read, whether scores are White's or the mover's.
// It does not apply to "[%eval]" and the other forms that are White's by definition.
func (r *Reader) SetView(forWhite bool) { r.forWhite = &forWhite }

// Read returns the next game, or io.EOF after the last. After a [*GameError] it
// can be called again. Any other error is final: the file is damaged, or holds
// text without a single game.
func (r *Reader) Read() (data.Game, error) {
	first := r.next()
	return first.game, first.err
}

func (r *Reader) next() reading {
	for r.needsMore() {
		next := r.readGame()
		if r.src.keeps {
			if next.err == nil && r.draft.layout.start < r.src.spilled {
				next = reading{err: &GameError{File: r.name, Line: r.draft.line, Err: errLongGame}}
			}
			next.text = r.draft.cutText(next.err == nil)
			next.bytes += len(next.text.text)
		}
		r.queue, r.queued = append(r.queue, next), r.queued+next.bytes
	}
	first := r.queue[0]
	r.queued -= first.bytes
	r.queue[0] = (reading{})
	if len(r.queue) == 1 {
		r.queue = r.queue[:0] // keeps its room
	} else {
		r.queue = r.queue[1:]
	}
	r.fillScores(&first)
	r.last = first
	return first
}

func (r *Reader) needsMore() bool {
	if len(r.queue) == 0 {
		return true
	}
	if b := r.queue[0].ballot; b == nil || b.isSettled() || len(r.queue) > gamesAhead || r.queued > bytesAhead {
		return false
	}
	err := r.queue[len(r.queue)-1].err
	_, skipped := errors.AsType[*GameError](err)
	return err == nil || skipped
}

// finish makes a reading of a game that was read without fault.
func (r *Reader) finish(d *draft) reading {
	const bytesPerPly = 48 // a move and its raw score
	next := reading{game: d.game, scores: slices.Clone(d.scores), bytes: d.tagBytes + bytesPerPly*d.plies}
	if r.forWhite == nil {
		next.ballot = r.views.enter(&d.game, d.scores)
	}
	return next
}

func (r *Reader) fillScores(first *reading) {
	g := &first.game
	r.summary.Moves += len(g.Moves)
	if len(first.scores) == 0 {
		return
	}
	forWhite := r.forWhite != nil && *r.forWhite
	if b := first.ballot; b != nil {
		var shown bool
		forWhite, shown = b.decide()
		switch {
		case !shown:
			r.summary.Assumed++
		case forWhite && !b.usuallyWhite:
			r.summary.ForWhite[cmp.Or(g.Black, "?")]++
		case !forWhite && b.usuallyWhite:
			r.summary.ForMover[cmp.Or(g.Black, "?")]++
		}
	}
	first.forWhite = forWhite
	g.Scores = first.scoresIn(forWhite)
	for i := range first.scores {
		r.summary.Dialects[first.scores[i].dialect.name]++
	}
}

func (r *reading) scoresIn(forWhite bool) []eval.Score {
	scores := slices.Repeat([]eval.Score{eval.NoScore}, len(r.game.Moves))
	for i := range r.scores {
		s := &r.scores[i]
		scores[s.ply] = s.value(moverAt(&r.game.Start, s.ply), forWhite || s.dialect.view == alwaysWhite)
	}
	return scores
}

// OtherScores returns the scores that the game just read would have in the other point
// of view, or nil if they are the same in both.
func (r *Reader) OtherScores() []eval.Score {
	if !slices.ContainsFunc(r.last.scores, func(s rawScore) bool { return s.isOpen(&r.last.game) }) {
		return nil
	}
	return r.last.scoresIn(!r.last.forWhite)
}
