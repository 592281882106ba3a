package horizon

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
)

// refresh asks the subjects of stale findings again. A finding keeps its id, its kind and its
// referee's verdict; the marks that come from its subject are made anew. One whose subject or
// referee cannot be had stays stale.
func (s *scan) refresh(ctx context.Context, judges panel) error {
	ids, err := s.db.StaleFindings(ctx, thisEngine(), s.Games)
	if err != nil {
		return err
	}
	return judges.each(ctx, len(ids), func(ctx context.Context, j *Judge, i int) error {
		missing, err := s.refreshOne(ctx, j, ids[i])
		if err == nil {
			s.count(true, func(t *ScanTotals) {
				if missing == "" {
					t.Updated++
				} else {
					t.Stale[missing]++
				}
			})
		}
		return err
	})
}

// refreshOne returns what it lacked, if it leaves the finding stale.
func (s *scan) refreshOne(ctx context.Context, j *Judge, id int64) (missing string, err error) {
	row, err := s.db.Finding(ctx, id)
	if err != nil {
		return "", err
	}
	r, damage := unpack(&row)
	if damage != nil {
		return fmt.Sprint("a sound record of finding ", id), nil
	}
	game, err := s.db.Game(ctx, r.Game)
	if err != nil {
		return "", err
	}
	next := suspect{game: game, ply: r.Ply, position: &r.Position, move: r.Played.Move}
	if next.subject, err = s.formerSubject(ctx, next, &row); err != nil {
		return "", err
	}
	if next.subject == nil {
		missing = "the subject " + row.Subject
	} else if row.Referee != j.referee.Name { // whose cures must not be judged by another
		referee := Referee{Cache: j.referee.Cache}
		if named := s.named(ctx, row.Referee); named == nil {
			missing = "the referee " + row.Referee
		} else if referee.Player, err = s.stored(ctx, *named); err == nil {
			j = NewJudge(referee)
			defer func() { err = cmp.Or(err, j.Close()) }()
		}
	}
	switch {
	case err != nil:
	case missing == "":
		err = s.askAgain(ctx, j, next, r, row.Identity)
	case row.Motif == "":
		row.Motif = string(r.Motif)
		err = s.db.UpdateFinding(ctx, row)
	}
	return missing, err
}

func (s *scan) askAgain(ctx context.Context, j *Judge, next suspect, r *Record, identity string) error {
	kind := r.Kind
	own, expected, err := j.play(ctx, next.subject, next.position, next.move)
	if err != nil {
		return err
	}
	r.Finding = Finding{Verdict: r.Verdict, Subject: r.Subject, Referee: r.Referee, Player: next.subject.text(), Expected: expected, Fooled: own.Move == next.move}
	if err := j.explain(ctx, next.subject, &r.Finding); err != nil {
		return err
	}
	if !r.Fooled && r.Ply < len(next.game.Moves) { // first, so that an interruption cannot skip it
		if err := s.confirmOwn(ctx, j, next); err != nil {
			return err
		}
	}
	// New default weights change the identity, under which a later scan would store the move again.
	taken, err := s.db.HasFinding(ctx, next.identity())
	if r.Kind = kind; !taken {
		identity = next.identity()
	}
	return cmp.Or(err, s.db.UpdateFinding(ctx, pack(r, identity)))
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
			if next.subject.who.Source != "" && !isStoredOrBuiltIn(next.subject.who.Source) {
				stored, err := s.stored(ctx, *next.subject)
				return &stored, err
			}
			return next.subject, nil
		}
	}
	return nil, nil
}

// named returns the player that a text describes, if its weights are built in, stored or in this folder, or else nil.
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
	} else if info, noFile := os.Stat(source); slices.Contains(builtIn, source) || noFile == nil && info.Mode().IsRegular() && filepath.IsLocal(source) {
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

func isStoredOrBuiltIn(source string) bool {
	_, noNumber := strconv.ParseInt(source, 10, 64)
	return noNumber == nil || slices.Contains(builtIn, source)
}
