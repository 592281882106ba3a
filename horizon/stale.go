package horizon

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
)

// renameMotifs applies the present rules to the stored lines of findings that older rules named. It searches nothing.
func (s *scan) renameMotifs(ctx context.Context) error {
	const atOnce = 500
	var batch []store.Finding
	for row, err := range s.db.EachFinding(ctx, store.FindingFilter{RulesBefore: motifRules}) {
		if err != nil {
			return err
		}
		r, damage := unpack(&row)
		if damage != nil {
			continue
		}
		r.describe()
		if string(r.Motif) != row.Motif {
			s.totals.Renamed++
		}
		row.Motif, row.Reason, row.MotifRules = string(r.Motif), r.Reason, motifRules
		batch = append(batch, row)
		if len(batch) == atOnce {
			if err := s.db.UpdateFindings(ctx, batch...); err != nil {
				return err
			}
			batch = nil
		}
	}
	return s.db.UpdateFindings(ctx, batch...)
}

// untriedFindings returns the ids of the subject's findings that lack a cause, and a trial of some switch.
func (s *scan) untriedFindings(ctx context.Context) (ids []int64, err error) {
	if s.Subject == nil || len(s.Referee.Switches) == 0 {
		return nil, nil
	}
	for r, err := range All(ctx, s.db, store.FindingFilter{Causes: []string{string(CauseUntested)}, Subject: s.Subject.Name}) {
		if err != nil {
			return nil, err
		}
		isUntried := func(name string) bool { return !slices.Contains(r.Switches, name) }
		if r.Subject == s.Subject.Name && !r.Stale && slices.ContainsFunc(s.Referee.switchNames(), isUntried) {
			ids = append(ids, r.ID)
		}
	}
	return ids, nil
}

// reexamineStale asks the subjects of stale findings again. A finding keeps its id and its
// referee's verdict. One whose subject or referee cannot be had stays stale.
func (s *scan) reexamineStale(ctx context.Context) error {
	ids, err := s.db.StaleFindings(ctx, thisEngine(), s.Games)
	if err != nil {
		return err
	}
	untried, err := s.untriedFindings(ctx)
	if err != nil {
		return err
	}
	ids = append(ids, untried...)
	return inParallel(ctx, s.Threads, len(ids), func(ctx context.Context, i int) error {
		missing, err := s.reexamine(ctx, ids[i])
		if err != nil {
			return err
		}
		s.count(ctx, func(t *ScanTotals) {
			if missing == "" {
				t.Updated++
			} else {
				t.Stale[missing]++
			}
		})
		return nil
	})
}

// reexamine returns what it lacked, if it leaves the finding stale.
func (s *scan) reexamine(ctx context.Context, id int64) (missing string, err error) {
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
	subject, err := s.formerSubject(ctx, game, r, row.Identity)
	if err != nil || subject == nil {
		return "the subject " + r.Subject, err
	}
	judge := s.judge
	if r.Referee != judge.referee.Name { // whose cures must not be judged by another
		former := s.parsePlayer(ctx, r.Referee)
		if former == nil {
			return "the referee " + r.Referee, nil
		}
		stored, storeErr := withStoredWeights(ctx, s.db, *former)
		if storeErr != nil {
			return "", storeErr
		}
		judge = NewJudge(Referee{Player: stored, Cache: s.Referee.Cache, NodeCap: s.Referee.NodeCap, Switches: s.Referee.Switches})
		defer judge.closeAfter(&err)
	}
	return "", s.askAgain(ctx, judge, suspect{game, r.Ply, &r.Position, r.Played.Move, *subject, r.StandIn}, r, row.Identity)
}

func (s *scan) askAgain(ctx context.Context, j *Judge, next suspect, r *Record, identity string) error {
	own, expected, err := j.play(ctx, next.subject, next.position, next.move)
	if err != nil {
		return err
	}
	r.Finding = Finding{Verdict: r.Verdict, Subject: r.Subject, Referee: r.Referee, Player: playerText(next.subject), Expected: expected, Fooled: own.Move == next.move}
	if err := j.explain(ctx, next.subject, &r.Finding); err != nil {
		return err
	}
	if !r.Fooled && r.Ply < len(next.game.Moves) { // first, so that an interruption cannot skip it
		if _, err := s.confirmOwn(ctx, j, next); err != nil {
			return err
		}
	}
	// New default weights change the identity, under which a later scan would store the move again.
	taken, err := s.db.FindingOf(ctx, next.identity())
	if err != nil {
		return err
	}
	if taken.ID == 0 {
		identity = next.identity()
	}
	return s.db.UpdateFindings(ctx, pack(r, identity))
}

// formerSubject returns the subject of a stored finding, or nil if it cannot be had. It
// starts no program that the database names: another engine must be the scan's own subject.
func (s *scan) formerSubject(ctx context.Context, game *store.Game, r *Record, identity string) (*player.Player, error) {
	if r.StandIn {
		return new(standIn()), nil
	}
	candidates := []*player.Player{s.Subject, s.parsePlayer(ctx, cmp.Or(r.Player, r.Subject))}
	if s.PlayerOf != nil {
		played, err := s.PlayerOf(ctx, game)
		if err != nil {
			return nil, err
		}
		candidates = slices.Insert(candidates, 0, played)
	}
	for _, candidate := range candidates {
		if candidate == nil {
			continue
		}
		subject := named(*candidate)
		// The default weights are known by their name, whatever their values were.
		isDefault := subject.Source == "default" && subject.Name == r.Subject
		if !isDefault && findingID(subject, &r.Position, r.Played.Move) != identity {
			continue
		}
		if _, isStored := player.StoredID(subject.Source); isStored {
			return &subject, nil
		}
		stored, err := withStoredWeights(ctx, s.db, subject)
		return &stored, err
	}
	return nil, nil
}

// parsePlayer returns the player that a stored text describes, if its weights are built
// in, stored or in this folder, or else nil.
func (s *scan) parsePlayer(ctx context.Context, text string) *player.Player {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if p, ok := s.byText[text]; ok {
		return p
	}
	s.byText[text] = nil
	source, settings, _ := strings.Cut(text, ",")
	p, err := player.ParseID("weights:," + settings)
	if err != nil || !p.HasLimit() {
		return nil
	}
	p.Source, p.Weights = source, s.weightsCalled(ctx, source)
	if p.HashMB == smallHashMB {
		p.HashMB = 0 // as a judge's text has it, but not its name
	}
	if p.Weights != nil {
		s.byText[text] = &p
	}
	return s.byText[text]
}

// weightsCalled returns nil for weights that are gone, or that lie outside this folder.
func (s *scan) weightsCalled(ctx context.Context, name string) *eval.Weights {
	if id, isStored := player.StoredID(name); isStored {
		stored, _ := s.db.Weights(ctx, id)
		return stored.Weights
	}
	info, err := os.Stat(name)
	isLocal := err == nil && info.Mode().IsRegular() && filepath.IsLocal(name)
	if !isLocal && !slices.Contains(player.BuiltInWeights(), name) {
		return nil
	}
	weights, _ := eval.Load(name)
	return weights
}
