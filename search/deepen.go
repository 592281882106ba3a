package search

import (
	"slices"
	"time"

	"github.com/farsight/farsight/board"
)

const widthPerGrowth = 2 // a window that fails grows by half

// A rootMove is a first move with what is known about it.
type rootMove struct {
	move  board.Move
	score score
	nodes int64
}

// root holds the first moves. In each iteration the best is moved to the front,
// then the best of the rest behind it, for as many lines as were asked for.
type root struct {
	moves []rootMove
	line  int // moves before this index have their line already
	room  [maxMoves]rootMove
	legal [maxMoves]board.Move
	// pv is the best line so far, and found says that the running search set it.
	pv     []board.Move
	found  bool
	pvRoom [maxPly + 1]board.Move
	best   [maxPly + 1]board.Move
}

func (r *root) prepare(p *board.Position, only []board.Move) {
	r.moves = r.room[:0]
	for _, m := range p.AppendMoves(r.legal[:0]) {
		if len(only) == 0 || slices.Contains(only, m) {
			r.moves = append(r.moves, rootMove{move: m})
		}
	}
}

// open returns the entry of a move that the running search may play, or nil.
func (r *root) open(m board.Move) *rootMove {
	for i := r.line; i < len(r.moves); i++ {
		if r.moves[i].move == m {
			return &r.moves[i]
		}
	}
	return nil
}

// promote records the new best move of the running search.
func (r *root) promote(f *frame, value score) {
	entry := r.open(f.pv[0])
	entry.score = value
	*entry, r.moves[r.line] = r.moves[r.line], *entry
	r.pv, r.found = append(r.pvRoom[:0], f.pv[:f.pvLength]...), true
}

// deepen is iterative deepening (ID): it searches one ply deeper each time, so
// that each search orders the moves for the next and there is always an answer.
func (w *worker) deepen() Result {
	r, p := &w.root, &w.at(0).position
	if len(r.moves) == 0 {
		return Result{Score: matedAt(0) * score(one(p.InCheck())), Line: 1}
	}
	best := Result{Move: r.moves[0].move, Score: w.evaluator.Evaluate(p), PV: append(r.best[:0], r.moves[0].move), Line: 1}
	lines := min(max(w.request.Lines, 1), len(r.moves))
	for depth := 1; ; depth++ {
		w.selDepth = 0
		for r.line = 0; r.line < lines && !w.stopped; r.line++ {
			w.aspire(depth)
			// An iteration cut short still counts if some move was searched to its end.
			if r.line == 0 && r.found {
				best.Move, best.Score, best.PV = r.pv[0], r.moves[0].score, append(r.best[:0], r.pv...)
			}
			if !w.stopped {
				w.report(depth)
			}
		}
		if !w.stopped {
			w.finished, best.Depth, best.SelDepth = depth, depth, w.selDepth
			w.poll()
		}
		if w.stopped || w.hasDoneEnough(depth) {
			w.published.Store(w.nodes)
			return best
		}
	}
}

// aspire searches the root in a narrow window around the last score, which is
// cheap, and widens the window for as long as the score falls outside it.
func (w *worker) aspire(depth int) {
	r := &w.root
	r.found = false
	alpha, beta, width := -infinity, infinity, score(w.tuned[aspirationWindow])
	if last := r.moves[r.line].score; depth >= w.tuned[aspirationDepth] && w.uses(Aspiration) && !last.IsMate() {
		alpha, beta = last-width, last+width
	}
	for cut := 0; ; width += width / widthPerGrowth {
		value := w.search(w.at(0), max(depth-cut, 1), alpha, beta, pvNode)
		switch {
		case w.stopped || alpha < value && value < beta:
			return
		case value <= alpha:
			alpha, beta, cut = max(value-width, -infinity), (alpha+beta+1)/2, 0
		default:
			beta = min(value+width, infinity)
			if w.uses(InternalReductions) && !value.IsMate() {
				cut = min(cut+1, w.tuned[mostFailHighCuts])
			}
		}
	}
}

func (w *worker) report(depth int) {
	if r := &w.root; !w.isHelper && w.request.Progress != nil {
		w.request.Progress(Result{
			Move: r.pv[0], Score: r.moves[r.line].score, PV: r.pv, Depth: depth, SelDepth: w.selDepth,
			Line: r.line + 1, Nodes: w.engine.nodes(), Time: time.Since(w.timer.began),
		})
	}
}

// hasDoneEnough reports whether the iteration just finished is the last.
func (w *worker) hasDoneEnough(depth int) bool {
	if depth == MaxDepth || w.isHelper {
		return depth == MaxDepth
	}
	limit := w.request.Limit
	return depth == limit.Depth ||
		limit.SoftNodes > 0 && w.engine.nodes() >= limit.SoftNodes ||
		w.timer.shouldMove(depth, &w.root, w.nodes, w.uses(Stability))
}
