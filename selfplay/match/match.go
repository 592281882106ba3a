// Package match measures one player against another. [Run] plays each opening
// twice, with the colours swapped. [Pentanomial] turns those pairs into Elo, and
// [SPRT] says when enough of them have been played.
package match

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/internal/sys/suspension"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

// Side is what a match needs of a player. [NewSide] makes one; fill it in yourself
// to bring a searcher of your own.
type Side struct {
	Name string
	// New makes a searcher: once for each thread, and again after it crashes,
	// stalls or moves illegally. One that is an io.Closer is closed after use.
	New         func(ctx context.Context) (search.Searcher, error)
	Limit       search.Limit
	TimeControl selfplay.TimeControl
}

// NewSide returns a player as one side of a match.
func NewSide(p player.Player) Side { return Side{p.Label(), p.Start, p.Limit, p.TimeControl} }

// NewConfig returns a match of two players under the default rules.
func NewConfig(a, b player.Player, games int, openings selfplay.Openings) Config {
	return Config{A: NewSide(a), B: NewSide(b), Games: games, Opening: openings.At, Rules: selfplay.DefaultRules()}
}

// Config describes a match. Results are from A's point of view.
type Config struct {
	A, B Side
	// Games is the most games to play. An odd number is rounded up.
	Games int
	// Opening gives the opening of the pair with an index, counted from 0.
	// Several threads call it at once.
	Opening func(ctx context.Context, index int) (openings.Opening, error)
	Rules   selfplay.Rules
	// SPRT, if set, ends the match at its first verdict.
	SPRT *SPRT
	// Threads is the number of games played at once: all cores if zero.
	Threads int
	// OnGame, if set, gets each game that counts, in order; its error ends the
	// match. OnProgress gets the standing after each pair. Both are called on
	// the goroutine that called Run.
	OnGame     func(Game) error
	OnProgress func(Result)
}

// Game is one game of a match.
type Game struct {
	data.Game
	// Index counts the games from 0. A has White in the even ones.
	Index int
	Stats selfplay.Stats
}

// Result is the standing of a match, for A.
type Result struct {
	Wins, Draws, Losses int
	Pentanomial         Pentanomial
	// A and B hold what each side spent and how it failed.
	A, B Tally
}

// Tally is one side's effort and faults. A game lost by a fault counts among
// the wins and losses too.
type Tally struct {
	Nodes                                       int64
	Time                                        time.Duration
	Crashes, Stalls, IllegalMoves, TimeForfeits int
}

// Games returns the number of games played.
func (r Result) Games() int { return r.Wins + r.Draws + r.Losses }

// Standing gives the Elo so far in words, such as "+12 ± 30 Elo in 400 games".
func (r Result) Standing() string {
	e := r.Pentanomial.Elo()
	return fmt.Sprintf("%+.0f ± %.0f Elo in %d games", e.Elo, e.Error, r.Games())
}

// Run plays a match. Pairs count in the order of their index, whichever ends
// first, so under limits of depth and nodes neither the result nor the point at
// which an SPRT stops depends on the number of threads.
//
// Beside an error, which may be the context's, Run returns the result of the
// pairs that were finished.
func Run(ctx context.Context, config Config) (result Result, err error) {
	if err := config.validate(); err != nil {
		return Result{}, err
	}
	workers := slices.Repeat([]worker{{config: &config}}, pool.Size(config.Threads))
	defer func() {
		for _, w := range workers {
			player.Close(w.players[0].Searcher, w.players[1].Searcher)
		}
	}()
	err = pool.InOrder(ctx, config.Threads, pool.Numbers((config.Games+1)/2),
		func(ctx context.Context, thread, index int) (pair, error) {
			return workers[thread].playPair(ctx, index)
		},
		func(p pair) error { return config.count(&result, p) })
	if err == errDecided {
		err = nil
	}
	return result, err
}

var errDecided = errors.New("the test has its verdict")

