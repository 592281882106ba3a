package search

import (
	"slices"
	"time"

	"github.com/farsight/farsight/board"
)

const deltaGrowthDivisor = 2 // a window that fails grows by half

// A rootMove is a first move with what is known about it.
type rootMove struct {
	move  board.Move
	score score
	nodes int64
}

// root holds the first moves. In each iteration the best is moved to the front,
// then the best of the rest behind it, for as many lines as were asked for.
type root struct {
	moves      []rootMove
	pvIndex    int // moves before this index have their line already
	moveBuffer [maxMoves]rootMove
	legal      [maxMoves]board.Move
	// pv is the best line so far, and found says that the running search set it.
	pv       []board.Move
	found    bool
	pvBuffer [maxPly + 1]board.Move
	bestPV   [maxPly + 1]board.Move
}

func (r *root) prepare(p *board.Position, only []board.Move) {
	r.moves = r.moveBuffer[:0]
	for _, m := range p.AppendMoves(r.legal[:0]) {
		if len(only) == 0 || slices.Contains(only, m) {
			r.moves = append(r.moves, rootMove{move: m})
		}
	}
}

// find returns the entry of a move that the running search may play, or nil.
func (r *root) find(m board.Move) *rootMove {
	for i := r.pvIndex; i < len(r.moves); i++ {
		if r.moves[i].move == m {
			return &r.moves[i]
		}
	}
	return nil
}

// setBest records the new best move of the running search.
func (r *root) setBest(f *frame, value score) {
	entry := r.find(f.pv[0])
	entry.score = value
	*entry, r.moves[r.pvIndex] = r.moves[r.pvIndex], *entry
	r.pv, r.found = append(r.pvBuffer[:0], f.pv[:f.pvLength]...), true
}

// iterativeDeepening is iterative deepening (ID): it searches one ply deeper each time, so
// that each search orders the moves for the next and there is always an answer.
func (w *worker) iterativeDeepening() Result {
	r, p := &w.root, &w.at(0).position
	if len(r.moves) == 0 {
		return Result{Score: matedAt(0) * score(one(p.InCheck())), Line: 1}
	}
	best := Result{Move: r.moves[0].move, Score: w.evaluator.Evaluate(p), PV: append(r.bestPV[:0], r.moves[0].move), Line: 1}
	lines := min(max(w.request.Lines, 1), len(r.moves))
	for depth := 1; ; depth++ {
		w.selDepth = 0
		for r.pvIndex = 0; r.pvIndex < lines && !w.stopped; r.pvIndex++ {
			w.aspirationSearch(depth)
			// An iteration cut short still counts if some move was searched to its end.
			if r.pvIndex == 0 && r.found {
				best.Move, best.Score, best.PV = r.pv[0], r.moves[0].score, append(r.bestPV[:0], r.pv...)
			}
			if !w.stopped {
				w.report(depth)
			}
		}
		if !w.stopped {
			w.completedDepth, best.Depth, best.SelDepth = depth, depth, w.selDepth
			w.checkLimits()
		}
		if w.stopped || w.isLastIteration(depth) {
			w.publishedNodes.Store(w.nodes)
			return best
		}
	}
}

// aspirationSearch searches the root in a narrow window around the last score, which is
// cheap, and widens the window for as long as the score falls outside it.
func (w *worker) aspirationSearch(depth int) {
	r := &w.root
	r.found = false
	alpha, beta, delta := -infinity, infinity, score(w.params[aspirationWindow])
	if last := r.moves[r.pvIndex].score; depth >= w.params[aspirationDepth] && w.uses(Aspiration) && !last.IsMate() {
		alpha, beta = last-delta, last+delta
	}
	for failHighs := 0; ; delta += delta / deltaGrowthDivisor {
		value := w.search(w.at(0), max(depth-failHighs, 1), alpha, beta, pvNode)
		switch {
		case w.stopped || alpha < value && value < beta:
			return
		case value <= alpha:
			alpha, beta, failHighs = max(value-delta, -infinity), (alpha+beta+1)/2, 0
		default:
			beta = min(value+delta, infinity)
			if w.uses(InternalReductions) && !value.IsMate() {
				failHighs = min(failHighs+1, w.params[maxFailHighReduction])
			}
		}
	}
}

func (w *worker) report(depth int) {
	r := &w.root
	if !w.isHelper && w.request.Progress != nil {
		w.request.Progress(Result{
			Move: r.pv[0], Score: r.moves[r.pvIndex].score, PV: r.pv, Depth: depth, SelDepth: w.selDepth,
			Line: r.pvIndex + 1, Nodes: w.engine.nodes(), Time: time.Since(w.timer.began),
		})
	}
}

// isLastIteration reports whether the iteration just finished is the last.
func (w *worker) isLastIteration(depth int) bool {
	if depth == MaxDepth || w.isHelper {
		return depth == MaxDepth
	}
	limit := w.request.Limit
	return depth == limit.Depth ||
		limit.SoftNodes > 0 && w.engine.nodes() >= limit.SoftNodes ||
		w.timer.shouldStop(depth, &w.root, w.nodes, w.uses(Stability))
}
