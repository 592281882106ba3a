package improve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/export"
)

const (
	// Of the run's time, the closing match has proofShare and the count of blunders blunderShare.
	proofShare, blunderShare = 0.27, 0.05
	// The first round has firstShare of the rest, up to longestFirst, and each
	// is longer than the one before, since its gain is harder to see.
	firstShare, growth = 0.3, 1.5
	longestFirst       = 2 * time.Minute
	// gatheringShare of a round goes to games and labels, and the rest to the gate.
	gatheringShare = 0.6
	mostMatchGames = 20_000
)

// Round is one fit and its match against the best version before it.
type Round struct {
	Round       int      `json:"round"`
	Games       int      `json:"games"`     // that the run has played, with those of its matches
	Positions   int      `json:"positions"` // that were fitted
	HoldoutLoss *float64 `json:"holdout_loss"`
	// Share is how much of the fit's change was tried last. The match is that one's.
	Share      float64 `json:"share"`
	Elo        float64 `json:"elo"`
	EloError   float64 `json:"elo_error"`
	MatchGames int     `json:"match_games"`
	Promoted   bool    `json:"promoted"`
}

func roundsEnd(total time.Duration) time.Duration {
	return time.Duration((1 - proofShare - blunderShare) * float64(total))
}

// plan returns when a round that begins now should end, and whether it is the last.
func plan(total, now time.Duration, done int) (end time.Duration, isLast bool) {
	all := float64(roundsEnd(total))
	length := min(firstShare*all, float64(longestFirst)) * math.Pow(growth, float64(done))
	if float64(now)+2*length > all {
		return time.Duration(all), true
	}
	return now + time.Duration(length), false
}

func (r *improvement) round(ctx context.Context) (err error) {
	r.writer = r.db.NewWriter()
	defer func() { err = cmp.Or(err, r.writer.Close()) }()
	end, isLast := plan(r.Time, r.now(), len(r.Rounds))
	if err := r.gather(ctx, r.now()+time.Duration(gatheringShare*float64(end-r.now()))); err != nil {
		return err
	}
	fitted, fit, err := r.fit(ctx)
	if err != nil {
		return err
	}
	candidate, trial, err := r.choose(ctx, fitted, end)
	if err != nil {
		return err
	}

	e := trial.Estimate
	record := Round{
		Round: len(r.Rounds) + 1, Games: r.played, Positions: fit.Positions,
		Share: trial.Share, Elo: e.Elo, EloError: e.EloError, MatchGames: trial.Games, Promoted: trial.Holds(),
	}
	if fit.HeldOut > 0 {
		record.HoldoutLoss = &fit.HoldoutLoss
	}
	verdict, loser := "not promoted", candidate
	if r.Last = candidate.files; record.Promoted {
		verdict, loser, r.best, r.Best, r.Last = "promoted", r.best, candidate, candidate.files, nil
	}
	if loser != r.original {
		r.shop.discard(loser.folder)
	}
	r.meter.Notef("Round %d: %d positions; %s gives %+.0f ± %.0f Elo, %s", record.Round, record.Positions, trial.Part(), e.Elo, e.EloError, verdict)
	r.Rounds, r.Closing = append(r.Rounds, record), isLast || r.now() >= roundsEnd(r.Time)
	return r.save(ctx)
}

// choose puts fitted tables through the gate, and returns the last version that it tried.
func (r *improvement) choose(ctx context.Context, fitted *export.Export, end time.Duration) (last *version, _ match.Trial, _ error) {
	gate := r.gate(end, fmt.Sprint("Round ", len(r.Rounds)+1), r.keep)
	trials, err := gate.Choose(ctx, r.inMatch(r.best), func(share float64) (player.Player, error) {
		if last != nil {
			r.shop.discard(last.folder)
		}
		tables, err := r.best.tables.Toward(fitted, share)
		if err == nil {
			last, err = r.build(ctx, tables)
		}
		if err == nil && len(r.Rounds) == 0 && share == 1 && !reflect.DeepEqual(last.files, r.original.files) {
			err = r.checkDiffers(ctx, last)
		}
		if err != nil {
			return player.Player{}, err
		}
		return r.inMatch(last), nil
	}, r.openings())
	if err != nil {
		return nil, match.Trial{}, err
	}
	return last, trials[len(trials)-1], nil
}

// gate returns one that ends at a time of the run, and hands each game to keep.
func (r *improvement) gate(end time.Duration, stage string, keep func(data.Game) error) match.Gate {
	return match.Gate{
		Games: mostMatchGames, Time: max(end-r.now(), 1), Threads: r.Threads,
		OnGame: func(game match.Game) error {
			if game.Ending == data.TimeForfeit {
				r.meter.Warnf("the engine loses games on time, which blurs the Elo; give a slower --tc, or --depth")
			} else if err := r.excuse(game.Stats.Fault); err != nil {
				return err
			}
			return keep(game.Game)
		},
		OnProgress: func(standing match.Result) { r.show("%s: %v", stage, standing.Standing()) },
	}
}
