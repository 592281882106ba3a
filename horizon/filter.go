package horizon

import (
	"context"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"

	"github.com/farsight/farsight/search"
)

// A glance is the referee's first look with a fraction of the effort.
const glanceDivisor, glancePlies = 10, 4

// A plunge is a move that is soon followed by a great fall of its own score.
type plunge struct {
	game int64
	ply  int
	fall float64
}

func plunges(g *store.Game) (found []plunge) {
	for ply := g.Opening; ply < len(g.Moves); ply++ {
		if size, steep := data.Plunge.At(&g.Game, ply, ownK); steep {
			found = append(found, plunge{g.ID, ply, size})
		}
	}
	return found
}

// Appraise returns the referee's choice in a position that has a move, at a tenth of its
// usual effort, and the expected score that it gives the mover.
func (j *Judge) Appraise(ctx context.Context, p *board.Position) (choice Choice, expected float64, err error) {
	if err = checkMove(p, board.NoMove); err == nil {
		choice, err = j.look(ctx, p, j.glanceLimit())
	}
	return choice, j.expected(choice.Score), err
}

// glance returns what a move loses by a shallow search.
func (j *Judge) glance(ctx context.Context, p *board.Position, move board.Move) (float64, error) {
	v, err := j.firstLook(ctx, p, move, j.glanceLimit())
	return v.Loss, err
}

func (j *Judge) glanceLimit() search.Limit {
	full := j.referee.Limit
	limit := search.Limit{Time: full.Time / glanceDivisor}
	if nodes := max(full.Nodes, full.SoftNodes); nodes > 0 {
		limit.Nodes = max(nodes/glanceDivisor, 1)
	}
	if full.Depth > 0 {
		limit.Depth = max(full.Depth-glancePlies, 1)
	}
	return limit
}
