package search

import (
	"time"

	"github.com/farsight/farsight/board"
)

// Time management (TM): how a clock is divided.
const (
	leastOverrun    = 2 // times the aim, that one move may always take
	stabilityDepth  = 5 // from which the search's course adjusts the aim
	forcedMoveDepth = 4 // enough to score a move that has no alternative

	mostStableIterations = 8 // that each shorten the aim
	// The bounds on the factor for a falling score.
	leastTrendFactor, mostTrendFactor = 0.85, 1.5
	// The newest score's share of the average from which a fall is measured.
	newestShare = 0.5
)

// timer decides when time is up.
type timer struct {
	tuned *tuned
	began time.Time
	aim   time.Duration // after which no iteration begins; 0 without a clock
	most  time.Duration // at which the search breaks off; 0 for never

	best    board.Move
	stable  int     // iterations since best changed
	average float64 // of recent iterations' scores
}

func newTimer(began time.Time, limit Limit, mover board.Color, tuned *tuned) timer {
	t := timer{tuned: tuned, began: began, most: limit.Time}
	left := float64(limit.Clock.Left[mover])
	if left <= 0 {
		return t
	}
	moves := tuned[expectedMoves]
	if limit.Clock.MovesToGo > 0 {
		moves = min(moves, limit.Clock.MovesToGo+1)
	}
	aim := left/float64(moves) + tuned.hundredths(incrementShare)*float64(limit.Clock.Increment[mover])
	most := max(time.Duration(min(tuned.hundredths(overrun)*aim, tuned.hundredths(largestShare)*left)), 1)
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
		factor = t.factor(float64(best.nodes)/float64(nodes), lost)
	}
	return len(r.moves) == 1 && depth >= forcedMoveDepth || float64(time.Since(t.began)) >= factor*float64(t.aim)
}

// factor multiplies the aim. Effort is the best move's share of the nodes, and lost the fall of its score.
func (t *timer) factor(effort, lost float64) float64 {
	// A move that has just become the best earns more time, and each iteration that confirms it less.
	factor := t.tuned.hundredths(freshMoveFactor) - t.tuned.thousandths(perStableIteration)*float64(min(t.stable, mostStableIterations))
	// A move that took most of the nodes has no close rival.
	factor *= t.tuned.hundredths(effortBase) - t.tuned.hundredths(perEffort)*effort
	// A falling score calls for a second look.
	return factor * min(max(1+t.tuned.thousandths(perCentipawnLost)*lost, leastTrendFactor), mostTrendFactor)
}
