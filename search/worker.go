package search

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

type score = eval.Score

const (
	// maxPly is the length of the longest line.
	maxPly = 120
	// lookBack is how many frames before its own a node may read.
	lookBack = 4
	// stackSize is a power of two, so that a mask replaces the bounds check.
	stackSize = 128
	// maxMoves is one too, and more than any position has.
	maxMoves = 512
	// checkEvery is the number of nodes between looks at the clock.
	checkEvery = 1024

	infinity = eval.Mate + 1
	draw     = score(0)
)

// A frame holds the state of the search at one ply of the current line.
type frame struct {
	position board.Position
	ply      int

	rawEval          score // the evaluation, or eval.NoScore in check
	staticEval       score // raw, corrected by history
	correctionSize   score // the size of that correction
	improving        bool  // static is better than two plies ago
	doubleExtensions int   // double extensions on the way here
	reduction        int   // the plies by which the search of move is reduced
	cutoffCount      int   // at this ply, since the node two plies earlier, or the search, began
	threats          threats

	move         board.Move // being searched from here; NoMove for a pass
	isFirstMove  bool       // it is the first that this node tries
	excludedMove board.Move // left out, to see whether it is the only good one
	killers      killerMoves
	contHistory  *continuationHistory // the history of moves that follow move

	picker      movePicker
	failedMoves failedMoves
	pvLength    int
	pv          [maxPly + 1]board.Move
}

// playsQuiet reports whether the move being searched from here is a quiet one, and no pass.
func (f *frame) playsQuiet() bool { return f.move != board.NoMove && f.position.IsQuiet(f.move) }

// A worker is one thread of the search.
type worker struct {
	engine    *Engine
	tt        *transpositionTable
	evaluator *eval.Evaluator
	off       Techniques
	isHelper  bool
	params    parameterValues

	ctx            context.Context
	request        Request
	timer          timeManager
	nodes          int64
	nextCheck      int64
	stopped        bool
	completedDepth int // the last complete iteration
	selDepth       int
	nullMoveMinPly int // no null move before this ply; see nullMove

	reductions reductionTable
	root       root
	gamePlies  int // how many of hashes come from the game
	hashes     [longestRepetition + stackSize]uint64
	stack      [stackSize]frame
	history    history

	publishedNodes atomic.Int64 // nodes, for other threads to read
}

func (w *worker) uses(t Techniques) bool { return w.off&t == 0 }

// at returns the frame of a ply. Those before the root hold no move and no score.
func (w *worker) at(ply int) *frame { return &w.stack[uint(ply)%stackSize] }

func (w *worker) prepare(ctx context.Context, game *board.Game, request Request, began time.Time) {
	p := game.Position()
	w.ctx, w.request, w.timer = ctx, request, newTimeManager(began, request.Limit, p.Turn(), &w.params)
	w.nodes, w.nextCheck, w.stopped, w.completedDepth, w.nullMoveMinPly = 0, 0, false, 0, 0
	w.publishedNodes.Store(0)

	earlier := game.Hashes()
	w.gamePlies = copy(w.hashes[:], earlier[max(len(earlier)-longestRepetition, 0):])
	w.hashes[w.gamePlies] = p.Hash()
	for ply := -lookBack; ply <= maxPly; ply++ {
		f := w.at(ply)
		f.ply, f.staticEval, f.doubleExtensions, f.contHistory = ply, eval.NoScore, 0, w.history.noContinuation()
		f.move, f.excludedMove, f.killers, f.reduction, f.cutoffCount = board.NoMove, board.NoMove, killerMoves{}, 0, 0
	}
	w.at(0).position = *p
	w.root.prepare(p, request.Moves)
}

// makeMove makes a move, or passes, and returns the next frame.
func (w *worker) makeMove(f *frame, m board.Move) *frame {
	next := w.at(f.ply + 1)
	f.move, f.contHistory = m, w.history.noContinuation()
	if m != board.NoMove {
		f.contHistory = &w.history.continuations[pieceTo(&f.position, m)]
	}
	f.position.PlayInto(m, &next.position)
	w.hashes[w.gamePlies+next.ply] = next.position.Hash()
	next.doubleExtensions, next.pvLength = f.doubleExtensions, 0
	w.nodes++
	if w.nodes >= w.nextCheck {
		w.checkLimits()
	}
	return next
}

// checkLimits stops the search if a limit has been reached.
func (w *worker) checkLimits() {
	w.nextCheck = w.nodes + checkEvery
	if w.isHelper {
		w.publishedNodes.Store(w.nodes)
		w.stopped = w.engine.stop.Load()
		return
	}
	if limit := w.request.Nodes; limit > 0 && w.completedDepth > 0 {
		left := limit - w.engine.nodes()
		w.stopped = w.stopped || left <= 0
		w.nextCheck = w.nodes + min(left, checkEvery)
	}
	// A first iteration is nearly always over before this, and gives a sound move.
	if w.nodes >= checkEvery && (w.ctx.Err() != nil || w.timer.expired()) {
		w.stopped = true
	}
}

// updatePV makes m, followed by the next frame's line, the best line from f.
func (w *worker) updatePV(f *frame, m board.Move) {
	next := w.at(f.ply + 1)
	f.pv[0] = m
	f.pvLength = 1 + copy(f.pv[1:], next.pv[:next.pvLength])
}

func matedAt(ply int) score { return score(ply) - eval.Mate }

func isLoss(s score) bool { return s < -eval.MaxCentipawns }
func isWin(s score) bool  { return s > eval.MaxCentipawns }

// one turns a condition into 0 or 1 without a branch.
func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
