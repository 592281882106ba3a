package train

import (
	"math"
	"time"
)

const (
	// Weak weights learn much from few games, and good ones little from many. So
	// each generation is larger than the last, up to a size that keeps them coming.
	firstGames = 300
	growth     = 1.7
	mostGames  = 40000

	// The match that proves a candidate has one game for this many that were played.
	gamesPerMatchGame           = 16
	fewestMatchGames, mostMatch = 20, 600

	// leastGames are played in a generation however late it is.
	leastGames = 20

	// closingShare of a run's time, up to longestClosing, is kept for measuring
	// the result, and firstOverhead for the first fit and match. Trained weights get
	// provingShare, however long that is, since a small gain takes many games to prove.
	closingShare   = 0.04
	provingShare   = 0.12
	longestClosing = 90 * time.Second
	firstOverhead  = 2 * time.Second
)

// games returns the size of a generation, counted from 1, if time allows.
func (c *Config) games(generation int) int {
	if c.Games > 0 {
		return c.Games
	}
	return int(min(firstGames*math.Pow(growth, float64(generation-1)), mostGames))
}

// matchGames returns the size of the match after a generation of that many games.
func matchGames(games int) int {
	return min(max(games/gamesPerMatchGame, fewestMatchGames), mostMatch)
}

// A plan says how much of a generation to play.
type plan struct {
	games    int
	deadline time.Duration // of the run's time; no game starts after it
	isLast   bool
}

func (p plan) wants(index int, now time.Duration) bool {
	return index < p.games && (now < p.deadline || index < leastGames)
}

// plan fits the next generation into the time left, going by the pace of the
// last. If there would be no room for a worthwhile one after it, it is the last
// and takes all the time.
func (c *Config) plan(done *state) plan {
	next := done.Done + 1
	p := plan{games: c.games(next), deadline: math.MaxInt64, isLast: next == c.Generations}
	if c.Time == 0 {
		return p
	}
	end := c.Time - min(time.Duration(closingShare*float64(c.Time)), longestClosing)
	if c.isTrained() {
		end = c.Time - time.Duration(provingShare*float64(c.Time))
	}
	lastFit := time.Duration(growth * float64(done.Fitting))
	if c.Method.Rescores() {
		lastFit *= 2 // see trainer.candidate
	}
	left := float64(end - done.Elapsed - max(lastFit, firstOverhead))
	const playing = 1 / (1 + 1.0/gamesPerMatchGame) // the share of it that is not the match
	p.deadline = done.Elapsed + time.Duration(left*playing)

	const worthwhile = 0.6 // of a generation's full size
	needed := float64(done.PerGame)*(float64(p.games)+worthwhile*float64(c.games(next+1)))/playing + float64(done.Fitting)
	if needed > left && !p.isLast {
		p.isLast = true
		if c.Games == 0 {
			p.games = math.MaxInt
		}
	}
	return p
}

// share estimates how much of the run is done, with this many games of the next
// generation played.
func (c *Config) share(done *state, games int, now time.Duration) (share float64) {
	if c.Time > 0 {
		share = float64(now) / float64(c.Time)
	}
	if c.Generations > 0 {
		share = max(share, (1-closingShare)*float64(done.Played+games)/c.allGames())
	}
	return share
}

// allGames adds up the generations. It is asked after every game, so it takes
// those that have stopped growing in one step.
func (c *Config) allGames() (all float64) {
	generation := 1
	for ; generation < c.Generations && c.games(generation) < c.games(generation+1); generation++ {
		all += float64(c.games(generation))
	}
	return all + float64(c.Generations-generation+1)*float64(c.games(generation))
}
