// This file is the work of the horizon commands, beyond package horizon:
// their samples of stored games, their progress, and the matches that add Elo to a rate.

package horizon

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
)

// Draw is a seeded way to pick stored games.
type Draw struct {
	Games store.Filter
	// Unseen leaves out the games that a fit can have seen.
	Unseen bool
	Seed   uint64
}

// Pick shuffles a list and returns up to n of its items.
func Pick[T any](items []T, n int, seed uint64) []T {
	rand.New(rand.NewPCG(seed, 1)).Shuffle(len(items), func(a, b int) { items[a], items[b] = items[b], items[a] })
	return items[:min(n, len(items))]
}

// IDs returns the ids of up to n games.
func (d Draw) IDs(ctx context.Context, db *store.DB, n int) ([]int64, error) {
	ids, err := db.GameIDs(ctx, d.Games, d.Unseen)
	switch {
	case err == nil && len(ids) == 0 && d.Unseen:
		err = errors.New("--unseen leaves no game, since training or tuning may have used all that were chosen; 'farsight selfplay' adds fresh ones")
	case err == nil && len(ids) == 0:
		err = errors.New("no stored game fits; 'farsight status' lists the runs")
	}
	return Pick(ids, n, d.Seed), err
}

// Sites returns up to n positions, from up to maxGames games.
func (d Draw) Sites(ctx context.Context, db *store.DB, n, maxGames int) ([]Site, error) {
	ids, err := d.IDs(ctx, db, maxGames)
	if err != nil {
		return nil, err
	}
	games := make([]*data.Game, len(ids))
	for i, id := range ids {
		game, err := db.Game(ctx, id)
		if err != nil {
			return nil, err
		}
		games[i] = &game.Game
	}
	sites := Sample(games, n, d.Seed)
	if len(sites) == 0 {
		return nil, errors.New("the games have no undecided position past the opening")
	}
	return sites, nil
}

// RunAudit has a referee judge a random sample of the stored findings. Fooled is as in a filter.
func RunAudit(ctx context.Context, db *store.DB, referee Referee, fooled *bool, count, threads int, seed uint64) (FindingsAudit, error) {
	// Each has the same chance of being in the sample, and no more than the sample is held.
	var records []*Record
	random, seen := rand.New(rand.NewPCG(seed, 1)), 0
	for r, err := range All(ctx, db, store.FindingFilter{Order: "game", Fooled: fooled}) {
		if seen++; err != nil {
			return FindingsAudit{}, err
		} else if len(records) < count {
			records = append(records, r)
		} else if i := random.IntN(seen); i < count {
			records[i] = r
		}
	}
	if len(records) == 0 {
		return FindingsAudit{}, errors.New("there is no finding yet; 'farsight horizon scan' stores some")
	}
	return AuditFindings(ctx, referee, records, threads)
}

// More are drawn, to allow for the positions that the referee finds decided.
const sitesPerPosition, gamesPerPosition = 10, 2

// RunRate is a job that counts the blunders of players on a sample of stored games.
type RunRate struct {
	RateConfig
	Draw Draw
	// Each plays a match of EloGames, if not zero, against the one with the index Base.
	EloGames, Base int
}

// Run draws the positions from db, unless the job has Sites. It gives a report beside an error if only the matches failed.
func (j RunRate) Run(ctx context.Context, db *store.DB) (r *RateReport, err error) {
	if j.Sites == nil {
		if j.Sites, err = j.Draw.Sites(ctx, db, sitesPerPosition*j.Positions, gamesPerPosition*j.Positions); err != nil {
			return nil, err
		}
	}
	r = &RateReport{Referee: j.Referee.Label(), Seed: j.Draw.Seed}
	switch r.Rates, err = Rate(ctx, j.RateConfig); {
	case ctx.Err() != nil:
		return nil, errors.New("interrupted; the verdicts are saved, and the same command resumes")
	case err != nil:
		return nil, err
	case r.Positions == 0:
		return nil, errors.New("the referee finds every position of these games decided")
	case r.Positions < j.Positions:
		run.ReporterOf(ctx).Warnf("these games gave only %d undecided positions", r.Positions)
	}
	run.ReporterOf(ctx).NextStage()
	return r, j.play(ctx, r)
}

// play plays all matches from the same openings.
func (j RunRate) play(ctx context.Context, report *RateReport) error {
	for i, p := range j.Subjects {
		if i == j.Base || j.EloGames == 0 {
			continue
		}
		config := match.NewConfig(p, j.Subjects[j.Base], j.EloGames, selfplay.Openings{Seed: j.Draw.Seed})
		config.Threads, config.OnProgress = j.Threads, func(r match.Result) {
			share := float64(len(report.Matches)*j.EloGames+r.Games()) / float64(j.EloGames*(len(j.Subjects)-1))
			run.ReporterOf(ctx).Progress(share, "%s: %d games", p.Label(), r.Games())
		}
		result, err := match.Run(ctx, config)
		if err != nil {
			return err
		}
		e := result.Pentanomial.Elo()
		report.Matches = append(report.Matches, Elo{Subject: i, Base: j.Base, Games: result.Games(), Elo: e.Elo, Error: e.EloError})
	}
	return nil
}