func (c *Config) validate() error {
	switch {
	case c.A.New == nil || c.B.New == nil || c.Opening == nil:
		return errors.New("a match needs two sides and openings")
	case c.Games < 1 || c.Threads < 0:
		return errors.New("a match needs at least one game and one thread")
	case c.SPRT != nil:
		return c.SPRT.Validate()
	}
	return nil
}

// pair is the two games of one opening. A has White in the first.
type pair [2]Game

func (c *Config) count(result *Result, p pair) (err error) {
	result.add(p)
	for _, game := range p {
		if c.OnGame != nil && err == nil {
			err = c.OnGame(game)
		}
	}
	if c.OnProgress != nil {
		c.OnProgress(*result)
	}
	if err == nil && c.SPRT != nil && c.SPRT.Verdict(result.Pentanomial) != Undecided {
		return errDecided
	}
	return err
}

func (r *Result) add(p pair) {
	halfPoints := 0
	for i, colorOfA := range [2]board.Color{board.White, board.Black} {
		switch p[i].Result {
		case board.Draw:
			r.Draws++
			halfPoints++
		case board.WinFor(colorOfA):
			r.Wins++
			halfPoints += 2
		default:
			r.Losses++
		}
		r.A.add(&p[i], colorOfA)
		r.B.add(&p[i], colorOfA.Other())
	}
	r.Pentanomial[halfPoints]++
}

func (t *Tally) add(game *Game, color board.Color) {
	t.Nodes += game.Stats.Nodes[color]
	t.Time += game.Stats.Time[color]
	if game.Result == board.WinFor(color) {
		return
	}
	switch game.Ending {
	case data.Crash:
		t.Crashes++
	case data.Stall:
		t.Stalls++
	case data.IllegalMove:
		t.IllegalMoves++
	case data.TimeForfeit:
		t.TimeForfeits++
	}
}

// worker plays pairs on one thread, with searchers of its own.
type worker struct {
	config  *Config
	players [2]selfplay.Player // A and B; a nil Searcher has yet to be made
}

func (w *worker) playPair(ctx context.Context, index int) (p pair, err error) {
	opening, err := w.config.Opening(ctx, index)
	if err != nil {
		return p, err
	}
	for white := 0; white < len(p) && err == nil; white++ {
		p[white].Index = 2*index + white
		for again := true; again && err == nil; {
			again, err = w.play(ctx, &p[white], white, opening)
		}
	}
	return p, err
}

// play plays a game, and reports whether it has to be played again because we were
// suspended while time counted.
func (w *worker) play(ctx context.Context, game *Game, white int, opening openings.Opening) (again bool, err error) {
	if err := w.seat(ctx); err != nil {
		return false, err
	}
	awake, black := suspension.Now(), 1-white
	game.Game, game.Stats, err = selfplay.Play(ctx, w.players[white], w.players[black], opening, w.config.Rules)
	switch {
	case err != nil:
		return false, err
	case game.Stats.Fault == nil:
		return awake.Passed() && slices.ContainsFunc(w.players[:], isTimed), nil
	case game.Ending != data.TimeForfeit: // a slow engine is still sound
		loser := white
		if game.Result == board.WhiteWins {
			loser = black
		}
		player.Close(w.players[loser].Searcher)
		w.players[loser].Searcher = nil
	}
	return (game.Ending == data.TimeForfeit || game.Ending == data.Stall) && awake.Excuses(), nil
}

func isTimed(p selfplay.Player) bool { return p.TimeControl.Base > 0 || p.Limit.Time > 0 }

// seat makes the searchers that are lacking.
func (w *worker) seat(ctx context.Context) error {
	for i, side := range [2]*Side{&w.config.A, &w.config.B} {
		if w.players[i].Searcher != nil {
			continue
		}
		searcher, err := side.New(ctx)
		if err != nil {
			return fmt.Errorf("side %c: %w", "AB"[i], err)
		}
		w.players[i] = selfplay.Player{Name: side.Name, Searcher: searcher, Limit: side.Limit, TimeControl: side.TimeControl}
	}
	return nil
}
