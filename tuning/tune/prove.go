package tune

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/dataset"
)

const (
	// choosingShare of the time may go to choosing a step. The rest, and what that
	// leaves unspent, confirms the choice.
	choosingShare = 0.4
	// mostProofGames ends a match that has more time than it can use.
	mostProofGames = 20_000
)

// Proof is what play says of a fit.
type Proof struct {
	match.Proof
	// Share is how much of the fit's change the confirming match was played with.
	Share  float64 `json:"share"`
	Nodes  int     `json:"nodes"`
	Seed   uint64  `json:"seed,string"`
	Trials []Trial `json:"trials"`
}

// Trial is one of the matches that chose.
type Trial struct {
	Share    float64 `json:"share"`
	Elo      float64 `json:"elo"`
	EloError float64 `json:"elo_error"`
	Games    int     `json:"games"`
}

// prove puts the fit through the gate, and makes the report that of the weights that
// pass: the fit, a part of it, or the start. After an error it is still that of the fit.
func (r *Report) prove(ctx context.Context) error {
	meter, c := run.ReporterOf(ctx), r.config
	how := struct {
		Time     time.Duration
		Nodes    int
		Openings selfplay.Openings
	}{cmp.Or(c.ProveTime, DefaultProveTime), cmp.Or(c.ProveNodes, DefaultProveNodes), selfplay.Openings{Book: c.Book, Seed: run.SeedOrFresh(c.Seed)}}
	began, stage := time.Now(), ""
	gate := match.Gate{Games: mostProofGames, Time: max(time.Duration(choosingShare*float64(how.Time)), 1), Threads: r.config.Threads}
	gate.OnProgress = func(standing match.Result) {
		meter.Progress(float64(time.Since(began))/float64(how.Time), "%s: %s", stage, standing.Standing())
	}
	start, winner := player.ForTraining(r.start, how.Nodes), player.Player{}
	trials, err := gate.Choose(ctx, start, func(share float64) (player.Player, error) {
		winner, stage = player.ForTraining(r.start.Toward(r.weights, share), how.Nodes), "Trying "+part(share)
		return winner, nil
	}, how.Openings)
	if err != nil {
		return err
	}
	proof := &Proof{Share: trials[len(trials)-1].Share, Nodes: how.Nodes, Seed: how.Openings.Seed}
	for _, t := range trials {
		proof.Trials = append(proof.Trials, Trial{t.Share, t.Elo, t.EloError, t.Games})
	}
	// Even if no step has held, the last gets its fresh games: they give the figure to report.
	gate.Time, stage = max(how.Time-time.Since(began), 1), "Confirming "+part(proof.Share)
	if proof.Proof, _, err = gate.Confirm(ctx, start, winner, how.Openings); err != nil {
		return err
	}
	if r.Proof, r.Step = proof, r.Step*proof.Share; proof.Kept {
		err = r.moveTo(ctx, winner.Weights)
	} else {
		err = r.moveTo(ctx, r.start.Clone())
		r.weights, r.Step = r.start, 0
	}
	if warning := dataset.BookWarning(how.Openings.Book, proof.Games); warning != "" {
		meter.Warnf("%s", warning)
	}
	return err
}

func part(share float64) string { return match.Trial{Share: share}.Part() }

// Verdict says in a sentence how far the result can be trusted.
func (r *Report) Verdict() string {
	switch p := r.Proof; {
	case r.weights == nil:
		return "unproved: a lower loss can play worse; export it, and play the engine against its old self with 'farsight match'"
	case p == nil:
		return "unproved: a lower loss can play worse; add --prove to let games decide"
	case p.Kept:
		return fmt.Sprintf("%s is kept: %+.0f ± %.0f Elo against the start in %d fresh games", part(p.Share), p.Elo, p.EloError, p.Games)
	default:
		return fmt.Sprintf("the start stays: %s gave %+.0f ± %.0f Elo in %d fresh games, which proves no gain", part(p.Share), p.Elo, p.EloError, p.Games)
	}
}
