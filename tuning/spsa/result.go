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
	// Paths has the course of each parameter, up to the value that the tuning proposed.
	Paths []Path `json:"paths"`
	// HeldOut is nil but for a finished run by Blunders.
	HeldOut *HeldOut `json:"held_out"`
	// Proof is nil if none was asked for, no value has changed, or the run was interrupted.
	Proof *Proof `json:"proof"`
	// Parameters have the values that passed the gate, and Player plays with them.
	Parameters []player.Parameter `json:"-"`
	Player     player.Player      `json:"-"`
}

// Path is the course of one parameter.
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

// Proof is the gate's confirming match, which was played with Share of the change.
type Proof struct {
	match.Proof
	Share float64 `json:"share"`
}

const (
	// choosingShare of the gate's time, or as much of the confirming match's games for
	// each try, goes to choosing how much of the change to take.
	choosingShare = 0.25
	// Without a limit of time, the confirming match has a game for each step of two.
	fewestProofGames, mostProofGames = 20, 20_000
)

// gate returns the gate with all its games and time.
func (c *course) gate() match.Gate {
	gate := match.Gate{Threads: c.Threads, Games: min(max(c.tuner.steps, fewestProofGames), mostProofGames)}
	switch {
	case c.ProofGames != nil:
		gate.Games = *c.ProofGames
	case c.Games == 0:
		gate.Games = mostProofGames
		fallthrough
	case c.Time > 0:
		gate.Time = max(c.Time-time.Since(c.origin), time.Duration(closingShare*float64(c.Time))/2, 1)
	}
	return gate
}

// prove puts the tuned values through the gate.
func (c *course) prove(ctx context.Context) error {
	gate, began := c.gate(), time.Now()
	if gate.Games == 0 || slices.Equal(c.toward(1), c.Parameters) {
		return nil
	}
	var candidate player.Player
	var stage string
	done := func(match.Result) float64 { return 0 }
	gate.OnGame = func(game match.Game) error { return FaultIn(game, [2]player.Player{candidate, c.Player}) }
	gate.OnProgress = func(r match.Result) {
		share := done(r)
		if gate.Time > 0 {
			share = max(share, float64(time.Since(began))/float64(gate.Time))
		}
		c.show(1-closingShare*(1-share), "%s: %s", stage, r.Standing())
	}
	choosing, confirming := gate, gate
	if choosing.Games = max(int(choosingShare*float64(gate.Games)), fewestProofGames); gate.Time > 0 {
		choosing.Time = max(time.Duration(choosingShare*float64(gate.Time)), 1)
	}
	trials, err := choosing.Choose(ctx, c.Player, func(share float64) (_ player.Player, err error) {
		stage = "Trying " + match.Trial{Share: share}.Part()
		candidate, err = c.Player.With(c.toward(share)...)
		return candidate, err
	}, c.openings(forChoosing))
	if err != nil {
		return err
	}
	choice := trials[len(trials)-1]
	stage, done = "Confirming "+choice.Part(), func(r match.Result) float64 { return float64(r.Games()) / float64(gate.Games) }
	if gate.Time > 0 {
		confirming.Time = max(gate.Time-time.Since(began), 1)
	}
	proof, result, err := confirming.Confirm(ctx, c.Player, candidate, c.openings(forConfirming))
	if err != nil {
		return err
	}
	c.proof = &Proof{proof, choice.Share}
	return c.saveMatch(ctx, candidate, result)
}

func (c *course) saveMatch(ctx context.Context, candidate player.Player, result match.Result) error {
	stored, err := c.DB.Matches(ctx, c.run) // by a run that was killed just after this
	if err != nil || slices.ContainsFunc(stored, func(m store.Match) bool { return m.Pairs == result.Pentanomial }) {
		return err
	}
	_, err = c.DB.SaveMatch(ctx, store.Match{
		Run: c.run, A: candidate.String(), B: c.Player.String(), Limit: c.Player.LimitText(), Pairs: result.Pentanomial,
		Wins: result.Wins, Draws: result.Draws, Losses: result.Losses, Elo: c.proof.Elo, EloError: c.proof.EloError,
	})
	return err
}

// finish makes the result, and ends the run unless it was interrupted.
func (c *course) finish(ctx context.Context, interruption error) (r *Result, err error) {
	r = &Result{Run: c.run, Seed: c.Seed, Objective: c.Objective, Steps: len(c.leads), Seconds: c.seconds(), HeldOut: c.heldOut, Proof: c.proof}
	if r.Paths, err = c.paths(ctx); err != nil {
		return nil, err
	}
	switch {
	case c.proof == nil:
		r.Parameters = c.toward(1)
	case c.proof.Kept:
		r.Parameters = c.toward(c.proof.Share)
	default:
		r.Parameters = c.Parameters
	}
	if r.Player, err = c.Player.With(r.Parameters...); err != nil {
		return nil, err
	}
	if interruption != nil {
		return r, interruption
	}
	if c.Save != nil {
		if err := c.Save(r); err != nil {
			return r, err
		}
	}
	return r, c.DB.FinishRun(ctx, c.run)
}

func (c *course) paths(ctx context.Context) (paths []Path, err error) {
	stored, err := c.DB.SPSAPaths(ctx, c.run)
	for i, p := range c.toward(1) {
		b := c.tuner.beliefs[i]
		path := Path{Name: p.Name, Start: b.Value, Tuned: p.Value, Low: rounded(p, b.low), High: rounded(p, b.high), State: b.state(c.tuner.values[i], c.tuner.steps)}
		if i < len(stored) {
			for _, point := range stored[i] {
				path.Values = append(path.Values, point.Value)
			}
		}
		paths = append(paths, path)
	}
	return paths, err
}
