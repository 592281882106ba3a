package match

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
)

// record keeps the games of a plan in a PGN file, a database, both or neither. The
// games are all the state that there is, so nothing can disagree with them after a kill.
type record struct {
	kind       store.RunKind
	tournament *Tournament
	mark       mark
	earlier    int // games that were found and count
	used       usedOpenings

	pgn     *pgnFile
	db      *store.DB
	writer  *store.Writer
	run     *run.Run[any] // its state is the latest summary
	weights []int64       // the stored weights of each player; 0 for another engine
}

// openRecord opens the plan's files, settles its seed, and has the tournament count
// the games that they hold. The caller must call close.
func openRecord(ctx context.Context, plan *Plan, kind store.RunKind, t *Tournament) (*record, error) {
	r := &record{kind: kind, tournament: t, used: usedOpenings{}}
	if err := r.open(ctx, plan); err != nil {
		return nil, errors.Join(err, r.release())
	}
	if plan.Seed == nil && t.isOver() && t.checkFaults(0) != nil {
		// Its faults would end it again at once, although their cause may be gone.
		if err := errors.Join(r.run.Finish(ctx), r.release()); err != nil {
			return nil, err
		}
		t.forget()
		afresh := *plan
		afresh.Seed = new(run.SeedOrFresh(nil))
		return openRecord(ctx, &afresh, kind, t)
	}
	if r.earlier > 0 {
		run.ReporterOf(ctx).Notef("Resuming the %s with seed %d, after %s", kind, r.mark.seed, report.Counted(r.earlier, "game"))
	} else if kind == store.TournamentRun {
		run.ReporterOf(ctx).Notef("A new tournament of %s, with seed %d", report.Counted(len(t.Pairings), "pairing"), r.mark.seed)
	}
	return r, nil
}

func (r *record) open(ctx context.Context, plan *Plan) error {
	settings := *plan.identity
	text, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	r.mark.key = fmt.Sprintf("%.8x", sha256.Sum256(text))
	if plan.PGN != "" {
		if r.pgn, err = openPGN(plan.PGN); err != nil {
			return err
		}
	}
	if plan.DatabasePath != "" {
		if r.db, err = store.Open(ctx, plan.DatabasePath, store.Create); err != nil {
			return err
		}
	}
	seed := plan.Seed
	if seed == nil {
		if seed, err = r.seedInPGN(ctx, plan); err != nil {
			return err
		}
	}
	options := run.Options{DB: r.db, Kind: r.kind, Seed: seed, Reopen: seed != nil || r.kind == store.TournamentRun}
	if r.run, err = run.Begin[any](ctx, options, settings); err != nil {
		return err
	}
	r.mark.seed = r.run.Seed
	if r.db != nil {
		if err := r.saveWeights(ctx); err != nil {
			return err
		}
		if err := r.used.addStored(ctx, r.db, r.run.ID, settings); err != nil {
			return err
		}
		r.writer = r.db.NewWriter()
	}
	return r.gather(ctx)
}

// seedInPGN returns the seed of the latest games with our settings, or nil if there are
// none to take up. A match that is over is not taken up: to ask again is to want new games.
func (r *record) seedInPGN(ctx context.Context, plan *Plan) (*uint64, error) {
	bySeed := map[uint64]*Tournament{}
	var latest *uint64
	err := r.pgn.each(ctx, func(m mark, game Game) error {
		if m.key == r.mark.key {
			if bySeed[m.seed] == nil {
				bySeed[m.seed] = plan.tournament()
			}
			bySeed[m.seed].Count(game)
			latest = &m.seed
		}
		return nil
	})
	if latest != nil && r.kind == store.MatchRun && bySeed[*latest].isOver() {
		return nil, err
	}
	return latest, err
}

func (r *record) saveWeights(ctx context.Context) (err error) {
	r.weights = make([]int64, len(r.tournament.Players))
	for i, p := range r.tournament.Players {
		if p.Weights != nil && err == nil {
			r.weights[i], err = r.db.SaveWeights(ctx, store.Weights{WeightsInfo: store.WeightsInfo{Name: p.Source}, Weights: p.Weights})
		}
	}
	return err
}

// gather counts the games that either place holds, and gives each what only the other has.
func (r *record) gather(ctx context.Context) error {
	found := map[int]bool{}
	take := func(game Game, copyOver func(Game) error) error {
		if found[game.Index] {
			return nil
		}
		found[game.Index] = true
		if r.tournament.Count(game) {
			r.earlier++
		}
		return copyOver(game)
	}
	err := r.pgn.each(ctx, func(m mark, game Game) error {
		if m == r.mark {
			return take(game, r.store) // which drops a game that it has
		}
		if m.key == r.mark.key {
			r.used.add(r.tournament.PairingOf(game.Index), &game.Game)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if r.db != nil {
		for game, err := range r.db.Games(ctx, store.Filter{Run: r.run.ID, ByIndex: true}) {
			if err != nil {
				return err
			}
			if err := take(Game{Game: game.Game, Index: game.Index}, r.pgn.add); err != nil {
				return err
			}
		}
	}
	if extra := len(found) - r.earlier; extra > 0 {
		run.ReporterOf(ctx).Warnf("the result leaves out %s beyond --games", report.Counted(extra, "kept game"))
	}
	return nil
}

// add keeps a game that has just been played.
func (r *record) add(game Game) error {
	game.Tags = append(tagsOf(eventPrefix+string(r.kind), r.tournament.playersOf(game.Index), game), r.mark.tag())
	if err := r.pgn.add(game); err != nil {
		return err
	}
	return r.store(game)
}

func (r *record) store(game Game) error {
	if r.writer == nil {
		return nil
	}
	pairing := r.tournament.Pairings[r.tournament.PairingOf(game.Index)]
	white, black := r.weights[pairing.A], r.weights[pairing.B]
	if game.colorOf(0) == board.Black {
		white, black = black, white
	}
	return r.writer.Add(&store.Game{Game: game.Game, Run: r.run.ID, Index: game.Index, WhiteWeights: white, BlackWeights: black})
}

// close records the results, even if the context has ended, and closes the files.
func (r *record) close(ctx context.Context, summary any, isFinished bool) error {
	return cmp.Or(r.saveResults(ctx, summary, isFinished), r.release())
}

func (r *record) saveResults(ctx context.Context, summary any, isFinished bool) error {
	if r.writer == nil {
		return nil
	}
	if err := r.writer.Flush(); err != nil {
		return err
	}
	t := r.tournament
	for i, p := range t.Pairings {
		if t.outcome(i).Estimate == nil {
			continue
		}
		row := store.Match{Run: r.run.ID, AWeights: r.weights[p.A], BWeights: r.weights[p.B]}
		if err := Save(ctx, r.db, row, t.Players[p.A], t.Players[p.B], t.Result(i)); err != nil {
			return err
		}
	}
	r.run.State = summary
	if isFinished {
		return r.run.Finish(ctx)
	}
	return r.run.Save(ctx)
}

func (r *record) release() (err error) {
	if r.writer != nil {
		err = r.writer.Close()
	}
	if r.run != nil {
		r.run.Close()
	}
	if r.db != nil {
		err = errors.Join(err, r.db.Close())
	}
	return errors.Join(err, r.pgn.close())
}
