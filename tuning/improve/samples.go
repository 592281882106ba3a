package improve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

const (
	// focus steepens the teacher's K, which gives more say to the level positions that decide games.
	focus = 1.4
	// engineK suits the scores of a teacher that is another engine.
	engineK = 1.5
	// decided is a lead, in centipawns, beyond which a position teaches too little for its cost.
	decided = 700

	openingPlies, mostPlies = 8, 240
	// A walk leaves the game at every walkEvery plies. It has a sample within longestStride plies, and a long walk has several.
	walkEvery, longestStride, stridesOfLongWalk = 6, 8, 4
	// A position is not quiet if a search of two plies moves its score by more than this.
	quietMargin = 70
	mostSamples = 400_000
)

// A sample is a quiet position with what its score should predict.
type sample struct {
	bait
	// label is White's expected points.
	label float32
	// group is the same for the positions of one game.
	group int64
}

// A sampler makes samples from quick games of Farsight's own search.
//
// A search spends most of its time in positions that no game comes to. And in games a piece
// reaches a good square because its side is doing well, so weights that are fitted to games
// credit the square. So most samples come from walks away from the games, like the lines of
// a search tree, in which every other move or so is a random one.
type sampler struct {
	teacher player.Player
	book    *openings.Book
	seed    uint64
	mover   player.Player // with the default weights
	pool    *player.Pool
	// isCheap takes long walks. Their samples cost less, but are more alike.
	isCheap bool
}

// extend adds the samples of more games until there are enough. After the deadline, the least will do.
func (s sampler) extend(ctx context.Context, samples *[]sample, least, wanted int, deadline time.Time, threads int, show func()) error {
	game := int64(0)
	if n := len(*samples); n > 0 {
		game = (*samples)[n-1].group + 1
	}
	const barren = 200       // games in a row without a sample
	const gamesPerFault = 20 // of the teacher, which costs that game's samples
	var faults atomic.Int64
	first, latest := game, game
	games := func(yield func(int64) bool) {
		for ; len(*samples) < least || len(*samples) < wanted && time.Now().Before(deadline); game++ {
			if game > latest+barren || !yield(game) {
				return
			}
		}
	}
	err := pool.InOrder(ctx, threads, games, func(ctx context.Context, _ int, game int64) ([]sample, error) {
		samples, err := s.game(ctx, game)
		if isFault(err) && faults.Add(1) <= excusedFaults+(game-first)/gamesPerFault {
			return nil, nil
		}
		return samples, err
	}, func(more []sample) error {
		if len(more) > 0 && len(*samples) < max(least, wanted) { // so that the threads do not matter
			latest = more[0].group
			*samples = append(*samples, more...)
		}
		show()
		return nil
	})
	if err == nil && len(*samples) < least {
		return errors.New("the teacher's scores give no quiet position to learn from")
	}
	return err
}

// walker plays one game with its walks.
type walker struct {
	mover, teacher *player.Searcher
	evaluator      *eval.Evaluator
	strides        int
	random         *rand.Rand
	group          int64
	seen           map[uint64]bool
	samples        []sample
}

var evaluators = sync.Pool{New: func() any { return eval.NewEvaluator(eval.Default()) }}

func (s sampler) game(ctx context.Context, index int64) (_ []sample, err error) {
	stir := rand.NewPCG(s.seed, uint64(index))
	w := walker{random: rand.New(rand.NewPCG(stir.Uint64(), stir.Uint64())), group: index, seen: map[uint64]bool{}}
	w.evaluator, w.strides = evaluators.Get().(*eval.Evaluator), 1
	defer evaluators.Put(w.evaluator)
	if s.isCheap {
		w.strides = stridesOfLongWalk
	}
	opening := openings.Opening{Start: board.Start()}.Extended(w.random, openingPlies+int(index%2))
	if s.book != nil {
		opening = s.book.Pick(s.seed, int(index)).Extended(w.random, 2)
	}
	err = s.pool.Use(ctx, s.mover, func(mover *player.Searcher) error {
		return s.pool.Use(ctx, s.teacher, func(teacher *player.Searcher) error {
			mover.Reset()
			teacher.Reset()
			w.mover, w.teacher = mover, teacher
			return w.play(ctx, opening.Game())
		})
	})
	if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("the teacher: %w", err)
	}
	return w.samples, ctx.Err()
}

func (w *walker) play(ctx context.Context, game *board.Game) error {
	for ply := range mostPlies {
		if result, _ := game.Outcome(); result != board.Unfinished {
			break
		}
		m := w.search(ctx, game, 1).Move
		if m == board.NoMove {
			break
		}
		if (ply+int(w.group))%walkEvery == 0 {
			if err := w.walk(ctx, *game.Position()); err != nil {
				return err
			}
		}
		game.Play(m)
	}
	return nil
}

