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

	// closingShare of a run's time is kept for measuring the result. Trained weights get all
	// of it, since a small gain takes many games to prove. For others a third of it is
	// enough, within these bounds.
	closingShare                    = 0.12
	shortestClosing, longestClosing = 12 * time.Second, 90 * time.Second
	// firstOverhead is kept for the first fit and match.
	firstOverhead = 2 * time.Second
)

// closing returns the time that is kept for measuring the result.
func (c *Config) closing() time.Duration {
	whole := time.Duration(closingShare * float64(c.Time))
	if c.isTrained() {
		return whole
	}
	return min(whole, max(whole/3, shortestClosing), longestClosing)
}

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
	nextFit := time.Duration(growth * float64(done.Fitting))
	left := float64(c.Time - c.closing() - done.Elapsed - max(nextFit, firstOverhead))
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
