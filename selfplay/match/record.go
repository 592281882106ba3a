package match

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/farsight/farsight/data/store"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
)

// record keeps a tournament's games in a PGN file, a database, both or neither. The
// games are all the state that there is, so nothing can disagree with them after a kill.
type record struct {
	tournament *Tournament
	mark       mark
	earlier    int // games that were found and count

	pgn    *pgnFile
	db     *store.DB
	writer *store.Writer
	run    int64
}

// openRecord opens the plan's files, settles its seed, and has the tournament count
// the games that they hold. The caller must call close.
func openRecord(ctx context.Context, plan *TournamentPlan, t *Tournament, meter *run.Reporter) (*record, error) {
	r := &record{tournament: t}
	if err := r.open(ctx, plan, meter); err != nil {
		return nil, errors.Join(err, r.release())
	}
	if r.earlier > 0 {
		meter.Notef("Resuming the tournament with seed %d, after %s", r.mark.seed, report.Counted(r.earlier, "game"))
	} else {
		meter.Notef("A new tournament of %s, with seed %d", report.Counted(len(t.Pairings), "pairing"), r.mark.seed)
	}
	return r, nil
}

func (r *record) open(ctx context.Context, plan *TournamentPlan, meter *run.Reporter) error {
	settings, err := plan.settings()
	if err != nil {
		return err
	}
	r.mark = mark{key: fmt.Sprintf("%.8x", sha256.Sum256(settings)), seed: plan.Openings.Seed}
	if plan.PGN != "" {
		if r.pgn, err = openPGN(plan.PGN, meter); err != nil {
			return err
		}
	}
	if plan.DatabasePath != "" {
		if r.db, err = store.Open(ctx, plan.DatabasePath, store.Create); err != nil {
			return err
		}
	}
	runs, err := r.runsWith(ctx, settings)
	if err == nil && !plan.SeedGiven {
		err = r.adoptSeed(ctx, runs)
		plan.Openings.Seed = r.mark.seed
	}
	if err == nil && r.db != nil {
		err = r.beginRun(ctx, plan, settings, runs)
	}
	if err != nil {
		return err
	}
	return r.gather(ctx, meter)
}

// runsWith returns the stored tournaments that have these settings, oldest first.
func (r *record) runsWith(ctx context.Context, settings json.RawMessage) ([]store.Run, error) {
	if r.db == nil {
		return nil, nil
	}
	runs, err := r.db.Runs(ctx)
	return slices.DeleteFunc(runs, func(run store.Run) bool {
		return run.Kind != store.TournamentRun || !bytes.Equal(run.Settings, settings)
	}), err
}

// adoptSeed takes the seed of the latest tournament with our settings, if there is one.
func (r *record) adoptSeed(ctx context.Context, runs []store.Run) error {
	if len(runs) > 0 {
		r.mark.seed = runs[len(runs)-1].Seed
		return nil
	}
	return r.pgn.each(ctx, func(m mark, _ Game) error {
		if m.key == r.mark.key {
			r.mark = m
		}
		return nil
	})
}

func (r *record) beginRun(ctx context.Context, plan *TournamentPlan, settings json.RawMessage, runs []store.Run) error {
	for _, run := range runs {
		if run.Seed == r.mark.seed {
			if err := r.db.ReopenRun(ctx, run.ID); err != nil {
				return err
			}
		}
	}
	run, err := r.db.BeginRun(ctx, store.TournamentRun, r.mark.seed, settings, store.ResumeSameSeed)
	if err != nil {
		return err
	}
	for _, p := range plan.Players {
		if _, err := SaveWeights(ctx, r.db, p); err != nil {
			return err
		}
	}
	r.run, r.writer = run.ID, r.db.NewWriter()
	return nil
}

// gather counts the games that either place holds, and gives each what only the other has.
func (r *record) gather(ctx context.Context, meter *run.Reporter) error {
	found := map[int]bool{}
	take := func(game Game, copyOver func(Game) error) error {
		if found[game.Index] {
			return nil
		}
		if found[game.Index] = true; r.tournament.Count(game) {
			r.earlier++
		}
		return copyOver(game)
	}
	err := r.pgn.each(ctx, func(m mark, game Game) error {
		if m != r.mark {
			return nil
		}
		return take(game, r.store) // which drops a game that it has
	})
	if err == nil && r.db != nil {
		for game, failure := range r.db.Games(ctx, store.Filter{Run: r.run, ByIndex: true}) {
			if err = failure; err == nil {
				err = take(Game{Game: game.Game, Index: game.Index}, r.pgn.add)
			}
			if err != nil {
				break
			}
		}
	}
	if extra := len(found) - r.earlier; extra > 0 {
		meter.Warnf("the standings leave out %s beyond --games", report.Counted(extra, "kept game"))
	}
	return err
}

// add keeps a game that has just been played.
func (r *record) add(game Game) error {
	t := r.tournament
	pairing := t.Pairings[t.PairingOf(game.Index)]
	game.Tags = append(Tags(event, t.Sides[pairing.A], t.Sides[pairing.B], game), r.mark.tag())
	if err := r.pgn.add(game); err != nil {
		return err
	}
	return r.store(game)
}

func (r *record) store(game Game) error {
	if r.writer == nil {
		return nil
	}
	return r.writer.Add(&store.Game{Game: game.Game, Run: r.run, Index: game.Index})
}

// close records the standings, even if the context has ended, and closes the files.
func (r *record) close(ctx context.Context, s TournamentSummary) (err error) {
	if ctx = context.WithoutCancel(ctx); r.writer != nil {
		if err = r.writer.Flush(); err == nil && s.Standings != nil {
			err = r.db.SaveState(ctx, r.run, s)
		}
		if err == nil && s.Complete {
			err = r.db.FinishRun(ctx, r.run)
		}
	}
	return cmp.Or(err, r.release())
}

func (r *record) release() (err error) {
	if r.writer != nil {
		err = r.writer.Close()
	}
	if r.db != nil {
		err = errors.Join(err, r.db.Close())
	}
	return errors.Join(err, r.pgn.close())
}
