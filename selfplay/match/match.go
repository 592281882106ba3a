// Package match measures one player against another. [Run] plays each opening
// twice, with the colours swapped. [Pentanomial] turns those pairs into Elo, and
// [SPRT] says when enough of them have been played. A [Tournament] plays several
// matches side by side, and [Rate] fits one rating for each player to them all.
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
	workers := slices.Repeat([]worker{{rules: config.Rules, sides: [2]*Side{&config.A, &config.B}}}, pool.Size(config.Threads))
	defer dismiss(workers)
	err = pool.InOrder(ctx, config.Threads, pool.Numbers((config.Games+1)/2),
		func(ctx context.Context, thread, index int) (pair, error) {
			return workers[thread].playPair(ctx, config.Opening, index, [2]bool{true, true})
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
