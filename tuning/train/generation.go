package train

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/stats"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
)

// generation plays, fits and proves one generation, and saves it.
func (t *trainer) generation(ctx context.Context) error {
	number, plan, began := t.run.State.Done+1, t.plan(&t.run.State), t.now()
	tally, err := selfplay.Batch{
		DB: t.DB, Run: t.run.ID, Generation: number, Weights: t.run.State.Best,
		Player: t.champion(), Openings: t.openings(forPlay, number), Threads: t.Threads, Workers: t.Workers,
		Wanted:   func(index int) bool { return plan.wants(index, t.now()) },
		Progress: func(tally selfplay.Tally) { t.show(tally.Total(), "Generation %d: %d games", number, tally.Total()) },
	}.Fill(ctx)
	if err != nil {
		return err
	}
	games, played := tally.Total(), t.now()

	t.show(games, "Generation %d: fitting", number)
	candidate, fit, err := t.fit(ctx, number, games)
	if err != nil {
		return err
	}
	fitted := t.now()
	gate := match.Gate{Games: matchGames(games), Threads: t.Threads}
	gate.OnProgress = func(r match.Result) { t.show(games, "Generation %d: %d match games", number, r.Games()) }
	trials, err := gate.Choose(ctx, t.player(t.best), func(share float64) (player.Player, error) {
		return t.player(t.best.Toward(candidate, share)), nil
	}, t.openings(forMatch, number))
	if err != nil {
		return err
	}
	last := trials[len(trials)-1]
	candidate, result := t.best.Toward(candidate, last.Share), last.Result
	if last.Share < 1 {
		t.reporter.Notef("Generation %d: the fit did not win, so %g of it was tried", number, last.Share)
	}

	record := store.Generation{
		Run: t.run.ID, Number: number, Games: games, Positions: fit.Positions,
		TrainLoss: fit.TrainLoss, HoldoutLoss: fit.HoldoutLoss,
		Elo: last.Elo, EloError: last.EloError, Promoted: last.Holds(), Seconds: (t.now() - began).Seconds(),
	}
	next := t.run.State
	next.Done, next.Played, next.Elapsed, next.Fitting = number, t.run.State.Played+games, t.now(), fitted-played
	next.Closing = plan.isLast || played >= plan.deadline
	if tally.Games > 0 {
		next.PerGame = (played - began) / time.Duration(tally.Games)
	}
	return t.save(ctx, record, next, candidate, fit, result)
}

// save stores what a generation made, and moves the run on to the next state.
func (t *trainer) save(ctx context.Context, record store.Generation, next state, candidate *eval.Weights, fit store.Fit, result match.Result) (err error) {
	info := store.WeightsInfo{Name: t.name(record.Number), Parent: t.run.State.Best, Run: t.run.ID, Generation: record.Number}
	if record.Weights, err = t.DB.SaveWeights(ctx, store.Weights{WeightsInfo: info, Weights: candidate}); err != nil {
		return err
	}
	fit.Weights = record.Weights
	if err := t.saveFit(ctx, fit); err != nil {
		return err
	}
	row := t.matchRow(record.Number, record.Weights, t.run.State.Best)
	row.Purpose = store.ChoiceMatch
	if err := match.Save(ctx, t.DB, row, t.player(candidate), t.player(t.best), result); err != nil {
		return err
	}
	verdict := "not promoted"
	if record.Promoted {
		next.Best, verdict = record.Weights, "promoted"
	}
	if err := t.DB.SaveGeneration(ctx, record, next); err != nil {
		return err
	}
	t.run.State = next
	if record.Promoted {
		t.best = candidate
	}
	loss := strings.Replace(fmt.Sprintf("%.5f", record.HoldoutLoss), "NaN", "none", 1)
	t.reporter.Notef("Generation %d: %d games, held-out loss %s, %+.0f ± %.0f Elo, %s", record.Number, record.Games, loss, record.Elo, record.EloError, verdict)
	return nil
}

