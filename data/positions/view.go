package positions

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/farsight/farsight/board"
)

// ErrUnknownView is the refusal of a file whose content does not show whose
// point of view its labels take. [Options].View settles it.
var ErrUnknownView = errors.New("cannot tell whether the labels are for White or for the side to move")

// A signal reads from a row who is better: from -1 for a sure loss to 1 for a
// sure win, and 0 if it does not say.
type signal func(r *row) float64

// decisive is the lead, in centipawns, that counts as a sure win.
const decisive = 500

func lead(centipawns float64) float64 { return max(-1, min(1, centipawns/decisive)) }

// materialSignal is for White.
func materialSignal(r *row) float64 { return materialLead(&r.position) }

func materialLead(p *board.Position) float64 {
	balance := 0
	for k := board.Pawn; k < board.King; k++ {
		balance += k.Value() * (p.Pieces(board.White, k).Count() - p.Pieces(board.Black, k).Count())
	}
	return lead(float64(balance))
}

// resultSignal is the result as written. It leaves out those that name their side.
func (l *layout) resultSignal(r *row) float64 {
	if points, forWhite, ok := l.scale.read(cell(r.cells, l.result.index)); ok && !forWhite {
		return 2*points - 1
	}
	return 0
}

// scoreSignal is the score as written.
func (l *layout) scoreSignal(index int, unit float64) signal {
	return func(r *row) float64 {
		score, _ := readScore(cell(r.cells, index), unit)
		return lead(float64(score))
	}
}

// whiteResultSignal is the result for White, once its view is known.
func (l *layout) whiteResultSignal(r *row) float64 {
	points, err := l.readResult(cell(r.cells, l.result.index), r.position.Turn() == board.Black)
	if err != nil || points == NoResult {
		return 0
	}
	return 2*points - 1
}

// whiteScoreSignal is the score for White, once its view is known.
func (l *layout) whiteScoreSignal(r *row) float64 {
	s := l.scoreSignal(l.score.index, l.unit)(r)
	if l.score.view == MoverView {
		s *= float64(r.position.Turn().Sign())
	}
	return s
}

// A vote sums how far two signals agree, and how far they differ.
type vote struct{ agree, differ float64 }

func (v *vote) add(product float64) {
	v.agree, v.differ = v.agree+max(product, 0), v.differ+max(-product, 0)
}

func (v vote) net() float64  { return v.agree - v.differ }
func (v vote) reverse() vote { return vote{v.differ, v.agree} }

// follows reports whether agreement clearly prevails. One win by a side that is
// two pawns up is just enough.
func (v vote) follows() bool {
	const odds, margin = 2, 0.35
	return v.agree >= odds*v.differ+margin
}

// evidence is the votes of the rows with White and with Black to move.
type evidence struct{ white, black vote }

// weigh compares a label with a guide that is known to be for White.
func weigh(rows []row, label, guide signal) (e evidence) {
	for i := range rows {
		side := &e.white
		if rows[i].position.Turn() == board.Black {
			side = &e.black
		}
		side.add(label(&rows[i]) * guide(&rows[i]))
	}
	return e
}

// variesWithMaterial reports whether a label is above its mean where the material
// is. A nearly constant one does not, even in a set where one side mostly leads.
func variesWithMaterial(rows []row, label signal) bool {
	centred := func(s signal) signal {
		mean := 0.0
		for i := range rows {
			mean += s(&rows[i]) / float64(len(rows))
		}
		return func(r *row) float64 { return s(r) - mean }
	}
	found := weigh(rows, centred(label), centred(materialSignal))
	_, conclusive := found.view()
	return conclusive || found.white.follows()
}

// view returns what the evidence shows. The two views differ only with Black to
// move; with White to move both must follow the guide, or it is no guide here.
func (e evidence) view() (v View, conclusive bool) {
	switch {
	case e.white.reverse().follows():
		return "", false
	case e.black.follows():
		return WhiteView, true
	case e.black.reverse().follows():
		return MoverView, true
	}
	return "", false
}

