package match

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
)

// Pairing names two players that play a match, by their places in a list.
type Pairing struct{ A, B int }

// Tournament is a set of matches that are played side by side: one pair of games
// of each pairing in turn, so that it is balanced wherever it stops. A game's index
// says who plays it and from which opening, whatever the number of Games. So a
// tournament can be resumed, and made longer.
//
// A pair that repeats a game of its match shows nothing new, so it does not count.
type Tournament struct {
	Players  []player.Player
	Pairings []Pairing
	// Games is the most games of each pairing. An odd number is rounded up.
	Games int
	// Opening, Rules, Threads, AllowFaults and Pool are as in a [Config]. Each pair has an
	// index, and so an opening, of its own, which keeps the matches independent.
	Opening     func(ctx context.Context, index int) (openings.Opening, error)
	Rules       selfplay.Rules
	Threads     int
	AllowFaults bool
	Pool        *player.Pool
	// SPRT, if set, ends each match at its own verdict.
	SPRT *SPRT
	// OnGame, if set, gets each game that is played and counts, in order, on the
	// goroutine that called Run. Its error ends the tournament.
	OnGame func(Game) error

	results    []Result
	counted    map[int]bool    // by the index of the game
	halves     map[int]Game    // games that wait for the other of their pair, by its index
	digests    map[uint64]bool // of the games that count
	repeats    int             // pairs that did not count
	lastFaults map[int]error   // by player
}

// errEnough is OnGame's way to end a match early and in order.
var errEnough = errors.New("enough games have been played")

// Length returns the most games that the tournament can have.
func (t *Tournament) Length() int { return (t.Games + 1) / 2 * 2 * len(t.Pairings) }

// PairingOf returns the place in Pairings of the game with an index.
func (t *Tournament) PairingOf(index int) int { return index / 2 % len(t.Pairings) }

// playersOf returns the sides A and B of the game with an index.
func (t *Tournament) playersOf(index int) [2]player.Player {
	pairing := t.Pairings[t.PairingOf(index)]
	return [2]player.Player{t.Players[pairing.A], t.Players[pairing.B]}
}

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
		t.results = make([]Result, len(t.Pairings))
		t.counted, t.halves, t.digests, t.lastFaults = map[int]bool{}, map[int]Game{}, map[uint64]bool{}, map[int]error{}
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
	t.countPair(p)
	return true
}

// forget drops all games that have been counted.
func (t *Tournament) forget() { t.results, t.counted, t.repeats = nil, nil, 0 }

func (t *Tournament) countPair(p pair) {
	first, second := t.digest(&p[0]), t.digest(&p[1])
	if t.digests[first] || t.digests[second] {
		t.repeats++
		return
	}
	t.digests[first], t.digests[second] = true, true
	pairing := t.PairingOf(p[0].Index)
	t.results[pairing].add(p)
	for _, game := range p {
		if side := game.Faulty(); side >= 0 {
			t.lastFaults[[2]int{t.Pairings[pairing].A, t.Pairings[pairing].B}[side]] = game.Stats.Fault
		}
	}
}

// digest identifies a game by its players, the position after its opening, and the moves from there.
func (t *Tournament) digest(game *Game) uint64 {
	hash := fnv.New64a()
	fmt.Fprint(hash, t.PairingOf(game.Index), game.Index%2, game.Until(game.Opening).Position().Hash(), game.Moves[game.Opening:])
	return hash.Sum64()
}

// Run plays the games that have not been counted. Under limits of depth and nodes,
// neither they nor the points at which an SPRT stops depend on the number of threads.
func (t *Tournament) Run(ctx context.Context) error {
	if err := t.validate(); err != nil {
		return err
	}
	if err := t.checkFaults(graceGames); err != nil {
		return err
	}
	searchers := t.Pool
	if searchers == nil {
		searchers = &player.Pool{MaxIdle: t.maxIdle()}
		defer searchers.Close()
	}
	if err := t.startAll(ctx, searchers); err != nil {
		return err
	}
	err := pool.InOrder(ctx, t.Threads, t.duePairs, func(ctx context.Context, _ int, due duePair) (pair, error) {
		return t.playPair(ctx, searchers, due)
	}, t.keep)
	if err != nil && err != errEnough {
		return err
	}
	return t.checkFaults(0)
}

