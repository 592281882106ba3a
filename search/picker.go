package search

import "github.com/farsight/farsight/board"

// The stages in which a picker hands out moves. Most nodes end in the first
// two, so the quiet moves are often never generated.
type stage uint8

const (
	ttMoveStage stage = iota
	generateTactical
	goodTactical
	firstKiller
	secondKiller
	generateQuiet
	quietStage
	badTactical
)

const (
	// captureHistoryDivisor makes a capture's history count for less than its victim.
	captureHistoryDivisor = 4
	// A capture may lose one centipawn for each this many points of history.
	historyPerCentipawn = 64
	// underPromotionPenalty sends those moves behind all captures.
	underPromotionPenalty = 1 << 16
)

// A scoredMove holds a move's score above its index in the list, so that the
// largest one is the best move, and the earliest among equals.
type scoredMove int32

func newScoredMove(moveScore, index int) scoredMove {
	return scoredMove(moveScore*maxMoves + maxMoves - 1 - index)
}
func (t scoredMove) index() uint { return uint(^t) % maxMoves }

// killerMoves are the last quiet moves that caused a cutoff at one ply.
type killerMoves [killersPerPly]board.Move

const killersPerPly = 2

// movePicker hands out a node's legal moves, the most promising first.
type movePicker struct {
	stage           stage
	skipQuiet       bool
	tacticalOnly    bool // stop after the captures that do not lose
	withChecks      bool // but go on to the quiet checks
	ttMove          board.Move
	killers         killerMoves // those handed out
	first, end      int         // of the scored moves not yet picked
	badEnd, nextBad int         // losing captures wait in scored[nextBad:badEnd]
	moves           [maxMoves]board.Move
	scored          [maxMoves]scoredMove
}

// start begins a node. The TT move comes first if it is legal.
func (mp *movePicker) start(ttMove board.Move, tacticalOnly bool) {
	mp.stage, mp.ttMove, mp.tacticalOnly, mp.skipQuiet, mp.withChecks = ttMoveStage, ttMove, tacticalOnly, false, false
	mp.killers, mp.badEnd, mp.nextBad = killerMoves{}, 0, 0
}

// pickBest removes and returns the best move.
func (mp *movePicker) pickBest() scoredMove {
	rest := mp.scored[mp.first:mp.end]
	best := rest[0]
	for i := 1; i < len(rest); i++ {
		best, rest[i] = max(best, rest[i]), min(best, rest[i])
	}
	mp.first++
	return best
}

// nextMove returns the frame's next move, or NoMove.
func (w *worker) nextMove(f *frame) board.Move {
	mp, p := &f.picker, &f.position
	switch mp.stage {
	case ttMoveStage:
		mp.stage++
		if mp.ttMove != board.NoMove && p.IsLegal(mp.ttMove) && !(mp.tacticalOnly && p.IsQuiet(mp.ttMove)) {
			return mp.ttMove
		}
		fallthrough
	case generateTactical:
		mp.stage = goodTactical
		w.scoreTactical(f)
		fallthrough
	case goodTactical:
		for mp.first < mp.end {
			t := mp.pickBest()
			switch m := mp.moves[t.index()]; {
			case m == mp.ttMove:
			case mp.tacticalOnly || w.isGoodTactical(f, m):
				return m
			default:
				mp.scored[mp.badEnd] = t
				mp.badEnd++
			}
		}
		if mp.tacticalOnly && mp.withChecks {
			mp.generateQuietChecks(p, &f.threats)
			return w.nextMove(f)
		}
		if mp.tacticalOnly {
			return board.NoMove
		}
		mp.stage = firstKiller
		fallthrough
	case firstKiller, secondKiller:
		for mp.stage <= secondKiller {
			i := (mp.stage - firstKiller) % killersPerPly
			mp.stage++
			if m := f.killers[i]; !mp.skipQuiet && m != mp.ttMove && p.IsQuiet(m) && p.IsLegal(m) {
				mp.killers[i] = m
				return m
			}
		}
		fallthrough
	case generateQuiet:
		mp.stage = quietStage
		if !mp.skipQuiet {
			w.scoreQuiet(f)
		}
		fallthrough
	case quietStage:
		for !mp.skipQuiet && mp.first < mp.end {
			if m := mp.moves[mp.pickBest().index()]; m != mp.ttMove && m != mp.killers[0] && m != mp.killers[1] {
				return m
			}
		}
		mp.stage = badTactical
	}
	if mp.nextBad == mp.badEnd {
		return board.NoMove
	}
	mp.nextBad++
	return mp.moves[mp.scored[mp.nextBad-1].index()]
}

func isUnderPromotion(m board.Move) bool {
	return m.Promotion() != board.NoKind && m.Promotion() != board.Queen
}

// isGoodTactical reports whether a capture or promotion goes before the quiet moves.
func (w *worker) isGoodTactical(f *frame, m board.Move) bool {
	p := &f.position
	return !w.uses(CaptureOrder) ||
		!isUnderPromotion(m) && f.threats.see(p, m, -int(*w.history.capture(p, m))/historyPerCentipawn)
}

// scoreTactical lists the captures and promotions: the most valuable victim
// first, then by history, then the cheapest attacker (MVV-LVA).
func (w *worker) scoreTactical(f *frame) {
	mp, p := &f.picker, &f.position
	moves := p.AppendTactical(mp.moves[:0])
	mp.first, mp.end = 0, len(moves)
	for i, m := range moves {
		w.tt.prefetchAfter(p, m)
		moveScore := 0
		if w.uses(CaptureOrder) {
			moveScore = w.params[victimWeight]*(p.Captured(m).Value()+m.Promotion().Value()) + int(*w.history.capture(p, m))/captureHistoryDivisor -
				int(p.At(m.From()).Kind()) - underPromotionPenalty*one(isUnderPromotion(m))
		}
		mp.scored[uint(i)%maxMoves] = newScoredMove(moveScore, i)
	}
}
