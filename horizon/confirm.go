package horizon

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
)

// skimOne judges the move before a plunge if its player makes it afresh. Any other move
// has the game's scores against it by chance at most, so a glance must show the blunder.
func (s *scan) skimOne(ctx context.Context, j *Judge, next suspect) error {
	if next.subject == s.standIn {
		return s.confirmBoth(ctx, j, next)
	}
	own, err := j.Play(ctx, next.subject, next.position, board.NoMove)
	loss := 1.0
	if err == nil && own.Move != next.move {
		loss, err = j.glance(ctx, next.position, own.Move)
	}
	if next.move = own.Move; err == nil && loss >= s.MinLoss {
		_, err = s.confirm(ctx, j, next)
	}
	return err
}

// confirmBoth is confirm for a game's move and, if that is a blunder, for the subject's own.
func (s *scan) confirmBoth(ctx context.Context, j *Judge, next suspect) error {
	if blunder, err := s.confirm(ctx, j, next); err != nil || !blunder || s.Subject != nil {
		return err
	}
	return s.confirmOwn(ctx, j, next)
}

// confirmOwn is confirm for the move that the subject plays afresh.
func (s *scan) confirmOwn(ctx context.Context, j *Judge, next suspect) error {
	own, err := j.Play(ctx, next.subject, next.position, board.NoMove)
	if next.move = own.Move; err == nil {
		_, err = s.confirm(ctx, j, next)
	}
	return err
}

func (next *suspect) identity() string {
	return digest(next.subject.id(), next.position.EPD(), next.move)
}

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
	r := &Record{Finding: *f, Game: next.game.ID, Ply: next.ply, InGame: next.move == next.game.Moves[next.ply], StandIn: next.subject == s.standIn}
	added, err := s.db.SaveFinding(ctx, pack(r, next.identity()))
	if added {
		s.count(false, func(t *ScanTotals) { t.add(r) })
	}
	return true, err
}

func (t *ScanTotals) add(r *Record) {
	t.Findings++
	t.Kinds[r.Kind]++
	t.Motifs[r.Motif]++
	if t.StandIns += int(one(r.StandIn)); r.Fooled {
		t.Fooled++
		t.Classes[r.Class]++
		t.Causes[r.Cause]++
	}
}

// storeWeights has the subject and the referee named by stored weights.
func (s *scan) storeWeights(ctx context.Context) (err error) {
	if s.Referee.Player, err = s.stored(ctx, s.Referee.Player); err != nil || s.Subject == nil {
		return err
	}
	subject, err := s.stored(ctx, *s.Subject)
	s.Subject = &subject
	return err
}

// stored puts a player's weights into the database, and names them by their id, since a
// file may be gone or changed when a finding is reproduced.
func (s *scan) stored(ctx context.Context, p Player) (_ Player, err error) {
	if p.foreign() {
		return p, nil
	}
	source := builtInName(p.weights())
	if source == "" {
		var id int64
		id, err = s.weightsID(ctx, filepath.Base(cmp.Or(p.who.Source, p.Name, "scanned")), p.weights())
		source = strconv.FormatInt(id, 10)
	}
	p.callWeights(player.Player{Source: source})
	return p, err
}

func (s *scan) weightsID(ctx context.Context, name string, weights *eval.Weights) (int64, error) {
	known, err := s.db.ListWeights(ctx)
	if err != nil {
		return 0, err
	}
	hash := weights.Hash()
	if i := slices.IndexFunc(known, func(w store.WeightsInfo) bool { return w.Hash == hash }); i >= 0 {
		return known[i].ID, nil
	}
	return s.db.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: name}, Weights: weights})
}
