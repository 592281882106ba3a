package train

import (
	"context"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

const (
	// The sample has one position for this many of the run's games.
	gamesPerPosition               = 5
	fewestPositions, mostPositions = 30, 1500
	positionsPerGame               = 8
	// mostRated generations, evenly spread, get a blunder rate of their own.
	mostRated = 8
)

// countBlunders rates the starting weights, the final ones and the generations
// between on fresh games. The referee has the final weights, so that nothing from
// outside the run has a say.
func (t *trainer) countBlunders(ctx context.Context, summary *Summary) error {
	positions := min(max(t.run.State.Played/gamesPerPosition, fewestPositions), mostPositions)
	games, err := t.freshGames(ctx, positions/positionsPerGame+1)
	if err != nil {
		return err
	}
	rated, subjects, err := t.subjects(ctx)
	if err != nil {
		return err
	}
	t.reporter.NextStage()
	rates, err := horizon.Rate(ctx, horizon.RateConfig{
		Subjects: subjects, Referee: horizon.OwnReferee(t.player(t.best)), SumOnly: true, Threads: t.Threads,
		Sites: horizon.Sample(games, 2*positions, t.run.Seed), Positions: positions,
	})
	if err != nil || rates.Positions == 0 {
		return err
	}

	summary.Blunders = NewBlunders(rates.Positions, rates.Subjects[0], rates.Subjects[0])
	for i, g := range rated {
		g.BlunderRate, g.BlunderError = rateOf(rates.Subjects[i+1])
		if g.Weights == t.run.State.Best {
			summary.After, summary.AfterError = g.BlunderRate, g.BlunderError
		}
		if err := t.DB.SaveGeneration(ctx, g, t.run.State); err != nil {
			return err
		}
	}
	return nil
}

// rateOf returns blunders per 1,000 positions, and half the 95% interval.
func rateOf(subject horizon.SubjectRate) (rate, margin *float64) {
	return &subject.Blunders.Rate, new((subject.Blunders.High - subject.Blunders.Low) / 2)
}

// freshGames plays games that no fit sees, and that are not stored.
func (t *trainer) freshGames(ctx context.Context, count int) ([]*data.Game, error) {
	t.show(0, "Playing fresh games")
	games, config := make([]*data.Game, count), selfplay.NewConfig(t.champion(), t.openings(forBlunders, 0))
	config.Threads = t.Threads
	return games, selfplay.Run(ctx, config, pool.Numbers(count), func(index int, game data.Game, _ int64) error {
		games[index] = &game
		return nil
	})
}

// subjects returns the generations to rate, and a subject for the starting
// weights followed by one for each of them.
func (t *trainer) subjects(ctx context.Context) (rated []store.Generation, subjects []player.Player, err error) {
	generations, err := t.DB.Generations(ctx, t.run.ID)
	if err != nil {
		return nil, nil, err
	}
	subjects = append(subjects, t.player(t.Start))
	for _, g := range generations {
		if g.Number%(1+(t.run.State.Done-1)/mostRated) != 0 && g.Weights != t.run.State.Best {
			continue
		}
		stored, err := t.DB.Weights(ctx, g.Weights)
		if err != nil {
			return nil, nil, err
		}
		rated, subjects = append(rated, g), append(subjects, t.player(stored.Weights))
	}
	return rated, subjects, nil
}
