package match

import (
	"context"
	"time"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// Gate decides by play whether a proposed change is kept. [Gate.Choose] picks how
// much of it to take. Since whatever wins a choice has had its share of luck,
// [Gate.Confirm] then measures the winner on other openings.
type Gate struct {
	// Games is the most games of each match. Time, if not zero, bounds each call
	// too, though every match gets 20 games.
	Games int
	Time  time.Duration
	// Threads and OnGame are as in [Config].
	Threads int
	OnGame  func(Game) error
	// OnProgress, if set, gets the standing of the match under way.
	OnProgress func(Result)
}

// Trial is the match of a share of a change against the player without it.
type Trial struct {
	Share float64
	Result
}

// Holds reports whether the change won at least as many games as it lost.
func (t Trial) Holds() bool { return t.Wins >= t.Losses }

// Part names the share in words, such as "half of the change".
func (t Trial) Part() string {
	return map[float64]string{1: "the whole", 0.5: "half of the", 0.25: "a quarter of the"}[t.Share] + " change"
}

// Proof is a confirming match. Its Elo is the winner's over the start, whether or not that was kept.
type Proof struct {
	// Kept is false if the start stays.
	Kept     bool    `json:"kept"`
	Elo      float64 `json:"elo"`
	EloError float64 `json:"elo_error"` // half the 95% interval
	Games    int     `json:"games"`
}

const (
	fewestGames = 20
	// clearElo is the gap, either way, at which a choice under a limit of time can end early.
	clearElo = 10
	// proofDeviations is the lead that an equal player reaches one time in twenty.
	proofDeviations = 1.645
)

// Choose plays the whole change against the start, and then a half and a quarter of it,
// until one holds its own. Candidate makes the player that has a share of the change.
// The last trial is the choice, if it holds.
func (g Gate) Choose(ctx context.Context, start player.Player, candidate func(share float64) (player.Player, error),
	openings selfplay.Openings) (trials []Trial, err error) {
	shares, left := []float64{1, 0.5, 0.25}, g.Time
	for i, share := range shares {
		p, err := candidate(share)
		if err != nil {
			return trials, err
		}
		config, began := NewConfig(p, start, g.Games, openings), time.Now()
		if g.Time > 0 {
			config.SPRT = &SPRT{Elo0: -clearElo, Elo1: clearElo}
		}
		result, err := g.play(ctx, config, left/time.Duration(min(len(shares)-i, 2))) // half of what is left, or the rest
		if err != nil {
			return trials, err
		}
		if trials, left = append(trials, Trial{share, result}), left-time.Since(began); trials[i].Holds() {
			break
		}
	}
	return trials, nil
}

// Confirm plays a winner against the start, and keeps it if chance would give an equal
// player such a lead less than one time in twenty. The openings must be fresh ones.
// The match never stops because of its score, which would bias the Elo.
func (g Gate) Confirm(ctx context.Context, start, winner player.Player, openings selfplay.Openings) (Proof, Result, error) {
	if openings.Book != nil { // games that repeat would pass for evidence
		g.Games = min(g.Games, 2*openings.Book.Len())
	}
	result, err := g.play(ctx, NewConfig(winner, start, g.Games, openings), g.Time)
	e := result.Pentanomial.Elo()
	return Proof{err == nil && isProof(result.Pentanomial), e.Elo, e.Error, result.Games()}, result, err
}

func isProof(p Pentanomial) bool {
	e := p.Elo()
	return 2*p.Pairs() >= fewestGames && e.Elo > (e.Elo-e.Low)*proofDeviations/z95
}

func (g Gate) play(ctx context.Context, config Config, limit time.Duration) (Result, error) {
	deadline := time.Now().Add(limit)
	config.Threads, config.OnProgress = g.Threads, g.OnProgress
	config.OnGame = func(game Game) (err error) {
		if g.OnGame != nil {
			err = g.OnGame(game)
		}
		if played := game.Index + 1; err == nil && g.Time > 0 && played%2 == 0 && played >= fewestGames && time.Now().After(deadline) {
			return errDecided
		}
		return err
	}
	return Run(ctx, config)
}
