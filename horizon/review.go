package horizon

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
)

// ReviewedMove is the verdict on a move of a game.
type ReviewedMove struct {
	Verdict
	Ply   int
	Grade Grade
	// A move with a grade has its Motif, and a Reason that puts it in a sentence.
	Motif  Motif
	Reason string

	// accuracy is a percentage, and swing how much it counts for the game's.
	accuracy, swing float64
}

// Review judges the moves of a game, but for forced ones and those of its opening book.
//
// Unlike [Judge.Verdict] it goes through the game backwards with one searcher, which so knows
// what came of each move, and it minds repetitions. Each position gets two fifths of the referee's
// nodes. Only where that would mark a move are its two positions searched again, with twice the nodes.
func (j *Judge) Review(ctx context.Context, g *data.Game) (moves []ReviewedMove, err error) {
	if g.Opening >= len(g.Moves) {
		return nil, nil
	}
	verdicts, err := j.cachedVerdicts(ctx, g)
	if err != nil {
		return nil, fmt.Errorf("the referee: %w", err)
	}
	scale, last := lichessScale(j.referee.K), &verdicts[len(verdicts)-1]
	var chances []float64
	for i := range verdicts {
		chances = append(chances, scale.chances(verdicts[i].ForWhite(verdicts[i].Best.Score)))
	}
	weights := swings(append(chances, scale.chances(last.ForWhite(last.Played.Score))))
	for i, v := range verdicts {
		m := ReviewedMove{Verdict: v, Ply: g.Opening + i, Grade: scale.grade(v.Best.Score, v.Played.Score), swing: weights[i]}
		if !isChoice(g, m.Ply, &v.Position) {
			continue
		}
		m.accuracy = moveAccuracy(scale.chances(v.Best.Score) - scale.chances(v.Played.Score))
		if m.Grade != "" || m.Blunder() {
			m.Motif, m.Reason = classifyInGame(g.Until(m.Ply), &v)
		}
		moves = append(moves, m)
	}
	return moves, nil
}

// isChoice reports whether the move in a position of a game was the player's to choose.
func isChoice(g *data.Game, ply int, p *board.Position) bool {
	return ply >= g.Opening && len(p.Moves()) > 1
}

// classifyInGame is classify, and also knows the repetitions that only the game's past shows.
func classifyInGame(game *board.Game, v *Verdict) (Motif, string) {
	p := &v.Position
	endsInRepetition := func(c Choice) bool {
		return c.Score == 0 && (repeatsThrice(game, c.Line[:1]...) || len(c.Line) > 1 && repeatsThrice(game, c.Line[:2]...))
	}
	switch {
	case endsInRepetition(v.Played):
		return MotifRepetition, p.SAN(v.Played.Move) + " allows a draw by repetition."
	case endsInRepetition(v.Best):
		return MotifRepetition, fmt.Sprintf("%s misses a draw by repetition, with %s.", p.SAN(v.Played.Move), numbered(p, v.Best.Move))
	}
	return classify(v)
}

func repeatsThrice(game *board.Game, moves ...board.Move) bool {
	p, hashes := *game.Position(), slices.Clip(game.Hashes())
	for _, m := range moves {
		hashes = append(hashes, p.Hash())
		p = p.Play(m)
	}
	first := slices.Index(hashes, p.Hash())
	return first >= 0 && slices.Contains(hashes[first+1:], p.Hash())
}

// cachedVerdicts returns one for each move after the opening, from the cache if it has the game.
func (j *Judge) cachedVerdicts(ctx context.Context, g *data.Game) (verdicts []Verdict, err error) {
	id, err := j.refereeIdentity(ctx)
	if err != nil {
		return nil, err
	}
	key := store.CacheKey{
		Searcher: fmt.Sprintf("%s %s review k=%v", id, describeLimit(j.referee.Limit), j.referee.K),
		Position: digest(g.Start.FEN(), g.Moves, g.Opening),
	}
	if j.referee.Cache != nil {
		value, err := j.cache.recall(ctx, key)
		if verdicts := j.decodeVerdicts(g, value); verdicts != nil || err != nil {
			return verdicts, err
		}
	}
	err = j.use(ctx, j.referee.Player, func(s search.Searcher) error {
		verdicts, err = reviewer{j, s}.verdicts(ctx, g)
		return err
	})
	if err != nil || j.referee.Cache == nil {
		return verdicts, err
	}
	var lines [][]byte
	for _, v := range verdicts {
		lines = append(lines, v.Played.encode(&v.Position), v.Best.encode(&v.Position))
	}
	return verdicts, j.cache.remember(key, bytes.Join(lines, []byte("\n")))
}

