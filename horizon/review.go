package horizon

import (
	"context"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
)

// Reviewer judges whole games, with the moves of each on several threads. The caller must close it.
type Reviewer struct {
	judge   *Judge
	threads int
}

// NewReviewer returns a reviewer with some threads, or all cores if that is 0.
func NewReviewer(referee Referee, threads int) *Reviewer {
	return &Reviewer{NewJudge(referee), threads}
}

// Close saves what belongs in the cache, and closes the searchers.
func (r *Reviewer) Close() error { return r.judge.Close() }

// Review returns a finding for each ply of a game that the given sides played, with the
// verdict and, for a blunder, its Motif and Reason. There is no subject. The others are nil, and so are
// the plies that a scan leaves out: opening moves, forced ones and those that repeat a position.
func (r *Reviewer) Review(ctx context.Context, g *data.Game, sides ...board.Color) ([]*Finding, error) {
	findings, repeats := make([]*Finding, len(g.Moves)), repetitions(g)
	for ply, p := range g.Positions() {
		if isChoice(g, ply, p) && !repeats[ply] && slices.Contains(sides, p.Turn()) {
			findings[ply] = &Finding{Verdict: Verdict{Position: *p}, Referee: r.judge.referee.Name}
		}
	}
	return findings, inParallel(ctx, r.threads, len(findings), func(ctx context.Context, ply int) (err error) {
		if f := findings[ply]; f != nil {
			if f.Verdict, err = r.judge.Verdict(ctx, &f.Position, g.Moves[ply]); err == nil && f.Blunder() {
				f.describe()
			}
		}
		return err
	})
}

// isChoice reports whether the move in a position of a game was the player's to choose.
func isChoice(g *data.Game, ply int, p *board.Position) bool {
	return ply >= g.Opening && len(p.Moves()) > 1
}
