package horizon

import (
	"context"
)

// skimOne judges the move before a plunge if its player makes it afresh. Any other move
// has the game's scores against it by chance at most, so a glance must show the blunder.
func (s *scan) skimOne(ctx context.Context, next suspect) error {
	if next.standsIn {
		return s.confirmBoth(ctx, next)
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
func (s *scan) confirmBoth(ctx context.Context, next suspect) error {
	if blunder, err := s.confirm(ctx, s.judge, next); err != nil || !blunder || s.Subject != nil {
		return err
	}
	return s.confirmOwn(ctx, s.judge, next)
}

// confirmOwn is confirm for the move that the subject plays afresh.
func (s *scan) confirmOwn(ctx context.Context, j *Judge, next suspect) error {
	own, err := j.choose(ctx, next.subject, next.position)
	if err != nil {
		return err
	}
	next.move = own.Move
	_, err = s.confirm(ctx, j, next)
	return err
}

func (next *suspect) identity() string { return findingID(next.subject, next.position, next.move) }

// confirm stores a move if the referee finds it a blunder, and reports whether it is stored.
func (s *scan) confirm(ctx context.Context, j *Judge, next suspect) (blunder bool, err error) {
	if known, err := s.db.HasFinding(ctx, next.identity()); known || err != nil {
		return known, err
	}
	if v, err := j.verdictAbove(ctx, next.position, next.move, s.MinLoss/2); err != nil || v.Loss < s.MinLoss {
		return false, err
	}
	f, err := j.Examine(ctx, next.subject, next.position, next.move)
	if err != nil || !f.Blunder() {
		return false, err
	}
	r := &Record{Finding: *f, Game: next.game.ID, Ply: next.ply, InGame: next.move == next.game.Moves[next.ply], StandIn: next.standsIn}
	added, err := s.db.SaveFinding(ctx, pack(r, next.identity()))
	if added {
		s.count(ctx, func(t *ScanTotals) { t.add(r) })
	}
	return true, err
}

func (t *ScanTotals) add(r *Record) {
	t.Findings++
	t.Motifs[r.Motif]++
	if r.StandIn {
		t.StandIns++
	}
	if r.Fooled {
		t.Fooled++
		t.Classes[r.Class]++
		t.Causes[r.Cause]++
	}
}
