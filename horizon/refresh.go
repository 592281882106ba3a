package horizon

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
)

// refresh asks the subjects of stale findings again. A finding keeps its id, its
// kind and all that its referee said; the marks that come from its subject are made anew.
func (s *scan) refresh(ctx context.Context, judges panel) error {
	ids, err := s.db.StaleFindings(ctx, thisEngine(), s.Games)
	if err != nil {
		return err
	}
	return judges.each(ctx, len(ids), func(ctx context.Context, j *Judge, i int) error {
		err := s.refreshOne(ctx, j, ids[i])
		if err == nil {
			s.count(true, func(t *ScanTotals) { t.Updated++ })
		}
		return err
	})
}

func (s *scan) refreshOne(ctx context.Context, j *Judge, id int64) error {
	row, err := s.db.Finding(ctx, id)
	if err != nil {
		return err
	}
	r, err := unpack(&row)
	if err != nil {
		return err
	}
	game, err := s.db.Game(ctx, r.Game)
	if err != nil {
		return err
	}
	next := suspect{game: game, ply: r.Ply, position: &r.Position, move: r.Played.Move}
	if next.subject, err = s.formerSubject(ctx, next, &row); err != nil {
		return err
	}
	kind := r.Kind
	if next.subject == nil {
		r.Motif, r.Reason = classify(&r.Verdict)
		r.Cause = cmp.Or(r.Cause, recordedCause(r))
		return s.db.UpdateFinding(ctx, pack(r, row.Identity))
	}
	own, expected, err := j.play(ctx, next.subject, next.position, next.move)
	if err != nil {
		return err
	}
	r.Finding = Finding{Verdict: r.Verdict, Subject: r.Subject, Referee: r.Referee, Player: next.subject.text(), Expected: expected, Fooled: own.Move == next.move}
	if err := j.explain(ctx, next.subject, &r.Finding); err != nil {
		return err
	}
	if !r.Fooled && r.Ply < len(game.Moves) { // first, so that an interruption cannot skip it
		if err := s.confirmOwn(ctx, j, next); err != nil {
			return err
		}
	}
	// New default weights change the identity, under which a later scan would store the move again.
	taken, err := s.db.HasFinding(ctx, next.identity())
	if r.Kind = kind; !taken {
		row.Identity = next.identity()
	}
	return cmp.Or(err, s.db.UpdateFinding(ctx, pack(r, row.Identity)))
}

// formerSubject returns the subject of a stored finding, or nil if it cannot be had. It
// starts no program that the database names: another engine must be the scan's own subject.
func (s *scan) formerSubject(ctx context.Context, next suspect, row *store.Finding) (*Player, error) {
	if row.StandIn {
		return s.standIn, nil
	}
	candidates := []*Player{s.Subject, s.named(ctx, cmp.Or(row.Player, row.Subject))}
	if s.PlayerOf != nil {
		played, err := s.PlayerOf(ctx, next.game)
		if err != nil {
			return nil, err
		}
		candidates = slices.Insert(candidates, 0, played)
	}
	for _, next.subject = range candidates {
		// The default weights are known by their name, whatever their values were.
		if next.subject != nil && (next.identity() == row.Identity || next.subject.who.Source == "default" && next.subject.Name == row.Subject) {
			return next.subject, nil
		}
	}
	return nil, nil
}

// named returns the player that a text describes, if its weights are built in or stored, or else nil.
func (s *scan) named(ctx context.Context, text string) *Player {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if p, ok := s.byText[text]; ok {
		return p
	}
	s.byText[text] = nil
	source, settings, _ := strings.Cut(text, ",")
	who, err := player.ParseID("weights:," + settings)
	if err != nil || !who.HasLimit() {
		return nil
	}
	if id, noNumber := strconv.ParseInt(source, 10, 64); noNumber == nil {
		stored, _ := s.db.Weights(ctx, id) // those that are gone leave it nil
		who.Weights = stored.Weights
	} else if slices.Contains(builtIn, source) {
		who.Weights, _ = eval.Load(source)
	}
	if who.Source = source; who.HashMB == smallHashMB {
		who.HashMB = 0 // as a judge's text has it, but not its name
	}
	if who.Weights != nil {
		s.byText[text] = NewPlayer(who)
	}
	return s.byText[text]
}

// recordedCause is the cause as far as a finding's other marks show it.
func recordedCause(r *Record) Cause {
	switch {
	case !r.Fooled:
		return ""
	case slices.Contains(r.Cures(), Quiescence):
		return CauseQuiescence
	case r.Kind == Pruning:
		return CausePruning
	case r.Class == Misjudgement:
		return CauseEvaluation
	}
	return CauseDepth
}
