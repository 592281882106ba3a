package horizon

import (
	"context"

	"github.com/farsight/farsight/data/store"
)

// skimOne judges the move before a plunge if its player makes it afresh. Any other move
// has the game's scores against it by chance at most, so a glance must show the blunder.
func (s *scan) skimOne(ctx context.Context, next suspect) error {
	if next.standsIn {
		_, err := s.confirmBoth(ctx, next)
		return err
	}
	own, err := s.judge.choose(ctx, next.subject, next.position)
	if err != nil {
		return err
	}
	if own.Move != next.move {
		if loss, err := s.judge.glance(ctx, next.position, own.Move); err != nil || loss < s.MinLoss {
			return err
		}
	}
	next.move = own.Move
	_, err = s.confirm(ctx, s.judge, next)
	return err
}

// confirmBoth is confirm for a game's move and, if that is a blunder, for the subject's own.
func (s *scan) confirmBoth(ctx context.Context, next suspect) (found []*store.Finding, err error) {
	played, err := s.confirm(ctx, s.judge, next)
	if played == nil || err != nil {
		return nil, err
	}
	if s.Subject != nil {
		return []*store.Finding{played}, nil
	}
	own, err := s.confirmOwn(ctx, s.judge, next)
	if own == nil || own.ID == played.ID {
		return []*store.Finding{played}, err
	}
	return []*store.Finding{played, own}, err
}

// confirmOwn is confirm for the move that the subject plays afresh.
func (s *scan) confirmOwn(ctx context.Context, j *Judge, next suspect) (*store.Finding, error) {
	own, err := j.choose(ctx, next.subject, next.position)
	if err != nil {
		return nil, err
	}
	next.move = own.Move
	return s.confirm(ctx, j, next)
}

func (next *suspect) identity() string { return findingID(next.subject, next.position, next.move) }

// confirm stores a move if the referee finds it a blunder. It returns the finding, even if that was stored before, or nil.
func (s *scan) confirm(ctx context.Context, j *Judge, next suspect) (*store.Finding, error) {
	row, err := s.db.FindingOf(ctx, next.identity())
	if err != nil || row.ID != 0 && !row.Partial {
		return &row, err
	}
	if v, err := j.verdictAbove(ctx, next.position, next.move, s.MinLoss/2); err != nil || v.Loss < s.MinLoss {
		return nil, err
	}
	f, err := j.Examine(ctx, next.subject, next.position, next.move)
	if err != nil || !f.Blunder() {
		return nil, err
	}
	r := &Record{Finding: *f, Game: next.game.ID, Ply: next.ply, InGame: next.move == next.game.Moves[next.ply], StandIn: next.standsIn}
	row = pack(r, next.identity())
	id, stored, err := s.db.SaveFinding(ctx, row)
	if stored {
		s.count(ctx, func(t *ScanTotals) { t.addNew(r) })
	}
	row.ID = id
	return &row, err
}
