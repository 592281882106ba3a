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
	// A walk has a lesson at its start and after each stride, up to this many.
	walkLessons, walkStride = 5, 6
	// probeEvery is how many plies of a game there are for each probe. Many engines
	// take milliseconds to answer anything, in which the teacher labels ten positions.
	probeEvery = 7
	// glancePatience bounds a search of one ply, for the sake of an engine that ignores the depth.
	glancePatience = time.Second
)

// A Lesson is a quiet position with someone's score for White.
type Lesson struct {
	Position board.Position
	Score    eval.Score
	Group    int64
}

// Lessons is what games have taught.
type Lessons struct {
	// Labelled has the teacher's scores. Probed has the pupil's static ones, in its own units.
	Labelled, Probed []Lesson
}

// A Tutor labels the positions that another engine reaches. It serves one goroutine,
// starts its searchers as it needs them, and must be closed.
//
// A search spends most of its time in positions that no game comes to. And in games a piece
// reaches a good square because its side is doing well, so tables that are fitted to them
// credit the square. So from each position of a game the tutor takes a walk like a line
// in the pupil's tree: a random move, and then idle ones mixed with those that the
// pupil's tables like best.
type Tutor struct {
	Pupil, Teacher player.Player
	// Tables are the pupil's, with which Farsight's search stands in for it on the walks.
	Tables *eval.Weights

	pupil, teacher, standIn search.Searcher
}

// Close ends the searchers. The tutor can still be used, and starts them again.
func (t *Tutor) Close() {
	player.Close(t.pupil, t.teacher)
	t.pupil, t.teacher = nil, nil
}

func (t *Tutor) start(ctx context.Context) (err error) {
	if t.pupil, err = t.Pupil.Start(ctx); err != nil {
		return err
	}
	t.standIn = search.New(search.Options{Weights: t.Tables, HashMB: 1})
	if t.teacher, err = t.Teacher.Start(ctx); err != nil {
		return fmt.Errorf("the teacher: %v", err)
	}
	return nil
}

// Study returns the lessons of a game.
func (t *Tutor) Study(ctx context.Context, g *data.Game, group int64) (_ Lessons, err error) {
	defer func() {
		if err != nil {
			t.Close()
		}
	}()
	if t.teacher == nil {
		if err := t.start(ctx); err != nil {
			return Lessons{}, err
		}
	}
	t.teacher.Reset()
	t.standIn.Reset()
	s := study{Tutor: t, group: group, seen: map[uint64]bool{}, random: rand.New(rand.NewPCG(uint64(group), 0))}
	for ply, p := range g.Positions() {
		if ply < g.Opening {
			continue
		}
		moves := p.Moves()
		aside := p.Play(moves[s.random.IntN(len(moves))])
		err = cmp.Or(ctx.Err(), s.walk(ctx, *p, 1), s.walk(ctx, aside, walkLessons))
		if err == nil && ply%probeEvery == 0 {
			err = s.probe(ctx, aside)
		}
		if err != nil {
			return Lessons{}, err
		}
	}
	return s.Lessons, ctx.Err()
}

// study is the work on one game.
type study struct {
	*Tutor
	Lessons
	group  int64
	seen   map[uint64]bool
	random *rand.Rand
}

// walk has the teacher label some positions along a line of the stand-in's.
func (s *study) walk(ctx context.Context, p board.Position, lessons int) error {
	for ply := range (lessons-1)*walkStride + 1 {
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
		if p = p.Play(found.Move); ply%walkStride != 0 || !calm || s.seen[leaf.Hash()] {
			continue
		}
		s.seen[leaf.Hash()] = true
		switch label, err := s.teacher.Search(ctx, board.NewGame(leaf), search.Request{Limit: s.Teacher.Limit}); {
		case err != nil:
			return fmt.Errorf("the teacher: %v", err) // not wrapped, as it is no fault of the pupil's
		case label.Score == eval.NoScore:
			return errors.New("the teacher gives no scores")
		case !label.Score.IsMate() && leaf.IsQuiet(label.Move):
			s.Labelled = append(s.Labelled, Lesson{leaf, label.Score.ForWhite(leaf.Turn()), s.group})
		}
	}
	return nil
}

// idleMove returns a random move that gives nothing away, or none if there is more to do.
func (s *study) idleMove(p *board.Position) board.Move {
	const tries = 4
	moves := p.Moves()
	for i := 0; i < min(tries, len(moves)) && isCalm(p); i++ {
		if m := moves[s.random.IntN(len(moves))]; p.SEE(m, 0) {
			return m
		}
	}
	return board.NoMove
}

// probe has the pupil search one ply. The end of its line is where it stood pat, so
// its score is its static score there, which UCI has no other way to ask for.
func (s *study) probe(ctx context.Context, p board.Position) error {
	own, err := Glance(ctx, s.pupil, p)
	if err == nil && own.Move != board.NoMove && own.Depth <= 1 && own.Score != eval.NoScore && !own.Score.IsMate() {
		if leaf, calm := endOf(p, own); calm {
			s.Probed = append(s.Probed, Lesson{leaf, own.Score.ForWhite(p.Turn()), s.group})
		}
	}
	return err
}

// Glance is a search of one ply.
func Glance(ctx context.Context, pupil search.Searcher, p board.Position) (search.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, glancePatience)
	defer cancel()
	return pupil.Search(ctx, board.NewGame(p), search.Request{Limit: search.Limit{Depth: 1}})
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