// search returns no move once the game is decided.
func (w *walker) search(ctx context.Context, game *board.Game, depth int) search.Result {
	found, _ := w.mover.Search(ctx, game, search.Request{Limit: search.Limit{Depth: depth}}) // it fails only on given moves
	if max(found.Score, -found.Score) > decided {
		found.Move = board.NoMove
	}
	return found
}

// walk labels the first quiet position after each stride.
func (w *walker) walk(ctx context.Context, p board.Position) error {
	const overtime, shortestLaterStride = 4, 3
	due, left := w.random.IntN(longestStride+1), w.strides
	for ply := 0; left > 0 && ply < due+overtime; ply++ {
		if ply >= due && !w.seen[p.Hash()] {
			w.seen[p.Hash()] = true
			if b, ok := newBait(&p); ok && w.isQuiet(ctx, &p) {
				if err := w.label(ctx, b); err != nil {
					return err
				}
				due, left = ply+shortestLaterStride+w.random.IntN(2), left-1
			}
		}
		moves := p.Moves()
		if len(moves) == 0 || left == 0 {
			break
		}
		// Only the first move may give something away, which makes for uneven material.
		m := moves[w.random.IntN(len(moves))]
		if ply > 0 && (w.random.IntN(2) == 0 || !p.SEE(m, 0) || winsMaterial(&p)) {
			m = w.search(ctx, board.NewGame(p), 1).Move
		}
		if m == board.NoMove {
			break
		}
		p = p.Play(m)
	}
	return nil
}

// isQuiet reports whether a position is free of the short tactics that no evaluation sees, and that only add noise to a fit.
func (w *walker) isQuiet(ctx context.Context, p *board.Position) bool {
	found := w.search(ctx, board.NewGame(*p), 2)
	shift := found.Score - w.evaluator.Evaluate(p)
	return found.Move != board.NoMove && max(shift, -shift) <= quietMargin
}

func winsMaterial(p *board.Position) bool {
	var room [64]board.Move
	for _, m := range p.AppendTactical(room[:0]) {
		if p.SEE(m, 1) {
			return true
		}
	}
	return false
}

func (w *walker) label(ctx context.Context, b bait) error {
	p, teacher := b.quiet(), w.teacher.Player
	found, err := w.teacher.Search(ctx, board.NewGame(p), search.Request{Limit: teacher.Limit})
	if err != nil || found.Score == eval.NoScore || found.Score.IsMate() || found.Move == board.NoMove || !p.IsQuiet(found.Move) {
		return err
	}
	k := engineK
	if teacher.Weights != nil {
		k = teacher.Weights.K
	}
	w.samples = append(w.samples, sample{b, float32(found.Score.ForWhite(p.Turn()).Expected(focus * k)), w.group})
	return nil
}

// readSamples returns a fair choice of those positions of the author's files that can be asked about.
// Results and scores count alike where a position has both.
func readSamples(ctx context.Context, source dataset.Source, seed uint64, threads int) ([]sample, error) {
	var samples []sample
	random, usable := rand.New(rand.NewPCG(seed, 0)), 0
	loader := dataset.Loader{K: eval.DefaultK, Threads: threads, Add: func(p *board.Position, l tuning.Label) error {
		b, ok := newBait(p)
		if !ok {
			return nil
		}
		label := l.Result
		if l.HasScore {
			label = logistic(engineK, l.Score)
			if !math.IsNaN(l.Result) {
				label = (label + l.Result) / 2
			}
		}
		usable++
		s, at := sample{b, float32(label), l.Group}, random.IntN(usable)
		switch { // a shuffle and a reservoir in one
		case len(samples) < mostSamples:
			samples = append(samples, s)
			samples[at], samples[len(samples)-1] = s, samples[at]
		case at < mostSamples:
			samples[at] = s
		}
		return nil
	}}
	if err := source.Load(ctx, &loader); err != nil {
		return nil, err
	}
	if len(samples) < leastSamples {
		return nil, fmt.Errorf("%s: only %d of the %d positions are quiet enough to ask an engine about, and a fit takes %d",
			source.Files[0], len(samples), loader.Positions, leastSamples)
	}
	return samples, nil
}

// logistic is eval.Score.Expected for a score that need not be whole.
func logistic(k, centipawns float64) float64 { return 1 / (1 + math.Exp(-k*centipawns/400)) }
