package match

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// Pairing names two sides that play a match, by their places in a list.
type Pairing struct{ A, B int }

// Tournament is a set of matches that are played side by side: one pair of games
// of each pairing in turn, so that it is balanced wherever it stops. A game's index
// says who plays it and from which opening, whatever the number of Games. So a
// tournament can be resumed, and made longer.
type Tournament struct {
	Sides    []Side
	Pairings []Pairing
	// Games is the most games of each pairing. An odd number is rounded up.
	Games int
	// Opening, Rules and Threads are as in a [Config]. Each pair has an index,
	// and so an opening, of its own, which keeps the matches independent.
	Opening func(ctx context.Context, index int) (openings.Opening, error)
	Rules   selfplay.Rules
	// SPRT, if set, ends each match at its own verdict.
	SPRT    *SPRT
	Threads int
	// OnGame, if set, gets each game that is played and counts, in order, on the
	// goroutine that called Run. Its error ends the tournament.
	OnGame func(Game) error

	results []Result
	counted map[int]bool // by the index of the game
	halves  map[int]Game // games that wait for the other of their pair, by its index
}

// Length returns the most games that the tournament can have.
func (t *Tournament) Length() int { return (t.Games + 1) / 2 * 2 * len(t.Pairings) }

// PairingOf returns the place in Pairings of the game with an index.
func (t *Tournament) PairingOf(index int) int { return index / 2 % len(t.Pairings) }

// Result returns the standing of the match at a place in Pairings, by its whole pairs.
func (t *Tournament) Result(pairing int) Result {
	if t.results == nil {
		return Result{}
	}
	return t.results[pairing]
}

// Count takes in a game that was played before, so that Run leaves it out. It
// reports false for one that is counted already or lies beyond the tournament.
func (t *Tournament) Count(game Game) bool {
	if game.Index < 0 || game.Index >= t.Length() || t.counted[game.Index] {
		return false
	}
	if t.results == nil {
		t.results, t.counted, t.halves = make([]Result, len(t.Pairings)), map[int]bool{}, map[int]Game{}
	}
	t.counted[game.Index] = true
	other, found := t.halves[game.Index/2]
	if !found {
		t.halves[game.Index/2] = game
		return true
	}
	delete(t.halves, game.Index/2)
	var p pair
	p[game.Index%2], p[other.Index%2] = game, other
	t.results[t.PairingOf(game.Index)].add(p)
	return true
}

// Run plays the games that have not been counted. Under limits of depth and nodes,
// neither they nor the points at which an SPRT stops depend on the number of threads.
func (t *Tournament) Run(ctx context.Context) error {
	if err := t.validate(); err != nil {
		return err
	}
	if err := t.rollCall(ctx); err != nil {
		return err
	}
	workers := slices.Repeat([]worker{{rules: t.Rules}}, pool.Size(t.Threads))
	defer dismiss(workers)
	return pool.InOrder(ctx, t.Threads, t.duePairs, func(ctx context.Context, thread int, due duePair) (pair, error) {
		w, pairing := &workers[thread], t.Pairings[t.PairingOf(2*due.index)]
		w.changeSides([2]*Side{&t.Sides[pairing.A], &t.Sides[pairing.B]})
		p, err := w.playPair(ctx, t.Opening, due.index, due.games)
		if err != nil {
			err = fmt.Errorf("%s against %s: %w", w.sides[0].Name, w.sides[1].Name, err)
		}
		return p, err
	}, t.keep)
}

func (t *Tournament) validate() error {
	if len(t.Pairings) == 0 {
		return errors.New("a tournament needs a pairing")
	}
	for _, p := range t.Pairings {
		if err := p.validate(len(t.Sides)); err != nil {
			return err
		}
		config := Config{A: t.Sides[p.A], B: t.Sides[p.B], Games: t.Games, Opening: t.Opening, SPRT: t.SPRT, Threads: t.Threads}
		if err := config.validate(); err != nil {
			return err
		}
	}
	return nil
}

func (p Pairing) validate(players int) error {
	if p.A == p.B || min(p.A, p.B) < 0 || max(p.A, p.B) >= players {
		return fmt.Errorf("the pairing %v is not of two among %d players", p, players)
	}
	return nil
}

// rollCall starts each side once, or the last might prove to be missing only after hours.
func (t *Tournament) rollCall(ctx context.Context) error {
	for i, side := range t.Sides {
		if side.New == nil {
			continue // it is in no pairing
		}
		searcher, err := side.New(ctx)
		if err != nil {
			return fmt.Errorf("player %d: %w", i+1, err)
		}
		player.Close(searcher)
	}
	return nil
}

// duePair is a pair, with those of its games that are yet to be played.
type duePair struct {
	index int
	games [2]bool
}

func (t *Tournament) duePairs(yield func(duePair) bool) {
	for index := range t.Length() / 2 {
		due := duePair{index, [2]bool{t.isDue(2 * index), t.isDue(2*index + 1)}}
		if due.games != [2]bool{} && !yield(due) {
			return
		}
	}
}

func (t *Tournament) isDue(index int) bool {
	if t.SPRT != nil && t.SPRT.Verdict(t.Result(t.PairingOf(index)).Pentanomial) != Undecided {
		return false
	}
	return !t.counted[index]
}

// keep counts the games of a pair, unless a verdict came while they were played.
func (t *Tournament) keep(p pair) error {
	for _, game := range p {
		if t.isDue(game.Index) && t.Count(game) && t.OnGame != nil {
			if err := t.OnGame(game); err != nil {
				return err
			}
		}
	}
	return nil
}
