package search

import (
	"unsafe"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search/internal/memory"
)

const (
	// placements is the number of ways to combine a board.Piece and a square.
	placements = 16 * 64
	// routes is the number of ways to combine an origin and a destination.
	routes = 64 * 64
	// historyLimit is the magnitude that a history score approaches.
	historyLimit = 16384

	// The earliest continuation counts half.
	earliestDivisor = 2
)

// A continuation scores each placement as a sequel to one earlier move: the
// continuation history (conthist), of which the counter-move history is a part.
type continuation [placements]int16

// A butterfly scores each route, apart for each [hotSquares.exposure].
type butterfly [routes][4]int16

// history is what the search has learned about moves and evaluations.
type history struct {
	quiets        [2]butterfly         // by mover
	captures      [placements][8]int16 // by placement and victim
	corrections   corrections
	continuations [placements]continuation
}

// placement identifies a move by its piece and destination.
func placement(p *board.Position, m board.Move) uint {
	return (uint(p.At(m.From()))*64 + uint(m.To())) % placements
}

// afterNothing is the continuation of a null move or of the start. No piece
// has the placement 0.
func (h *history) afterNothing() *continuation { return &h.continuations[0] }

func (h *history) quiet(f *frame, m board.Move) *int16 {
	return &h.quiets[f.position.Turn()][m%routes][f.hot.exposure(m)%4]
}

func (h *history) capture(p *board.Position, m board.Move) *int16 {
	return &h.captures[placement(p, m)][p.At(m.To()).Kind()]
}

// nudge moves a score toward plus or minus limit, the less the closer it is.
func nudge(value *int16, bonus, limit int) {
	*value += int16(bonus - int(*value)*max(bonus, -bonus)/limit)
}

// quietHistory says how well a quiet move has done, anywhere and after the
// moves that led here. Histories that are turned off stay zero.
func (w *worker) quietHistory(f *frame, m board.Move) int {
	rows := w.quietRows(f)
	return rows.sum(m, f.hot.exposure(m), placement(&f.position, m))
}

// quietRows are the parts of history that apply at one node.
type quietRows struct {
	anywhere               *butterfly
	last, before, earliest *continuation
}

func (w *worker) quietRows(f *frame) quietRows {
	return quietRows{&w.history.quiets[f.position.Turn()], w.at(f.ply - 1).replies, w.at(f.ply - 2).replies, w.at(f.ply - lookBack).replies}
}

// prefetch starts the mover's part of each continuation on its way into the
// processor's cache.
func (r quietRows) prefetch(mover board.Color) {
	const bytes = uintptr(board.King) * 64 * unsafe.Sizeof(r.last[0])
	first := uint(board.NewPiece(mover, board.Pawn)) * 64 % placements
	for _, row := range [...]*continuation{r.last, r.before, r.earliest} {
		memory.PrefetchRun(unsafe.Pointer(&row[first]), bytes)
	}
}

func (r quietRows) sum(m board.Move, exposure, at uint) int {
	return int(r.anywhere[m%routes][exposure%4]) + int(r.last[at]) + int(r.before[at]) + int(r.earliest[at])/earliestDivisor
}

const mostTried = 48

// triedMoves lists the first moves that failed at a node.
type triedMoves struct {
	count int
	moves [mostTried]board.Move
}

func (t *triedMoves) add(m board.Move) {
	if t.count < len(t.moves) {
		t.moves[t.count] = m
		t.count++
	}
}

// bonus is the reward for a cutoff, which grows with its depth.
func (w *worker) bonus(depth int) int {
	return min(w.tuned[bonusPerPly]*depth-w.tuned[bonusOffset], w.tuned[largestBonus])
}

// learnCutoff rewards the move that refuted a line, and marks down those that
// were tried before it in vain.
func (w *worker) learnCutoff(f *frame, n *node, best board.Move) {
	p := &f.position
	bonus := w.bonus(n.depth + one(n.best > n.beta+score(w.tuned[clearCutoffMargin])))
	penalty := -w.tuned.share(penaltyShare, w.bonus(n.depth))
	isQuiet := p.IsQuiet(best)
	if isQuiet {
		if w.uses(Killers) && f.killers[0] != best {
			f.killers = killerMoves{best, f.killers[0]}
		}
		w.rewardQuiet(f, best, bonus)
	} else {
		w.rewardCapture(f, best, bonus)
	}
	for _, m := range f.tried.moves[:f.tried.count] {
		if !p.IsQuiet(m) {
			w.rewardCapture(f, m, penalty)
		} else if isQuiet {
			w.rewardQuiet(f, m, penalty)
		}
	}
}

// learnUnrefuted rewards the quiet move that led here, which no move has refuted. That is
// news if one was expected to.
func (w *worker) learnUnrefuted(f *frame, n *node) {
	share := unrefutedShare
	if n.kind == cutNode {
		share = surpriseShare
	}
	if before := w.at(f.ply - 1); before.move != board.NoMove && before.position.IsQuiet(before.move) {
		w.rewardQuiet(before, before.move, w.tuned.share(share, w.bonus(n.depth)))
	}
}

// learnFromStatic credits the quiet move that led here with what it did to the
// evaluation. This orders moves long before any has caused a cutoff.
func (w *worker) learnFromStatic(f *frame) {
	before := w.at(f.ply - 1)
	if before.move != board.NoMove && before.static != eval.NoScore && before.position.IsQuiet(before.move) && w.uses(History) {
		gain, most := w.tuned[bonusPerCentipawn]*(w.tuned[moveCost]-int(f.raw+before.raw)), w.tuned[largestStaticBonus]
		nudge(w.history.quiet(before, before.move), min(max(gain, -most), most), historyLimit)
	}
}

func (w *worker) rewardQuiet(f *frame, m board.Move, bonus int) {
	if w.uses(History) {
		nudge(w.history.quiet(f, m), bonus, historyLimit)
	}
	w.rewardSequel(f, m, bonus)
}

// rewardSequel rewards a quiet move in the continuations. Each moves the less,
// the more they say already between them.
func (w *worker) rewardSequel(f *frame, m board.Move, bonus int) {
	if !w.uses(ContinuationHistory) {
		return
	}
	at, rows := placement(&f.position, m), w.quietRows(f)
	all := int(rows.last[at]) + int(rows.before[at]) + int(rows.earliest[at])
	for _, back := range [...]int{1, 2, lookBack} {
		if earlier := w.at(f.ply - back); earlier.move != board.NoMove {
			own := int(earlier.replies[at])
			known := own + w.tuned.share(sequelSharing, all-own)
			earlier.replies[at] = int16(min(max(own+bonus-known*max(bonus, -bonus)/historyLimit, -historyLimit), historyLimit))
		}
	}
}

func (w *worker) rewardCapture(f *frame, m board.Move, bonus int) {
	if w.uses(CaptureHistory) {
		nudge(w.history.capture(&f.position, m), bonus, historyLimit)
	}
}
