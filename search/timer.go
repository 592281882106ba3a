package search

import (
	"time"

	"github.com/farsight/farsight/board"
)

// Time management (TM): how a clock is divided.
const (
	minHardToSoft   = 2 // times the aim, that one move may always take
	stabilityDepth  = 5 // from which the search's course adjusts the aim
	forcedMoveDepth = 4 // enough to score a move that has no alternative

	maxStability = 8 // that each shorten the aim
	// The bounds on the factor for a falling score.
	minScoreDropFactor, maxScoreDropFactor = 0.85, 1.5
	// The newest score's share of the average from which a fall is measured.
	newestShare = 0.5
)

// timeManager decides when time is up.
type timeManager struct {
	params    *parameterValues
	began     time.Time
	softLimit time.Duration // after which no iteration begins; 0 without a clock
	hardLimit time.Duration // at which the search breaks off; 0 for never

	bestMove  board.Move
	stability int     // iterations since best changed
	average   float64 // of recent iterations' scores
}

func newTimeManager(began time.Time, limit Limit, mover board.Color, params *parameterValues) timeManager {
	t := timeManager{params: params, began: began, hardLimit: limit.Time}
	left := float64(limit.Clock.Left[mover])
	if left <= 0 {
		return t
	}
	moves := params[expectedMoves]
	if limit.Clock.MovesToGo > 0 {
		moves = min(moves, limit.Clock.MovesToGo+1)
	}
	soft := left/float64(moves) + params.hundredths(incrementShare)*float64(limit.Clock.Increment[mover])
	hard := max(time.Duration(min(params.hundredths(hardLimitFactor)*soft, params.hundredths(maxClockShare)*left)), 1)
	if t.hardLimit == 0 || hard < t.hardLimit {
		t.hardLimit = hard
	}
	t.softLimit = max(min(time.Duration(soft), hard/minHardToSoft), 1)
	return t
}

func (t *timeManager) expired() bool { return t.hardLimit > 0 && time.Since(t.began) >= t.hardLimit }

// shouldStop is asked after each iteration whether another is worth its time.
func (t *timeManager) shouldStop(depth int, r *root, nodes int64, byStability bool) bool {
	if t.softLimit == 0 {
		return t.expired()
	}
	best := r.moves[0]
	t.stability++
	if best.move != t.bestMove {
		t.bestMove, t.stability = best.move, 0
	}
	scoreDrop := t.average - float64(best.score)
	t.average -= scoreDrop * newestShare

	factor := 1.0
	if byStability && depth >= stabilityDepth {
		factor = t.factor(float64(best.nodes)/float64(nodes), scoreDrop)
	}
	return len(r.moves) == 1 && depth >= forcedMoveDepth || float64(time.Since(t.began)) >= factor*float64(t.softLimit)
}

// factor multiplies the aim. Effort is the best move's share of the nodes, and lost the fall of its score.
func (t *timeManager) factor(nodeFraction, scoreDrop float64) float64 {
	// A move that has just become the best earns more time, and each iteration that confirms it less.
	factor := t.params.hundredths(stabilityBase) - t.params.thousandths(stabilitySlope)*float64(min(t.stability, maxStability))
	// A move that took most of the nodes has no close rival.
	factor *= t.params.hundredths(nodeFractionBase) - t.params.hundredths(nodeFractionSlope)*nodeFraction
	// A falling score calls for a second look.
	return factor * min(max(1+t.params.thousandths(scoreDropSlope)*scoreDrop, minScoreDropFactor), maxScoreDropFactor)
}
