package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
)

const (
	// decided is a lead, in centipawns, beyond which a position teaches too little for its cost.
	decided = 1200
	// A walk has a sample at its start and after each stride, up to this many.
	walkSamples, walkStride = 5, 6
	// probeEvery is how many plies of a game there are for each probe. Many engines
	// take milliseconds to answer anything, in which the teacher labels ten positions.
	probeEvery = 7
	// glancePatience bounds a search of one ply, for the sake of an engine that ignores the depth.
	glancePatience = time.Second
)

// A Sample is a quiet position with someone's score for White.
type Sample struct {
	Position board.Position
	Score    eval.Score
	Group    int64
}

// Samples is what a [Labeller] makes of games.
type Samples struct {
	// Labelled has the teacher's scores. Probed has the engine's static ones, in its own units.
	Labelled, Probed []Sample
}

// A Labeller labels the positions that another engine reaches. It is safe for many goroutines.
//
// A search spends most of its time in positions that no game comes to. And in games a piece
// reaches a good square because its side is doing well, so tables that are fitted to them
// credit the square. So from each position of a game the labeller takes a walk like a line
// in the engine's tree: a random move, and then idle ones mixed with those that the
// engine's tables like best.
type Labeller struct {
	Engine, Teacher player.Player
	// Tables are the engine's, with which Farsight's search stands in for it on the walks.
	Tables *eval.Weights

	// Pool lends the searchers.
	Pool *player.Pool
}

// Label returns the samples of a game.
func (l *Labeller) Label(ctx context.Context, g *data.Game, group int64) (Samples, error) {
	s := labelling{group: group, seen: map[uint64]bool{}, random: rand.New(rand.NewPCG(uint64(group), 0))}
	err := l.Pool.Use(ctx, l.Engine, func(engine *player.Searcher) error {
		teacher, err := l.Pool.Get(ctx, l.Teacher)
		if err != nil {
			return fmt.Errorf("the teacher: %v", err)
		}
		err = l.Pool.Use(ctx, player.Player{Weights: l.Tables, HashMB: 1}, func(standIn *player.Searcher) error {
			s.engine, s.teacher, s.standIn = engine, teacher, standIn
			return s.label(ctx, g)
		})
		if err != nil {
			teacher.Discard()
		} else {
			teacher.Release()
		}
		return err
	})
	return s.Samples, err
}

func (s *labelling) label(ctx context.Context, g *data.Game) (err error) {
	s.teacher.Reset()
	s.standIn.Reset()
	for ply, p := range g.Positions() {
		if ply < g.Opening {
			continue
		}
		moves := p.Moves()
		aside := p.Play(moves[s.random.IntN(len(moves))])
		err = cmp.Or(ctx.Err(), s.walk(ctx, *p, 1), s.walk(ctx, aside, walkSamples))
		if err == nil && ply%probeEvery == 0 {
			err = s.probe(ctx, aside)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// labelling is the work on one game.
type labelling struct {
	engine, teacher, standIn *player.Searcher

	Samples
	group  int64
	seen   map[uint64]bool
	random *rand.Rand
}

// walk has the teacher label some positions along a line of the stand-in's.
func (s *labelling) walk(ctx context.Context, p board.Position, samples int) error {
	for ply := range (samples-1)*walkStride + 1 {
		if ply%walkStride != 0 && s.random.IntN(2) == 0 {
			if m := s.idleMove(&p); m != board.NoMove {
				p = p.Play(m)
				continue
			}
		}
		found, err := s.standIn.Search(ctx, board.NewGame(p), search.Request{Limit: search.Limit{Depth: 1}})
		if err != nil || found.Move == board.NoMove || max(found.Score, -found.Score) > decided {
			return err
		}
		leaf, calm := endOf(p, found)
		p = p.Play(found.Move)
		if ply%walkStride != 0 || !calm || s.seen[leaf.Hash()] {
			continue
		}
		s.seen[leaf.Hash()] = true
		switch label, err := s.teacher.Search(ctx, board.NewGame(leaf), search.Request{Limit: s.teacher.Player.Limit}); {
		case err != nil:
			return fmt.Errorf("the teacher: %v", err) // not wrapped, as it is no fault of the engine's
		case label.Score == eval.NoScore:
			return errors.New("the teacher gives no scores")
		case !label.Score.IsMate() && leaf.IsQuiet(label.Move):
			s.Labelled = append(s.Labelled, Sample{leaf, label.Score.ForWhite(leaf.Turn()), s.group})
		}
	}
	return nil
}

// idleMove returns a random move that gives nothing away, or none if there is more to do.
func (s *labelling) idleMove(p *board.Position) board.Move {
	const tries = 4
	moves := p.Moves()
	for i := 0; i < min(tries, len(moves)) && isCalm(p); i++ {
		if m := moves[s.random.IntN(len(moves))]; p.SEE(m, 0) {
			return m
		}
	}
	return board.NoMove
}

// probe has the engine search one ply. The end of its line is where it stood pat, so
// its score is its static score there, which UCI has no other way to ask for.
func (s *labelling) probe(ctx context.Context, p board.Position) error {
	own, err := Glance(ctx, s.engine, p)
	if err == nil && own.Move != board.NoMove && own.Depth <= 1 && own.Score != eval.NoScore && !own.Score.IsMate() {
		if leaf, calm := endOf(p, own); calm {
			s.Probed = append(s.Probed, Sample{leaf, own.Score.ForWhite(p.Turn()), s.group})
		}
	}
	return err
}

// Glance is a search of one ply.
func Glance(ctx context.Context, engine search.Searcher, p board.Position) (search.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, glancePatience)
	defer cancel()
	return engine.Search(ctx, board.NewGame(p), search.Request{Limit: search.Limit{Depth: 1}})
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

// isCalm reports whether the mover is out of check and can win nothing by an exchange.
func isCalm(p *board.Position) bool {
	return !p.InCheck() && !slices.ContainsFunc(p.AppendTactical(nil), func(m board.Move) bool { return p.SEE(m, 1) })
}
