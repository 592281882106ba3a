package teach

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/tuning"
)

const (
	// UsualNodes is the size of the search to ask where the player's is not known.
	UsualNodes = 500
	// refereeFactor is how many times that search's nodes the referee gets.
	refereeFactor = 8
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
func (t *Teacher) note(g *data.Game, group int64) {
	for ply, p := range g.Positions() {
		now, later := g.Score(ply), g.Score(ply+2)
		if ply < g.Opening || now == eval.NoScore || later == eval.NoScore {
			continue
		}
		if fall := now.Expected(eval.DefaultK) - later.Expected(eval.DefaultK); fall*float64(p.Turn().Sign()) >= horizon.BlunderLoss {
			t.suspects = append(t.suspects, suspect{*p, g.Moves[ply], group})
		}
	}
}

// Teach has a referee with the given weights judge each suspect. For each blunder
// it adds a pair to the set: the end of the better line should score above the
// end of the line that a search of the given nodes expects. The pairs do not
// depend on threads.
func (t *Teacher) Teach(ctx context.Context, set *tuning.Set, weights *eval.Weights, nodes, threads int) error {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	options := search.Options{Weights: weights, HashMB: 1}
	subject := &horizon.Player{Options: options, Limit: search.Limit{SoftNodes: int64(nodes)}}
	referee := horizon.Referee{K: eval.DefaultK}
	referee.Options, referee.Limit.Nodes = options, int64(refereeFactor*nodes)

	pairs := make([]*tuning.Pair, len(t.suspects))
	workers, ctx := errgroup.WithContext(ctx)
	for first := range min(threads, len(pairs)) {
		workers.Go(func() (err error) {
			judge := horizon.NewJudge(referee)
			defer judge.Close()
			for i := first; i < len(pairs) && err == nil; i += threads {
				pairs[i], err = t.suspects[i].pair(ctx, judge, subject)
			}
			return err
		})
	}
	err := workers.Wait()
	for _, pair := range pairs {
		if pair != nil && err == nil {
			err = set.AddPair(pair)
		}
	}
	return err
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