// decodeVerdicts returns nil unless the value has two choices for each move.
func (j *Judge) decodeVerdicts(g *data.Game, value []byte) (verdicts []Verdict) {
	lines := bytes.Split(value, []byte("\n"))
	for ply, p := range g.Positions() {
		if ply < g.Opening {
			continue
		}
		var played, best Choice
		if len(lines) < 2 || !played.decode(p, lines[0]) || !best.decode(p, lines[1]) {
			return nil
		}
		verdicts, lines = append(verdicts, j.verdict(p, played, best)), lines[2:]
	}
	return verdicts
}

// A review's searches get so many times the referee's nodes or time, or so many more plies.
const (
	quickFactor, quickPlies       = 0.4, -2
	thoroughFactor, thoroughPlies = 2, 1
)

// A reviewer searches the positions of one game, and forgets nothing in between.
type reviewer struct {
	*Judge
	searcher search.Searcher
}

func (r reviewer) verdicts(ctx context.Context, g *data.Game) ([]Verdict, error) {
	verdicts := make([]Verdict, len(g.Moves)-g.Opening)
	after := g.Until(len(g.Moves))
	reply, err := r.best(ctx, after, r.referee.Limit)
	if err != nil {
		return nil, err
	}
	for ply := len(g.Moves) - 1; ply >= g.Opening; ply-- {
		before := g.Until(ply)
		v, err := r.judge(ctx, before, after, reply)
		if err != nil {
			return nil, err
		}
		verdicts[ply-g.Opening], reply, after = v, v.Best, before
	}
	return verdicts, nil
}

// judge returns the verdict on the move between two states of a game, given the best reply to it.
// A move is marked only if it still deserves that after each of the two thorough searches.
func (r reviewer) judge(ctx context.Context, before, after *board.Game, reply Choice) (Verdict, error) {
	quick, thorough := scaled(r.referee.Limit, quickFactor, quickPlies), scaled(r.referee.Limit, thoroughFactor, thoroughPlies)
	p, move := before.Position(), after.Moves()[len(before.Moves())]
	played := func() Choice {
		if choice, isOver := ending(after, move); isOver {
			return choice
		}
		return precede(move, reply)
	}
	if len(p.Moves()) == 1 {
		return r.verdict(p, played(), played()), nil
	}
	best, err := r.best(ctx, before, quick)
	isDoubted := func() bool {
		return err == nil && best.Move != move && lichessScale(r.referee.K).grade(best.Score, played().Score) != ""
	}
	if isDoubted() {
		reply, err = r.best(ctx, after, thorough)
	}
	if isDoubted() {
		best, err = r.best(ctx, before, thorough)
	}
	if best.Move == move {
		return r.verdict(p, best, best), err
	}
	return r.verdict(p, played(), best), err
}

// best searches the game's position, unless it has no move. A move that repeats a position
// for the third time, or that lets the other side do so, is worth a draw at most.
func (r reviewer) best(ctx context.Context, game *board.Game, limit search.Limit) (Choice, error) {
	p := game.Position()
	draw, others := repeatingMoves(game)
	if len(p.Moves()) == 0 {
		return Choice{}, nil
	}
	var finished Choice
	request := search.Request{Limit: limit, Moves: others, Progress: func(result search.Result) { finished = newChoice(result) }}
	result, err := r.searcher.Search(ctx, board.NewGame(*p), request)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return Choice{}, err
	}
	if finished.Move == board.NoMove { // otherwise the result is of an iteration cut short
		finished = newChoice(result)
	}
	if finished.Score == eval.NoScore {
		return Choice{}, noScore(ctx, r.referee.Player, p)
	}
	if draw != board.NoMove && finished.Score < 0 {
		return Choice{draw, 0, []board.Move{draw}, 1}, nil
	}
	return finished, nil
}

// repeatingMoves returns a move that repeats a position for the third time, if there is one, and
// the moves after which neither side can do that. Those are nil if they would be all or none.
func repeatingMoves(game *board.Game) (draw board.Move, others []board.Move) {
	const shortestRepetition = 6 // plies before the last two
	p := game.Position()
	if p.HalfMoveClock() < shortestRepetition {
		return board.NoMove, nil
	}
	all := p.Moves()
	others = slices.DeleteFunc(slices.Clone(all), func(m board.Move) bool {
		if repeatsThrice(game, m) {
			draw = m
			return true
		}
		next := p.Play(m)
		return next.HalfMoveClock() > 0 && slices.ContainsFunc(next.Moves(), func(reply board.Move) bool { return repeatsThrice(game, m, reply) })
	})
	if len(others) == len(all) || len(others) == 0 {
		return draw, nil
	}
	return draw, others
}
