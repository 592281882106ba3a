package dataset

import (
	"context"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/sys/pool"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning"
)

const (
	// UsualNodes is the size of the search to ask where the player's is not known.
	UsualNodes = 500
	// A pair asks for this lead in centipawns, and counts as this many positions.
	pairMargin, pairWeight = 20, 4
)

// A suspect is a move whose score had collapsed by its player's next turn.
type suspect struct {
	position board.Position
	move     board.Move
	group    int64
}

// note keeps the suspects of a game.
func (l *Loader) note(g *data.Game, group int64) {
	for ply, p := range g.Positions() {
		if _, regretted := data.Regret.At(g, ply, eval.DefaultK); regretted {
			l.suspects = append(l.suspects, suspect{*p, g.Moves[ply], group})
		}
	}
}

// AddPairs has the subject's own referee judge the suspects of the games so far. For
// each blunder it adds a pair to the set: the end of the better line should score
// above the end of the line that the subject expects. The pairs do not depend on threads.
func (l *Loader) AddPairs(ctx context.Context, set *tuning.Set, who player.Player) error {
	subject, judges := horizon.NewPlayer(who), make([]*horizon.Judge, pool.Size(l.Threads))
	for i := range judges {
		judges[i] = horizon.NewJudge(horizon.OwnReferee(subject, horizon.Teaching))
		defer judges[i].Close()
	}
	return pool.InOrder(ctx, l.Threads, slices.Values(l.suspects), func(ctx context.Context, thread int, s suspect) (*tuning.Pair, error) {
		return s.pair(ctx, judges[thread], subject)
	}, func(pair *tuning.Pair) error {
		if pair == nil {
			return nil
		}
		return set.AddPair(pair)
	})
}

// pair returns nil if the move is no blunder, or if a line ends where a static
// score means nothing.
func (s *suspect) pair(ctx context.Context, judge *horizon.Judge, subject *horizon.Player) (*tuning.Pair, error) {
	verdict, err := judge.Verdict(ctx, &s.position, s.move)
	if err != nil || !verdict.Blunder() {
		return nil, err
	}
	expected, err := judge.Play(ctx, subject, &s.position, s.move)
	if err != nil {
		return nil, err
	}
	better, worse := board.NewGame(s.position, verdict.Best.Line...).Position(), board.NewGame(s.position, expected.Line...).Position()
	if better.InCheck() || worse.InCheck() || len(worse.Moves()) == 0 {
		return nil, nil
	}
	return &tuning.Pair{Better: *better, Worse: *worse, Side: s.position.Turn(), Margin: pairMargin, Weight: pairWeight, Group: s.group}, nil
}
