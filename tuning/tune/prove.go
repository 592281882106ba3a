package tune

import (
	"cmp"
	"context"

	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
)

// mostProofGames ends a match that has more time than it can use.
const mostProofGames = 20_000

// prove puts the fit through the gate, and makes the report that of the weights that
// pass: the fit, a part of it, or the start.
func (r *Report) prove(ctx context.Context) (err error) {
	c := r.config
	gate := match.Gate{Games: mostProofGames, Time: cmp.Or(c.ProveTime, DefaultProveTime), Threads: c.Threads}
	nodes, openings := cmp.Or(c.ProveNodes, DefaultProveNodes), selfplay.Openings{Book: c.Book, Seed: run.SeedOrFresh(c.Seed)}
	start, winner := player.ForTraining(r.start, nodes), player.ForTraining(r.weights, nodes)
	var proof match.Proof
	if c.Step != nil {
		proof, _, err = gate.Confirm(ctx, start, winner, openings)
	} else {
		run.ReporterOf(ctx).Notef("games against %s choose how much of the fit to take, in %v; --step sets that without games", r.From, gate.Time)
		proof, winner, err = gate.Prove(ctx, start, func(share float64) (player.Player, error) {
			return player.ForTraining(r.start.Toward(r.weights, share), nodes), nil
		}, openings)
	}
	if err != nil {
		return err
	}
	r.Proof = &ProofOfFit{proof, nodes, openings.Seed}
	if proof.Kept {
		r.Step *= proof.Share
		return r.moveTo(ctx, winner.Weights)
	}
	err = r.moveTo(ctx, r.start.Clone()) // a copy, since it is given a provenance
	r.weights, r.Step = r.start, 0
	return err
}

// ProofOfFit is a proof, with what it takes to play it again.
type ProofOfFit struct {
	match.Proof
	Nodes int    `json:"nodes"`
	Seed  uint64 `json:"seed,string"`
}
