package horizon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/search"
)

// Judge applies a referee to one position at a time. It serves one goroutine.
type Judge struct {
	referee    Referee
	searchers  map[seat]search.Searcher
	identities map[*Player]string
	guesser    Player // the default one, which names likely moves

	recent  map[store.CacheKey][]byte
	unsaved map[store.CacheKey][]byte
	saved   time.Time
}

// NewJudge returns a judge, which starts its searchers as it needs them. The
// caller must call [Judge.Close].
func NewJudge(referee Referee) *Judge {
	return &Judge{
		referee: referee.withDefaults(), searchers: map[seat]search.Searcher{}, identities: map[*Player]string{},
		recent: map[store.CacheKey][]byte{}, unsaved: map[store.CacheKey][]byte{}, saved: time.Now(),
	}
}

// Close saves what belongs in the cache, and closes the searchers.
func (j *Judge) Close() error { return errors.Join(j.save(), j.dismiss()) }

// Verdict is the referee's opinion of a move.
type Verdict struct {
	Position board.Position
	// Played is the move in question. The rest of its line is the refutation.
	Played Choice
	// Best is the referee's own move, which may be the same.
	Best Choice
	// Loss is the expected score, from 0 to 1, that the move gives up.
	Loss float64
}

// Blunder reports whether the move gives up [BlunderLoss] or more.
func (v *Verdict) Blunder() bool { return v.Loss >= BlunderLoss }

// Verdict judges a legal move.
//
// The referee first finds its own move, and if that is the same, it is done.
// Otherwise it searches the given move to the same depth. If that seems to lose
// from half a blunder to three, it searches each of the two again by itself, with
// three times the nodes, and those scores stand.
func (j *Judge) Verdict(ctx context.Context, p *board.Position, move board.Move) (Verdict, error) {
	if move == board.NoMove {
		return Verdict{}, errors.New("there is no move to judge")
	}
	if err := checkMove(p, move); err != nil {
		return Verdict{}, err
	}
	return j.verdictAbove(ctx, p, move, doubtfulLoss)
}

// verdictAbove takes the second look only at a move that seems to lose so much, and not plainly more.
func (j *Judge) verdictAbove(ctx context.Context, p *board.Position, move board.Move, loss float64) (Verdict, error) {
	limit := j.referee.Limit
	v, err := j.firstLook(ctx, p, move, limit)
	if err != nil || v.Loss < loss || v.Loss >= max(plainLoss, 3*loss) {
		return v, err
	}
	limit.Nodes *= secondLookFactor
	limit.SoftNodes *= secondLookFactor
	limit.Time *= secondLookFactor
	if limit.Depth > 0 {
		limit.Depth += secondLookPlies
	}
	played, err := j.scoreMove(ctx, p, move, limit)
	if err != nil {
		return Verdict{}, err
	}
	best, err := j.scoreMove(ctx, p, v.Best.Move, limit)
	return j.verdict(p, played, best), err
}

func (j *Judge) firstLook(ctx context.Context, p *board.Position, move board.Move, limit search.Limit) (Verdict, error) {
	best, err := j.look(ctx, p, limit)
	if err != nil || best.Move == move {
		return j.verdict(p, best, best), err
	}
	limit.Depth = max(best.Depth-1, 1)
	played, err := j.scoreMove(ctx, p, move, limit)
	return j.verdict(p, played, best), err
}

func (j *Judge) verdict(p *board.Position, played, best Choice) Verdict {
	if played.Score > best.Score {
		best = played
	}
	return Verdict{*p, played, best, j.expected(best.Score) - j.expected(played.Score)}
}

func (j *Judge) expected(s eval.Score) float64 { return s.Expected(j.referee.K) }

// scoreMove searches the position after the move, since not every engine can be
// held to one move.
func (j *Judge) scoreMove(ctx context.Context, p *board.Position, move board.Move, limit search.Limit) (Choice, error) {
	game := board.NewGame(*p, move)
	switch _, ending := game.Outcome(); ending {
	case "":
	case board.Checkmate:
		return Choice{move, eval.Mate - 1, []board.Move{move}, 1}, nil
	default:
		return Choice{move, 0, []board.Move{move}, 1}, nil
	}
	reply, err := j.look(ctx, game.Position(), limit)
	score := -reply.Score
	if score.IsMate() { // one ply further off
		score -= max(-1, min(score, 1))
	}
	return Choice{move, score, append([]board.Move{move}, reply.Line...), reply.Depth + 1}, err
}

// look returns the referee's search of a position, from its set or its cache if it can.
func (j *Judge) look(ctx context.Context, p *board.Position, limit search.Limit) (choice Choice, err error) {
	id, err := j.identity(ctx, &j.referee.Player)
	if err != nil {
		return Choice{}, fmt.Errorf("the referee: %w", err)
	}
	set := j.referee.Set
	if set == nil {
		return j.cachedLook(ctx, id, p, limit)
	}
	key := setKey(p, limit)
	if value, err := set.recall(&j.referee, id, key); err != nil || choice.decode(p, []byte(value)) {
		return choice, err
	}
	if choice, err = j.cachedLook(ctx, id, p, limit); err == nil {
		set.remember(key, string(choice.encode(p)))
	}
	return choice, err
}

func (j *Judge) cachedLook(ctx context.Context, id string, p *board.Position, limit search.Limit) (choice Choice, err error) {
	key := store.CacheKey{Searcher: id + " " + describeLimit(limit), Position: positionKey(p)}
	if found, err := j.recall(ctx, key, func(value []byte) bool { return choice.decode(p, value) }); found || err != nil {
		return choice, err
	}
	var finished Choice
	request := search.Request{Limit: limit, Progress: func(r search.Result) { finished = newChoice(r) }}
	if choice, err = j.search(ctx, &j.referee.Player, asItself, p, request); err != nil {
		return Choice{}, fmt.Errorf("the referee: %w", err)
	}
	// An iteration cut short gives only a bound on the score, and a stump of a line.
	if finished.Move != board.NoMove {
		choice = finished
	}
	return choice, j.remember(key, choice.encode(p))
}

// panel is a judge for each thread.
type panel []*Judge

func newPanel(referee Referee, threads int) panel {
	judges, referee := make(panel, pool.Size(threads)), referee.withDefaults()
	for i := range judges {
		judges[i] = NewJudge(referee)
	}
	return judges
}

// each hands out the numbers below n in order, and stops at the first error.
func (judges panel) each(ctx context.Context, n int, work func(ctx context.Context, j *Judge, i int) error) error {
	return pool.Each(ctx, len(judges), pool.Numbers(n), func(ctx context.Context, thread, i int) error { return work(ctx, judges[thread], i) })
}

// close closes the judges, and sets *err if that is the first thing to fail.
func (judges panel) close(err *error) {
	var errs []error
	for _, j := range judges {
		errs = append(errs, j.Close())
	}
	if *err == nil {
		*err = errors.Join(errs...)
	}
}
