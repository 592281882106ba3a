package horizonjob

import (
	"context"
	"errors"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/view/horizonview"
	"github.com/farsight/farsight/internal/view/progress"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
)

// More are drawn, to allow for the positions that the referee finds decided.
const sitesPerPosition, gamesPerPosition = 10, 2

// Rate is a job that counts the blunders of players on a sample of stored games.
type Rate struct {
	horizon.RateConfig
	Players []player.Player
	Draw    Draw
	// Each plays a match of EloGames, if not zero, against the one with the index Base.
	EloGames, Base int
}

// Run gives a report beside an error if only the matches failed.
func (j Rate) Run(ctx context.Context, db *store.DB, meter *progress.Meter) (r *horizonview.RateReport, err error) {
	defer meter.Close()
	if j.Sites, err = j.Draw.Sites(ctx, db, sitesPerPosition*j.Positions, gamesPerPosition*j.Positions); err != nil {
		return nil, err
	}
	for _, p := range j.Players {
		j.Subjects = append(j.Subjects, horizon.NewPlayer(p))
	}
	j.Progress = func(done int) { meter.Update(float64(done)/float64(j.Positions), "%d positions", done) }
	r = &horizonview.RateReport{Referee: j.Referee.Name, Seed: j.Draw.Seed}
	switch r.Rates, err = horizon.Rate(ctx, j.RateConfig); {
	case ctx.Err() != nil:
		return nil, errors.New("interrupted; the verdicts are saved, and the same command resumes")
	case err != nil:
		return nil, err
	case r.Positions == 0:
		return nil, errors.New("the referee finds every position of these games decided")
	case r.Positions < j.Positions:
		meter.Printf("warning: these games gave only %d undecided positions", r.Positions)
	}
	meter.Restart()
	return r, j.play(ctx, r, meter)
}

// play plays all matches from the same openings.
func (j Rate) play(ctx context.Context, report *horizonview.RateReport, meter *progress.Meter) error {
	for i, p := range j.Players {
		if i == j.Base || j.EloGames == 0 {
			continue
		}
		config := match.NewConfig(p, j.Players[j.Base], j.EloGames, selfplay.Openings{Seed: j.Draw.Seed})
		config.Threads, config.OnProgress = j.Threads, func(r match.Result) {
			share := float64(len(report.Matches)*j.EloGames+r.Games()) / float64(j.EloGames*(len(j.Players)-1))
			meter.Update(share, "%s: %d games", config.A.Name, r.Games())
		}
		result, err := match.Run(ctx, config)
		if err != nil {
			return err
		}
		e := result.Pentanomial.Elo()
		report.Matches = append(report.Matches, horizonview.Elo{Subject: i, Base: j.Base, Games: result.Games(), Elo: e.Elo, Error: e.Error})
	}
	return nil
}