// maxIdle keeps every player running between its games, as far as half of the memory allows.
func (t *Tournament) maxIdle() int {
	const usualMB, most = 64, 256
	largestMB := usualMB
	for _, p := range t.Players {
		largestMB = max(largestMB, p.HashMB)
	}
	threads := pool.Size(t.Threads)
	return max(2*threads, min(len(t.Players)*threads, sysmem.MaxTableMB()/2/largestMB, most))
}

func (t *Tournament) validate() error {
	switch {
	case len(t.Pairings) == 0 || t.Opening == nil:
		return errors.New("a match needs two players and openings")
	case t.Games < 1 || t.Threads < 0:
		return errors.New("a match needs at least one game and one thread")
	}
	for _, p := range t.Pairings {
		if err := p.validate(len(t.Players)); err != nil {
			return err
		}
	}
	custom := map[string]bool{}
	for _, p := range t.Players {
		if p.New != nil && custom[p.Name] {
			return fmt.Errorf("two players with searchers of their own are both called %q", p.Name)
		}
		custom[p.Name] = custom[p.Name] || p.New != nil
	}
	if t.SPRT != nil {
		return t.SPRT.Validate()
	}
	return nil
}

func (p Pairing) validate(players int) error {
	if p.A == p.B || min(p.A, p.B) < 0 || max(p.A, p.B) >= players {
		return fmt.Errorf("the pairing %v is not of two among %d players", p, players)
	}
	return nil
}

// startAll starts each player once, or the last might prove to be missing only after hours.
func (t *Tournament) startAll(ctx context.Context, searchers *player.Pool) error {
	for i, p := range t.Players {
		searcher, err := searchers.Get(ctx, p)
		if err != nil && len(t.Players) == 2 {
			return fmt.Errorf("side %c: %w", "AB"[i], err)
		} else if err != nil {
			return fmt.Errorf("player %d: %w", i+1, err)
		}
		searcher.Release()
	}
	return nil
}

// duePair is a pair, with those of its games that are yet to be played.
type duePair struct {
	index int
	games [2]bool
}

func (t *Tournament) duePairs(yield func(duePair) bool) {
	open := len(t.Pairings) // an SPRT can end them all long before the last index
	for index := 0; index < t.Length()/2 && open > 0; index++ {
		if t.isDecided(t.PairingOf(2 * index)) {
			open--
			continue
		}
		open = len(t.Pairings)
		due := duePair{index, [2]bool{!t.counted[2*index], !t.counted[2*index+1]}}
		if due.games != [2]bool{} && !yield(due) {
			return
		}
	}
}

func (t *Tournament) isDecided(pairing int) bool {
	return t.SPRT != nil && t.SPRT.Verdict(t.Result(pairing).Pentanomial) != Undecided
}

// isOver reports whether nothing is left to play.
func (t *Tournament) isOver() bool {
	for range t.duePairs {
		return t.checkFaults(graceGames) != nil
	}
	return true
}

// keep counts the games of a pair, unless a verdict came while they were played.
func (t *Tournament) keep(p pair) error {
	pairing := t.PairingOf(p[0].Index)
	if t.isDecided(pairing) {
		return nil
	}
	repeats := t.repeats
	var fresh []Game
	for _, game := range p {
		if t.Count(game) {
			fresh = append(fresh, game)
		}
	}
	for _, game := range fresh {
		if t.OnGame != nil && t.repeats == repeats {
			if err := t.OnGame(game); err != nil {
				return err
			}
		}
	}
	return t.checkPairing(pairing, graceGames)
}

// checkFaults returns a [FaultError] if a match has too many faults for its games, or for atLeast if that is more.
func (t *Tournament) checkFaults(atLeast int) error {
	for pairing := range t.Pairings {
		if err := t.checkPairing(pairing, atLeast); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tournament) checkPairing(pairing, atLeast int) error {
	r := t.Result(pairing)
	if t.AllowFaults || !r.isBroken(max(r.Games(), atLeast)) {
		return nil
	}
	worse, faults := t.Pairings[pairing].A, r.A.Faults
	if r.B.total() > r.A.total() {
		worse, faults = t.Pairings[pairing].B, r.B.Faults
	}
	return &FaultError{t.Players[worse].Label(), faults, r.Games(), t.lastFaults[worse]}
}
