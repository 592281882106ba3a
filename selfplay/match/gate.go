package match

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// Gate decides by play whether a proposed change is kept. [Gate.Choose] picks how
// much of it to take. Since whatever wins a choice has had its share of luck,
// [Gate.Confirm] then measures the winner on other openings. [Gate.Prove] does both.
//
// Too many faults end any of them with a [FaultError].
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
	// DB, if set, stores the confirming match, with what Row says of it as for [Save].
	// A run has one for each generation: if it is stored already, it is not played again.
	DB  *store.DB
	Row store.Match
}

// Candidate makes the player that has a share of a change.
type Candidate func(share float64) (player.Player, error)

// Trial is the match of a share of a change against the player without it.
type Trial struct {
	Share float64 `json:"share"`
	Estimate
	Games  int    `json:"games"`
	Result Result `json:"-"`
}

func newTrial(share float64, r Result) Trial { return Trial{share, r.Pentanomial.Elo(), r.Games(), r} }

// Holds reports whether the change won more games than it lost.
func (t Trial) Holds() bool { return t.Elo > 0 }

// Part names the share in words, such as "half of the change".
func (t Trial) Part() string {
	if t.Share == 0 { // older runs did not store it
		return "the change, or a part of it,"
	}
	return map[float64]string{1: "the whole", 0.5: "half of the", 0.25: "a quarter of the"}[t.Share] + " change"
}

// Proof is a confirming match. Its Elo is the winner's over the start, whether or not that was kept.
type Proof struct {
	// Kept is false if the start stays.
	Kept bool `json:"kept"`
	Trial
	// Trials are the matches that chose the share, if [Gate.Prove] played them.
	Trials []Trial `json:"trials,omitempty"`
}

// Verdict says in a clause what was proved.
func (p Proof) Verdict() string {
	if p.Kept {
		return fmt.Sprintf("%s is kept: %s against the start in %d fresh games", p.Part(), p.Text(), p.Games)
	}
	return fmt.Sprintf("the start stays: %s gave %s in %d fresh games, which proves no gain", p.Part(), p.Text(), p.Games)
}

const (
	fewestGames = 20
	// clearElo is the gap, either way, at which a choice under a limit of time can end early.
	clearElo = 10
	// choosingShare of a proof's time, or as much of its games for each trial, may go to the choice.
	choosingShare = 0.3
	// significance is the most that an equal player's chance to pass may be.
	significance = 0.05
)

// Prove chooses a share of a change and confirms it, and returns the player that has that share.
// Even if no share holds, the last gets its fresh games, which give the figure to report.
func (g Gate) Prove(ctx context.Context, start player.Player, candidate Candidate, openings selfplay.Openings) (Proof, player.Player, error) {
	began, choosing := time.Now(), g
	choosing.Games = max(int(choosingShare*float64(g.Games)), fewestGames)
	if g.Time > 0 {
		choosing.Time = max(time.Duration(choosingShare*float64(g.Time)), 1)
	}
	var winner player.Player
	trials, err := choosing.Choose(ctx, start, func(share float64) (_ player.Player, err error) {
		winner, err = candidate(share)
		return winner, err
	}, openings)
	if err != nil {
		return Proof{}, winner, err
	}
	if g.Time > 0 {
		g.Time = max(g.Time-time.Since(began), time.Duration((1-choosingShare)*float64(g.Time))/2, 1)
	}
	proof, _, err := g.Confirm(ctx, start, winner, openings)
	proof.Share, proof.Trials = trials[len(trials)-1].Share, trials
	return proof, winner, err
}

// Choose plays the whole change against the start, and then a half and a quarter of it,
// until one is ahead. The last trial is the choice, if it holds.
func (g Gate) Choose(ctx context.Context, start player.Player, candidate Candidate, openings selfplay.Openings) (trials []Trial, err error) {
	openings, _ = openings.Split()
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
		limit := left / time.Duration(min(len(shares)-i, 2)) // half of what is left, or the rest
		result, err := g.play(ctx, config, limit, "Trying "+Trial{Share: share}.Part())
		if err != nil {
			return trials, err
		}
		trials = append(trials, newTrial(share, result))
		left -= time.Since(began)
		if trials[i].Holds() {
			break
		}
	}
	return trials, nil
}

// Confirm plays a winner against the start, and keeps it if chance would give an equal player
// such a lead at most one time in twenty. It shares no opening with a [Gate.Choose] that was
// given the same openings. The match never stops because of its score, which would bias the Elo.
func (g Gate) Confirm(ctx context.Context, start, winner player.Player, openings selfplay.Openings) (Proof, Result, error) {
	g.Row.Purpose = store.ProofMatch
	if winner.Name != start.Name { // a build keeps its name on resuming, but not its folder
		g.Row.A, g.Row.B = cmp.Or(g.Row.A, winner.Name), cmp.Or(g.Row.B, start.Name)
	}
	result, isStored, err := load(ctx, g.DB, g.Row, winner, start)
	if err == nil && !isStored {
		_, openings = openings.Split()
		result, err = g.play(ctx, NewConfig(winner, start, g.Games, openings), g.Time, "Confirming")
		if err == nil && g.DB != nil {
			err = Save(ctx, g.DB, g.Row, winner, start, result)
		}
	}
	if err != nil {
		return Proof{}, result, err
	}
	return Proof{Kept: isProof(result.Pentanomial), Trial: newTrial(1, result)}, result, nil
}

// StoredProof returns the confirming match among those of a run, or a nil proof. A match does not store its Share, which is left 0.
func StoredProof(matches []store.Match) (*Proof, store.Match) {
	for _, m := range slices.Backward(matches) {
		if m.Purpose == store.ProofMatch {
			result := Result{Wins: m.Wins, Draws: m.Draws, Losses: m.Losses, Pentanomial: m.Pairs}
			return &Proof{Kept: isProof(m.Pairs), Trial: newTrial(0, result)}, m
		}
	}
	return nil, store.Match{}
}

func isProof(p Pentanomial) bool { return 2*p.Pairs() >= fewestGames && p.PValue() <= significance }

func (g Gate) play(ctx context.Context, config Config, limit time.Duration, stage string) (Result, error) {
	began, reporter := time.Now(), run.ReporterOf(ctx)
	config.Threads, config.OnProgress = g.Threads, g.OnProgress
	if g.OnProgress == nil {
		reporter.NextStage()
		config.OnProgress = func(r Result) {
			done := float64(r.Games()) / float64(config.Games)
			if g.Time > 0 {
				done = max(done, time.Since(began).Seconds()/limit.Seconds())
			}
			reporter.Progress(done, "%s: %s", stage, r.Standing())
		}
	}
	played := 0
	config.OnGame = func(game Game) (err error) {
		played++
		if g.OnGame != nil {
			err = g.OnGame(game)
		}
		if err == nil && g.Time > 0 && played%2 == 0 && played >= fewestGames && time.Since(began) > limit {
			return errEnough
		}
		return err
	}
	return Run(ctx, config)
}
