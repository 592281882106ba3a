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
	// pollEvery is the number of nodes between looks at the clock.
	pollEvery = 1024

	infinity = eval.Mate + 1
	draw     = score(0)
)

// A frame holds the state of the search at one ply of the current line.
type frame struct {
	position board.Position
	ply      int

	raw       score // the evaluation, or eval.NoScore in check
	static    score // raw, corrected by history
	doubt     score // the size of that correction
	improving bool  // static is better than two plies ago
	doubles   int   // double extensions on the way here
	reduction int   // the plies by which the search of move is reduced
	cutoffs   int   // at this ply, since the node two plies earlier, or the search, began
	hot       hotSquares

	move     board.Move // being searched from here; NoMove for a pass
	excluded board.Move // left out, to see whether it is the only good one
	killers  killerMoves
	replies  *continuation // the history of moves that follow move

	picker   picker
	tried    triedMoves
	pvLength int
	pv       [maxPly + 1]board.Move
}

// A worker is one thread of the search.
type worker struct {
	engine    *Engine
	table     *table
	evaluator *eval.Evaluator
	off       Techniques
	isHelper  bool
	tuned     tuned

	ctx       context.Context
	request   Request
	timer     timer
	nodes     int64
	nextPoll  int64
	stopped   bool
	finished  int // the last complete iteration
	selDepth  int
	nullsFrom int // no null move before this ply; see nullMove

	lateness lateness
	root     root
	played   int // how many of hashes come from the game
	hashes   [longestRepetition + stackSize]uint64
	stack    [stackSize]frame
	history  history

	published atomic.Int64 // nodes, for other threads to read
}

func (w *worker) uses(t Techniques) bool { return w.off&t == 0 }

// at returns the frame of a ply. Those before the root hold no move and no score.
func (w *worker) at(ply int) *frame { return &w.stack[uint(ply)%stackSize] }

func (w *worker) prepare(ctx context.Context, game *board.Game, request Request, began time.Time) {
	p := game.Position()
	w.ctx, w.request, w.timer = ctx, request, newTimer(began, request.Limit, p.Turn(), &w.tuned)
	w.nodes, w.nextPoll, w.stopped, w.finished, w.nullsFrom = 0, 0, false, 0, 0
	w.published.Store(0)

	earlier := game.Hashes()
	w.played = copy(w.hashes[:], earlier[max(len(earlier)-longestRepetition, 0):])
	w.hashes[w.played] = p.Hash()
	for ply := -lookBack; ply <= maxPly; ply++ {
		f := w.at(ply)
		f.ply, f.static, f.doubles, f.replies = ply, eval.NoScore, 0, w.history.afterNothing()
		f.move, f.excluded, f.killers, f.reduction, f.cutoffs = board.NoMove, board.NoMove, killerMoves{}, 0, 0
	}
	w.at(0).position = *p
	w.root.prepare(p, request.Moves)
}

// play makes a move, or passes, and returns the next frame.
func (w *worker) play(f *frame, m board.Move) *frame {
	next := w.at(f.ply + 1)
	f.move, f.replies = m, w.history.afterNothing()
	if m != board.NoMove {
		f.replies = &w.history.continuations[placement(&f.position, m)]
	}
	w.table.prefetchAfter(&f.position, m)
	f.position.PlayInto(m, &next.position)
	w.hashes[w.played+next.ply] = next.position.Hash()
	next.doubles, next.pvLength = f.doubles, 0
	if w.nodes++; w.nodes >= w.nextPoll {
		w.poll()
	}
	return next
}

// poll stops the search if a limit has been reached.
func (w *worker) poll() {
	w.nextPoll = w.nodes + pollEvery
	if w.isHelper {
		w.published.Store(w.nodes)
		w.stopped = w.engine.stop.Load()
		return
	}
	if limit := w.request.Nodes; limit > 0 && w.finished > 0 {
		left := limit - w.engine.nodes()
		w.stopped = w.stopped || left <= 0
		w.nextPoll = w.nodes + min(left, pollEvery)
	}
	// A first iteration is nearly always over before this, and gives a sound move.
	if w.nodes >= pollEvery && (w.ctx.Err() != nil || w.timer.expired()) {
		w.stopped = true
	}
}

// extendPV makes m, followed by the next frame's line, the best line from f.
func (w *worker) extendPV(f *frame, m board.Move) {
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
