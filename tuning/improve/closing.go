package improve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/export"

	"github.com/farsight/farsight/tuning/train"
)

const (
	fewestRated, mostRated = 10, 2000 // positions
	shownChanges           = 12
)

// close plays the closing match, counts blunders, and changes the author's files if a gain is proved.
func (r *improvement) close(ctx context.Context) (_ *Report, err error) {
	final := r.best
	if final == r.original { // the last to be tried may have lost by chance, and gives the figure to report
		if final, err = r.rebuild(ctx, r.Last); err != nil {
			return nil, err
		}
	}
	if r.Proof == nil {
		if err := r.confirm(ctx, final); err != nil {
			return nil, err
		}
	}
	if warning := dataset.BookWarning(r.Openings.Book, r.Proof.Games); warning != "" {
		r.meter.Warnf("%s", warning)
	}
	report := &Report{
		Proof: *r.Proof, Rounds: len(r.Rounds), History: r.Rounds, Run: r.id, Seed: r.Openings.Seed,
		Limit: r.inMatch(final).LimitText(), Written: []string{}, Backups: []string{}, dryRun: r.DryRun,
	}
	changes, err := r.original.tables.Changes(final.tables)
	if report.Changed, report.Moved = len(changes), changes[:min(len(changes), shownChanges)]; err != nil {
		return nil, err
	}
	if err := r.countBlunders(ctx, final, report); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		r.meter.Warnf("the blunders could not be counted: %v", err)
	}
	if report.Kept {
		if err := r.deliver(final, report); err != nil {
			return nil, err
		}
	}
	report.Seconds = r.now().Seconds()
	if err := r.db.FinishRun(context.WithoutCancel(ctx), r.id); err != nil {
		r.meter.Warnf("%v", err) // the files are what counts now
	}
	return report, nil
}

// confirm gets its share of the time however late it is. Resumed, it plays the same openings.
func (r *improvement) confirm(ctx context.Context, final *version) error {
	end := max(r.now()+time.Duration(proofShare*float64(r.Time)), time.Duration((1-blunderShare)*float64(r.Time)))
	gate := r.gate(end, "Against the original", func(data.Game) error { r.played++; return nil })
	old, fresh := r.inMatch(r.original), r.inMatch(final)
	proof, result, err := gate.Confirm(ctx, old, fresh, r.Openings)
	if err != nil {
		return err
	}
	r.Proof = &proof
	if err := r.save(ctx); err != nil {
		return err
	}
	_, err = r.db.SaveMatch(ctx, store.Match{
		Run: r.id, Generation: len(r.Rounds), A: fresh.Name, B: old.Name, Limit: old.LimitText(),
		Wins: result.Wins, Draws: result.Draws, Losses: result.Losses, Pairs: result.Pentanomial, Elo: proof.Elo, EloError: proof.EloError,
	})
	return err
}

// countBlunders rates both versions on fresh games, for as long as there is time.
func (r *improvement) countBlunders(ctx context.Context, final *version, report *Report) error {
	const playingShare = 0.2
	allowed := blunderShare * float64(r.Time)
	r.played++ // for openings that no fit has seen
	config, deadline := selfplay.NewConfig(r.unclocked(final), r.openings()), r.now()+time.Duration(playingShare*allowed)
	config.Threads = r.Threads
	var games []*data.Game
	err := selfplay.Run(ctx, config, r.until(deadline, r.Threads), func(_ int, game data.Game, _ int64) error {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		games = append(games, &game)
		return nil
	})
	if err != nil {
		return err
	}
	deadline = r.now() + time.Duration((1-playingShare)*allowed)
	rates, err := horizon.Rate(ctx, horizon.RateConfig{
		Subjects: []player.Player{r.unclocked(r.original), r.unclocked(final)},
		Sites:    horizon.Sample(games, mostRated, r.Openings.Seed), SumOnly: true, Threads: r.Threads,
		Enough: func(done int) bool { return done >= fewestRated && r.now() > deadline },
	})
	if rates.Positions > 0 {
		report.Blunders = train.NewBlunders(rates.Positions, rates.Subjects[0], rates.Subjects[1])
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// deliver patches the author's files as they are now, since work on them may have
// gone on meanwhile. It saves every old file before it replaces any.
func (r *improvement) deliver(final *version, report *Report) error {
	current, err := export.ReadSources(r.Patch)
	if err != nil {
		return err
	}
	tables, err := export.Read(r.Profile, current...)
	if err == nil {
		if changes, _ := r.original.tables.Changes(tables); len(changes) > 0 {
			err = fmt.Errorf("%s is now %d, and was %d", changes[0].Name, changes[0].New, changes[0].Old)
		}
	}
	if err != nil {
		return fmt.Errorf("the tables were edited during the run, so the new ones are not written: %w. To get them, first undo your edit", err)
	}
	patched, err := final.tables.Patch(current...)
	if err != nil {
		return err
	}
	if report.Diff = patched.Diff; r.DryRun {
		return nil
	}
	var changed, old []export.File
	for i, file := range patched.Files {
		if bytes.Equal(file.Content, current[i].Content) {
			continue
		}
		backup := atomicfile.Unused(file.Path+".old", "")
		if err := atomicfile.WriteBytes(backup, current[i].Content); err != nil {
			return err
		}
		if info, err := os.Stat(file.Path); err == nil {
			_ = os.Chmod(backup, info.Mode().Perm()) // some file systems have no modes
		}
		changed, old, report.Backups = append(changed, file), append(old, current[i]), append(report.Backups, backup)
	}
	for i, file := range changed {
		if err := atomicfile.WriteBytes(file.Path, file.Content); err != nil {
			for j, done := range old[:i] {
				if failure := atomicfile.WriteBytes(done.Path, done.Content); failure != nil {
					r.touched, err = true, errors.Join(err, fmt.Errorf("%s stays patched; its old text is in %s", done.Path, report.Backups[j]))
				}
			}
			return err
		}
		report.Written = append(report.Written, file.Path)
	}
	return nil
}
