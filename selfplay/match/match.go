// Package match measures one player against another. [Run] plays each opening
// twice, with the colours swapped. [Pentanomial] turns those pairs into Elo, and
// [SPRT] says when enough of them have been played. A [Tournament] plays several
// matches side by side, and [Rate] fits one rating for each player to them all.
package match

import (
	"context"
	"fmt"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// NewConfig returns a match of two players under the default rules.
func NewConfig(a, b player.Player, games int, openings selfplay.Openings) Config {
	return Config{A: a, B: b, Games: games, Opening: openings.At, Rules: selfplay.DefaultRules()}
}

// Config describes a match. Results are from A's point of view.
type Config struct {
	A, B player.Player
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
	// AllowFaults lets any number of games be lost by crashes, stalls, illegal moves and
	// flag falls. Otherwise too many of them end the match with a [FaultError].
	AllowFaults bool
	// Pool, if set, lends the searchers, which then outlast the match.
	Pool *player.Pool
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

// colorOf returns the colour of side A, which is 0, or of side B.
func (g *Game) colorOf(side int) board.Color { return board.Color((g.Index + side) % 2) }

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
	Nodes int64
	Time  time.Duration
	Faults
}

// Games returns the number of games played.
func (r Result) Games() int { return r.Wins + r.Draws + r.Losses }

// Standing gives the Elo so far in words, such as "+12 ± 30 Elo in 400 games".
func (r Result) Standing() string {
	return fmt.Sprintf("%s in %d games", r.Pentanomial.Elo().Text(), r.Games())
}

// Run plays a match, which is a [Tournament] of two. Pairs count in the order of their
// index, whichever ends first, so under limits of depth and nodes neither the result
// nor the point at which an SPRT stops depends on the number of threads.
//
// Beside an error, which may be the context's, Run returns the result of the
// pairs that were finished.
func Run(ctx context.Context, config Config) (Result, error) {
	t := config.tournament()
	err := t.Run(ctx)
	return t.Result(0), err
}

func (c Config) tournament() *Tournament {
	t := &Tournament{
		Players: []player.Player{c.A, c.B}, Pairings: []Pairing{{A: 0, B: 1}}, Games: c.Games, Opening: c.Opening,
		Rules: c.Rules, SPRT: c.SPRT, Threads: c.Threads, AllowFaults: c.AllowFaults, Pool: c.Pool,
	}
	t.OnGame = func(game Game) (err error) {
		if c.OnGame != nil {
			err = c.OnGame(game)
		}
		if c.OnProgress != nil && game.Index%2 == 1 {
			c.OnProgress(t.Result(0))
		}
		return err
	}
	return t
}

// pair is the two games of one opening. A has White in the first.
type pair [2]Game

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
		for side, tally := range [2]*Tally{&r.A, &r.B} {
			color := p[i].colorOf(side)
			tally.Nodes += p[i].Stats.Nodes[color]
			tally.Time += p[i].Stats.Time[color]
			if p[i].Faulty() == side {
				tally.count(p[i].Ending)
			}
		}
	}
	r.Pentanomial[halfPoints]++
}
