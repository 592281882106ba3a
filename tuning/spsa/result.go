package spsa

import (
	"context"
	"slices"
	"time"

	"github.com/farsight/farsight/data/store"

	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay/match"
)

// Result is what a run achieved.
type Result struct {
	Run       int64     `json:"run"`
	Seed      uint64    `json:"seed,string"`
	Objective Objective `json:"objective"`
	Steps     int       `json:"steps"`
	Seconds   float64   `json:"seconds"`
	// Paths has the history of each parameter, up to the value that the tuning proposed.
	Paths []Path `json:"paths"`
	// HeldOut is nil but for a finished run by Blunders.
	HeldOut *HeldOut `json:"held_out"`
	// Proof is nil if none was asked for, no value has changed, or the run was interrupted.
	Proof *match.Proof `json:"proof"`
	// Parameters have the values that passed the gate, and Player plays with them, unless
	// they are of a source.
	Parameters []player.Parameter `json:"-"`
	Player     player.Player      `json:"-"`
	// Values has those values by name.
	Values map[string]float64 `json:"parameters"`
	// Out and WeightsOut are the files that were written.
	Out        string `json:"out,omitempty"`
	WeightsOut string `json:"weights_out,omitempty"`
	// Patch is nil but for a run with a [Source].
	*Patch

	interrupted bool
}

// Path is the history of one parameter.
type Path struct {
	Name  string  `json:"name"`
	Start float64 `json:"start"`
	Tuned float64 `json:"tuned"`
	// Low and High bound the best value with a chance of 95%, if strength has one peak.
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	State State   `json:"state"`
	// Values has the start, and the value after each round of steps.
	Values []float64 `json:"values"`
}

// Without a limit of time, the confirming match has a game for each step of two.
const fewestProofGames, mostProofGames = 20, 20_000

// gate returns the gate with all its games and time.
func (r *tuningRun) gate() match.Gate {
	gate := match.Gate{DB: r.DB, Row: store.Match{Run: r.run.ID}, Threads: r.Threads, Games: min(max(r.tuner.steps, fewestProofGames), mostProofGames)}
	switch {
	case r.ProofGames != nil:
		gate.Games = *r.ProofGames
	case r.Games == 0:
		gate.Games = mostProofGames
		fallthrough
	case r.Time > 0:
		gate.Time = max(r.Time-time.Since(r.origin), time.Duration(closingShare*float64(r.Time))/2, 1)
	}
	return gate
}

// prove puts the tuned values through the gate.
func (r *tuningRun) prove(ctx context.Context) error {
	gate := r.gate()
	if gate.Games == 0 || slices.Equal(r.toward(1), r.Parameters) {
		return nil
	}
	candidate := func(share float64) (player.Player, error) { return r.candidate(ctx, r.toward(share)) }
	proof, _, err := gate.Prove(ctx, r.Player, candidate, r.openings())
	if err == nil {
		r.proof = &proof
	}
	return err
}

// result returns what the run has achieved so far.
func (r *tuningRun) result(ctx context.Context) (res *Result, err error) {
	res = &Result{Run: r.run.ID, Seed: r.run.Seed, Objective: r.Objective, Steps: len(r.results), Seconds: r.seconds(), HeldOut: r.heldOut, Proof: r.proof}
	if res.Paths, err = r.paths(ctx); err != nil {
		return nil, err
	}
	switch {
	case r.proof == nil:
		res.Parameters = r.toward(1)
	case r.proof.Kept:
		res.Parameters = r.toward(r.proof.Share)
	default:
		res.Parameters = r.Parameters
	}
	res.Values = Lines(res.Parameters).Values()
	if r.Source != nil {
		res.Patch = r.unwrittenPatch()
		return res, nil
	}
	res.Player, err = r.Player.With(res.Parameters...)
	return res, err
}

func (r *tuningRun) paths(ctx context.Context) (paths []Path, err error) {
	stored, err := r.DB.SPSAPaths(ctx, r.run.ID)
	for i, p := range r.toward(1) {
		b := r.tuner.posteriors[i]
		path := Path{Name: p.Name, Start: r.Parameters[i].Value, Tuned: p.Value, Low: rounded(p, b.low), High: rounded(p, b.high), State: b.state(r.tuner.values[i], r.tuner.steps)}
		if r.Source != nil {
			path.Low, path.High = r.taken(i, b.low), r.taken(i, b.high)
		}
		if i < len(stored) {
			for _, point := range stored[i] {
				path.Values = append(path.Values, point.Value)
			}
		}
		paths = append(paths, path)
	}
	return paths, err
}
