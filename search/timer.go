package search

import (
	"time"

	"github.com/farsight/farsight/board"
)

// Time management (TM): how a clock is divided.
const (
	expectedMoves   = 22   // the moves over which the time left is spread
	incrementShare  = 0.75 // of the increment, spent on each move
	overrun         = 5    // times the aim, that one move may take
	largestShare    = 0.6  // of the time left, that one move may take
	leastOverrun    = 2    // times the aim, that one move may always take
	stabilityDepth  = 5    // from which the search's course adjusts the aim
	forcedMoveDepth = 4    // enough to score a move that has no alternative

	// The aim is multiplied by three factors. A move that has just become the
	// best earns more time, and each iteration that confirms it less.
	freshMoveFactor, perStableIteration, mostStableIterations = 1.35, 0.07, 8
	// A move that took most of the nodes has no close rival.
	effortBase, perEffort = 1.9, 1.3
	// A falling score calls for a second look.
	perCentipawnLost, leastTrendFactor, mostTrendFactor = 0.012, 0.85, 1.5
	// The newest score's share of the average from which a fall is measured.
	newestShare = 0.5
)

// timer decides when time is up.
type timer struct {
	began time.Time
	aim   time.Duration // after which no iteration begins; 0 without a clock
	most  time.Duration // at which the search breaks off; 0 for never

	best    board.Move
	stable  int     // iterations since best changed
	average float64 // of recent iterations' scores
}

func newTimer(began time.Time, limit Limit, mover board.Color) timer {
	t := timer{began: began, most: limit.Time}
	left := float64(limit.Clock.Left[mover])
	if left <= 0 {
		return t
	}
	moves := expectedMoves
	if limit.Clock.MovesToGo > 0 {
		moves = min(moves, limit.Clock.MovesToGo+1)
	}
	aim := left/float64(moves) + incrementShare*float64(limit.Clock.Increment[mover])
	most := max(time.Duration(min(overrun*aim, largestShare*left)), 1)
	if t.most == 0 || most < t.most {
		t.most = most
	}
	t.aim = max(min(time.Duration(aim), most/leastOverrun), 1)
	return t
}

func (t *timer) expired() bool { return t.most > 0 && time.Since(t.began) >= t.most }

// shouldMove is asked after each iteration whether another is worth its time.
func (t *timer) shouldMove(depth int, r *root, nodes int64, byStability bool) bool {
	if t.aim == 0 {
		return t.expired()
	}
	best := r.moves[0]
	if t.stable++; best.move != t.best {
		t.best, t.stable = best.move, 0
	}
	lost := t.average - float64(best.score)
	t.average -= lost * newestShare

	factor := 1.0
	if byStability && depth >= stabilityDepth {
		factor = (freshMoveFactor - perStableIteration*float64(min(t.stable, mostStableIterations))) *
			(effortBase - perEffort*float64(best.nodes)/float64(nodes)) *
			min(max(1+perCentipawnLost*lost, leastTrendFactor), mostTrendFactor)
	}
	return len(r.moves) == 1 && depth >= forcedMoveDepth || float64(time.Since(t.began)) >= factor*float64(t.aim)
}