// saveFit stores a candidate's fit, unless a run that was killed before it saved the generation has done so.
func (t *trainer) saveFit(ctx context.Context, fit store.Fit) error {
	fits, err := t.DB.Fits(ctx, t.run.ID)
	if err != nil || slices.ContainsFunc(fits, func(f store.Fit) bool { return f.Weights == fit.Weights }) {
		return err
	}
	_, err = t.DB.SaveFit(ctx, fit)
	return err
}

func (t *trainer) name(generation int) string {
	return fmt.Sprintf("run %d generation %d", t.run.ID, generation)
}

func (t *trainer) player(weights *eval.Weights) player.Player {
	return player.ForTraining(weights, t.Nodes)
}

// champion returns the player of the best weights so far.
func (t *trainer) champion() player.Player {
	p := t.player(t.best)
	p.Name = t.StartName
	if t.run.State.Best != t.startID {
		p.Name = t.name(t.best.Provenance.Generation)
	}
	return p
}

// matchRow describes the match between two stored weights.
func (t *trainer) matchRow(generation int, a, b int64) store.Match {
	return store.Match{Run: t.run.ID, Generation: generation, A: fmt.Sprint("weights ", a), B: fmt.Sprint("weights ", b), AWeights: a, BWeights: b}
}

const (
	// recentShare of a run's games are fitted. The rest, the oldest, were played
	// by weights too weak to judge by.
	recentShare = 0.8
	holdout     = 0.05
)

// fitSettings is how the database records a generation's fit.
type fitSettings struct {
	Method       dataset.Method `json:"method"`
	K            float64        `json:"k"`
	Blend        float64        `json:"blend"`
	Ridge        float64        `json:"ridge"`
	Holdout      float64        `json:"holdout"`
	Games        int            `json:"games"`
	HoldoutError *float64       `json:"holdout_error,omitempty"`
}

// fit returns the candidate of a generation that has the given number of games.
func (t *trainer) fit(ctx context.Context, generation, games int) (*eval.Weights, store.Fit, error) {
	defer sysmem.CollectOften()()
	began := time.Now()
	set, err := tuning.NewSet(t.best, tuning.Selection{}, t.Threads)
	if err != nil {
		return nil, store.Fit{}, err
	}
	window := min(max(int(recentShare*float64(t.run.State.Played+games)), games), t.Window)
	recent := dataset.Window{Run: t.run.ID, Generation: generation, Games: window}
	if _, err := recent.Fill(ctx, t.DB, set, t.Method); err != nil {
		return nil, store.Fit{}, err
	}
	weights, result, err := set.Fit(ctx, tuning.Options{
		K: eval.DefaultK, Blend: *t.Blend, Ridge: tuning.DefaultRidge, Prior: t.Start, Holdout: holdout,
	})
	if err != nil {
		return nil, store.Fit{}, fmt.Errorf("fitting generation %d: %w", generation, err)
	}
	evidence := dataset.Evidence(t.Start)
	if evidence > 0 {
		weights = dataset.Step(t.Start, weights, dataset.Share(t.Start, result.Positions))
		if result, err = result.At(ctx, weights); err != nil {
			return nil, store.Fit{}, err
		}
	}
	heldOutLoss := result.HoldoutLoss
	if result.HeldOut == 0 { // too few games
		heldOutLoss = math.NaN()
	}
	weights.Provenance = eval.Provenance{
		Source: fmt.Sprintf("farsight train --from %s --nodes %d --method %s", t.StartName, t.Nodes, t.Method),
		Parent: t.best.Hash(), Seed: t.run.Seed, Generation: generation, Games: t.run.State.Played + games, Positions: result.Positions + evidence,
		Created: time.Now().UTC().Format(time.RFC3339),
	}
	margin, err := result.HoldoutError(ctx)
	if err != nil {
		return nil, store.Fit{}, err
	}
	settings, err := json.Marshal(fitSettings{t.Method, result.K, *t.Blend, tuning.DefaultRidge, holdout, window, stats.FiniteOrNil(margin)})
	return weights, store.Fit{
		Run: t.run.ID, Generation: generation, Start: t.run.State.Best, Settings: settings, Positions: result.Positions, Passes: result.Passes,
		TrainLoss: result.TrainLoss, HoldoutLoss: heldOutLoss, Seconds: time.Since(began).Seconds(),
	}, err
}
