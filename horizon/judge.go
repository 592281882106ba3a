package horizon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

// Judge applies a referee to positions. It is safe for many goroutines.
type Judge struct {
	referee   Referee
	searchers player.Pool
	cache     *cache

	mutex     sync.Mutex
	refereeID string // "" until it is first needed
}

// NewJudge returns a judge, which starts its searchers as it needs them. The
// caller must call [Judge.Close].
func NewJudge(referee Referee) *Judge {
	const idlePerCore = 24
	return &Judge{
		referee: referee.withDefaults(), cache: newCache(referee.Cache),
		searchers: player.Pool{MaxIdle: idlePerCore * pool.Size(0)},
	}
}

// Close saves what belongs in the cache, and closes the searchers.
func (j *Judge) Close() error {
	j.searchers.Close()
	return j.cache.save()
}

// closeAfter is for defer: it closes the judge, and sets *err if that is the first thing to fail.
func (j *Judge) closeAfter(err *error) { *err = cmp.Or(*err, j.Close()) }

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
	limit = scaled(limit, secondLookFactor, secondLookPlies)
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
	if choice, isOver := ending(game, move); isOver {
		return choice, nil
	}
	reply, err := j.look(ctx, game.Position(), limit)
	return precede(move, reply), err
}

// ending scores the last move of a game, if that has ended it.
func ending(game *board.Game, move board.Move) (choice Choice, isOver bool) {
	_, how := game.Outcome()
	choice = Choice{Move: move, Line: []board.Move{move}, Depth: 1}
	if how == board.Checkmate {
		choice.Score = eval.Mate - 1
	}
	return choice, how != ""
}

// precede scores a move by the best reply to it.
func precede(move board.Move, reply Choice) Choice {
	score := -reply.Score
	if score.IsMate() { // one ply further off
		score -= max(-1, min(score, 1))
	}
	return Choice{move, score, append([]board.Move{move}, reply.Line...), reply.Depth + 1}
}

// scaled returns a limit with a factor times the nodes or the time, and some plies more depth.
func scaled(limit search.Limit, factor float64, plies int) search.Limit {
	times := func(n int64) int64 { return int64(math.Ceil(factor * float64(n))) }
	limit.Nodes, limit.SoftNodes, limit.Time = times(limit.Nodes), times(limit.SoftNodes), time.Duration(times(int64(limit.Time)))
	if limit.Depth > 0 {
		limit.Depth = max(limit.Depth+plies, 1)
	}
	return limit
}

// look returns the referee's search of a position, from its set or its cache if it can.
func (j *Judge) look(ctx context.Context, p *board.Position, limit search.Limit) (choice Choice, err error) {
	id, err := j.refereeIdentity(ctx)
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

func (j *Judge) refereeIdentity(ctx context.Context) (string, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.refereeID == "" {
		id, err := j.identity(ctx, j.referee.Player)
		if err != nil {
			return "", err
		}
		j.refereeID = id
	}
	return j.refereeID, nil
}

func (j *Judge) cachedLook(ctx context.Context, id string, p *board.Position, limit search.Limit) (choice Choice, err error) {
	key := store.CacheKey{Searcher: id + " " + describeLimit(limit), Position: positionKey(p)}
	if value, err := j.cache.recall(ctx, key); err != nil || choice.decode(p, value) {
		return choice, err
	}
	var finished Choice
	request := search.Request{Limit: limit, Progress: func(r search.Result) { finished = newChoice(r) }}
	if choice, err = j.search(ctx, j.referee.Player, board.NewGame(*p), request); err != nil {
		return Choice{}, fmt.Errorf("the referee: %w", err)
	}
	// An iteration cut short gives only a bound on the score, and a stump of a line.
	if finished.Move != board.NoMove {
		choice = finished
	}
	return choice, j.cache.remember(key, choice.encode(p))
}

// inParallel hands out the numbers below n in order, and stops at the first error.
func inParallel(ctx context.Context, threads, n int, work func(ctx context.Context, i int) error) error {
	return pool.Each(ctx, threads, pool.Numbers(n), func(ctx context.Context, _, i int) error { return work(ctx, i) })
}
