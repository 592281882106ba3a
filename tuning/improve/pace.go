package improve

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/uci"
)

// A pace gives two versions of an engine the same time, however short. Depth is the one limit that
// nearly all engines keep to, but at one depth a version that prunes less would think longer. So each
// move gets the depth that keeps the mean effort at the allowance.
type pace struct {
	// depth is that of a game's first move.
	depth int
	// allowance has the Nodes of a move, which no load disturbs, or the Time if the engine does not count nodes.
	allowance search.Limit
}

// findPace returns one at which a move takes about some time. It fails
// with [uci.ErrIgnoresLimit] if the engine does not keep to a depth.
func findPace(ctx context.Context, engine player.Player, moveTime time.Duration) (p pace, err error) {
	const leastDepth, mostDepth = 3, 20
	examination := engine.Examination()
	if err := examination.Keeps(ctx, search.Limit{Depth: leastDepth}); err != nil {
		return p, err
	}
	var effort uci.Effort
	enough := moveTime * 2 / 3
	for p.depth = leastDepth - 1; p.depth < mostDepth; p.depth++ {
		effort, err = examination.Measure(ctx, search.Limit{Depth: p.depth})
		if err != nil || effort.Time >= enough {
			break
		}
	}
	if err != nil || effort.Nodes == 0 {
		p.allowance = search.Limit{Time: max(effort.Time, moveTime)}
		return p, err
	}
	// A game's first search can spend most of its time on fresh tables, so longer ones tell the speed.
	speed, err := examination.NodesPerSecond(ctx)
	p.allowance = search.Limit{Nodes: max(effort.Nodes, int64(speed*enough.Seconds()))}
	return p, err
}

// apply returns an engine as it plays at the pace.
func (p pace) apply(engine player.Player) player.Player {
	return player.Player{Name: engine.Name, Limit: p.allowance, New: func(ctx context.Context) (search.Searcher, error) {
		s, err := engine.Start(ctx)
		if err != nil {
			return nil, err
		}
		return &pacedSearcher{Searcher: s, engine: engine, pace: p, next: p.depth}, nil
	}}
}

type pacedSearcher struct {
	search.Searcher
	engine player.Player
	pace
	next int // the depth of the next move
	// credit is how many allowances have been saved. It lasts from game to game, so that the sums come out even.
	credit float64
}

func (s *pacedSearcher) Reset() {
	s.Searcher.Reset()
	s.next = s.depth
}

func (s *pacedSearcher) Close() error {
	if closer, ok := s.Searcher.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

func (s *pacedSearcher) Search(ctx context.Context, game *board.Game, request search.Request) (search.Result, error) {
	const (
		mostCredit, payback = 20.0, 8.0 // moves
		plyCost             = 2.2
		mostExtraPlies      = 8
		patience            = 5 * time.Second
	)
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request.Limit = search.Limit{Depth: s.next}
	found, err := s.searchOrRepeat(limited, game, request)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = uci.ErrSilent
	}
	cost := float64(found.Time) / float64(max(s.allowance.Time, 1))
	if s.allowance.Nodes > 0 {
		cost = float64(found.Nodes) / float64(s.allowance.Nodes)
	}
	s.credit = min(s.credit+1-cost, mostCredit)
	switch affordable := max(1+s.credit/payback, 0.25); {
	case cost*cost > affordable*affordable*plyCost:
		s.next = max(s.next-1, 1)
	case cost*cost*plyCost < affordable*affordable && !found.Score.IsMate():
		s.next = min(s.next+1, s.depth+mostExtraPlies)
	}
	return found, err
}

// searchOrRepeat lets an illegal move count only if a fresh process plays one too. Searches this short
// make the threads of some engines print at the same time, which garbles the answer whatever the weights.
func (s *pacedSearcher) searchOrRepeat(ctx context.Context, game *board.Game, request search.Request) (search.Result, error) {
	found, err := s.Searcher.Search(ctx, game, request)
	if !errors.Is(err, uci.ErrIllegalMove) {
		return found, err
	}
	fresh, startErr := s.engine.Start(ctx)
	if startErr != nil {
		return found, errors.Join(err, startErr)
	}
	player.Close(s.Searcher)
	s.Searcher = fresh
	return fresh.Search(ctx, game, request)
}