// viewFromGames looks at rows that are one move apart. From one to the next a
// label for White stays, and a label for the mover turns over. Unlike the
// material, this holds in a few games with upsets and exchanges too.
func viewFromGames(rows []row, label signal) (v View, conclusive bool) {
	const fewest, enough, odds, mostSquaresChanged = 8, 400, 9, 4
	stays, turns := 0, 0
	var room [256]board.Move
	for i := 1; i < len(rows) && stays+turns < enough; i++ {
		before, after := &rows[i-1].position, &rows[i].position
		if before.Turn() == after.Turn() || (before.Occupied()^after.Occupied()).Count() > mostSquaresChanged {
			continue
		}
		product := label(&rows[i-1]) * label(&rows[i])
		if product != 0 && slices.ContainsFunc(before.AppendMoves(room[:0]), func(m board.Move) bool {
			next := before.Play(m)
			return next.Hash() == after.Hash()
		}) {
			stays, turns = stays+truth(product > 0), turns+truth(product < 0)
		}
	}
	switch {
	case stays >= max(fewest, odds*turns):
		return WhiteView, true
	case turns >= max(fewest, odds*stays):
		return MoverView, true
	}
	return "", false
}

// set gives the column a view, unless it has one.
func (c *column) set(view View, reason string) {
	if c.view == "" && view != "" {
		c.view, c.reason = view, reason
	}
}

// state is set for a view that somebody has stated.
func (c *column) state(view View, reason string) {
	c.stated = c.stated || c.view == "" && view != ""
	c.set(view, reason)
}

// follow sets the view from how the column's label follows a guide.
func (c *column) follow(rows []row, label, guide signal, reason string) {
	if c.view == "" {
		view, _ := weigh(rows, label, guide).view()
		c.set(view, reason)
	}
}

// chooseViews finds the point of view of the results and of the scores, which
// need not be the same. It takes the best reason that there is, and reports
// whether that is better than a guess which more rows could overturn.
func (l *layout) chooseViews(rows []row, names []string, given View) (settled bool, err error) {
	if l.format == EPD {
		l.chooseViewOfCE(rows, given)
	}
	if t := tallyResults(rows, l.result.index); t.pgn > 0 && t.zeros+t.ones+t.shares+t.twos+t.minusOnes+t.words == 0 || l.scale == colourScale {
		l.result.state(WhiteView, "as spelt")
	}
	labels := map[*column]signal{&l.result: l.resultSignal, &l.score: l.scoreSignal(l.score.index, l.unit)}
	for c, label := range labels {
		if c.index == absent {
			delete(labels, c)
			continue
		}
		c.state(given, "as asked")
		c.state(viewOfName(cell(names, c.index)), "as the header says")
		if view, ok := viewFromGames(rows, label); ok {
			c.set(view, "by how they run through a game")
		}
		c.follow(rows, label, materialSignal, "by the material")
	}
	if len(labels) == 2 && l.result.view != "" {
		l.score.follow(rows, labels[&l.score], l.whiteResultSignal, "by the results")
		l.score.set(l.result.view, "like the results")
	} else if len(labels) == 2 && l.score.view != "" {
		l.result.follow(rows, l.resultSignal, l.whiteScoreSignal, "by the scores")
		if l.format != EPD {
			l.result.set(l.score.view, "like the scores")
		}
	}
	settled = true
	for c, label := range labels {
		if c.view == "" {
			settled = false
			if guessErr := l.guessView(c, rows, label); guessErr != nil {
				err = guessErr
			}
		}
	}
	return settled, err
}

// chooseViewOfCE follows the standard, unless the user or a clear lead of votes says that a program did not.
func (l *layout) chooseViewOfCE(rows []row, given View) {
	const clearLead = 5 // sure wins
	l.score.state(given, "as asked")
	found := weigh(rows, l.scoreSignal(l.score.index, l.unit), materialSignal)
	if found.white.follows() && found.black.follows() && found.black.net() >= clearLead {
		l.score.set(WhiteView, "by the material, although EPD defines ce for the side to move")
	}
	l.score.state(MoverView, "as EPD defines ce")
}

// guessView serves where the content shows no view: it may not matter, or the
// format may have a custom that the content does not speak against.
func (l *layout) guessView(c *column, rows []row, label signal) error {
	if !slices.ContainsFunc(rows, func(r row) bool { return r.position.Turn() == board.Black && label(&r) != 0 }) {
		c.set(WhiteView, "both views agree")
		return nil
	}
	if changesView(rows, label) {
		c.set(WhiteView, "in a part of the file") // reading finds the line where that ends
		return nil
	}
	e := weigh(rows, label, materialSignal)
	const doubt = 2 // sure wins
	if l.format != CSV && l.format != TSV && math.Min(e.black.net(), e.white.net()) > -doubt {
		c.set(WhiteView, "as is usual in this format; the material does not show it")
		return nil
	}
	if e.white.reverse().follows() {
		return fmt.Errorf("%w: they go against the material even with White to move", ErrUnknownView)
	}
	return fmt.Errorf("%w: the material does not show it", ErrUnknownView)
}
