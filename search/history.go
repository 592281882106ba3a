package search

import (
	"unsafe"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

const (
	// pieceToSize is the number of ways to combine a board.Piece and a square.
	pieceToSize = 16 * 64
	// fromToSize is the number of ways to combine an origin and a destination.
	fromToSize = 64 * 64
	// historyLimit is the magnitude that a history score approaches.
	historyLimit = 16384

	// The earliest continuation counts half.
	fourPlyDivisor = 2
)

// A continuationHistory scores each placement as a sequel to one earlier move: the
// continuation history (conthist), of which the counter-move history is a part.
type continuationHistory [pieceToSize]int16

// A butterflyHistory scores each route, apart for each [threats.exposure].
type butterflyHistory [fromToSize][4]int16

// history is what the search has learned about moves and evaluations.
type history struct {
	quiets        [2]butterflyHistory   // by mover
	captures      [pieceToSize][8]int16 // by placement and victim
	corrections   correctionHistory
	continuations [pieceToSize]continuationHistory
}

// pieceTo identifies a move by its piece and destination.
func pieceTo(p *board.Position, m board.Move) uint {
	return (uint(p.At(m.From()))*64 + uint(m.To())) % pieceToSize
}

// noContinuation is the continuation of a null move or of the start. No piece
// has the placement 0.
func (h *history) noContinuation() *continuationHistory { return &h.continuations[0] }

func (h *history) quiet(f *frame, m board.Move) *int16 {
	return &h.quiets[f.position.Turn()][m%fromToSize][f.threats.threatIndex(m)%4]
}

func (h *history) capture(p *board.Position, m board.Move) *int16 {
	return &h.captures[pieceTo(p, m)][p.At(m.To()).Kind()]
}

// applyGravity moves a score toward plus or minus limit, the less the closer it is.
func applyGravity(value *int16, bonus, limit int) {
	*value += int16(bonus - int(*value)*max(bonus, -bonus)/limit)
}

// quietHistory says how well a quiet move has done, anywhere and after the
// moves that led here. Histories that are turned off stay zero.
func (w *worker) quietHistory(f *frame, m board.Move) int {
	rows := w.quietRows(f)
	return rows.sum(m, f.threats.threatIndex(m), pieceTo(&f.position, m))
}

// quietRows are the parts of history that apply at one node.
type quietRows struct {
	butterfly                            *butterflyHistory
	onePlyAgo, twoPliesAgo, fourPliesAgo *continuationHistory
}

func (w *worker) quietRows(f *frame) quietRows {
	return quietRows{&w.history.quiets[f.position.Turn()], w.at(f.ply - 1).contHistory, w.at(f.ply - 2).contHistory, w.at(f.ply - lookBack).contHistory}
}

// prefetch starts the mover's part of each continuation on its way into the
// processor's cache.
func (r quietRows) prefetch(mover board.Color) {
	const bytes = uintptr(board.King) * 64 * unsafe.Sizeof(r.onePlyAgo[0])
	first := uint(board.NewPiece(mover, board.Pawn)) * 64 % pieceToSize
	for _, row := range [...]*continuationHistory{r.onePlyAgo, r.twoPliesAgo, r.fourPliesAgo} {
		prefetchRun(unsafe.Pointer(&row[first]), bytes)
	}
}

func (r quietRows) sum(m board.Move, threatIndex, at uint) int {
	return int(r.butterfly[m%fromToSize][threatIndex%4]) + int(r.onePlyAgo[at]) + int(r.twoPliesAgo[at]) + int(r.fourPliesAgo[at])/fourPlyDivisor
}

const maxFailedMoves = 48

// failedMoves lists the first moves that failed at a node.
type failedMoves struct {
	count int
	moves [maxFailedMoves]board.Move
}

func (t *failedMoves) add(m board.Move) {
	if t.count < len(t.moves) {
		t.moves[t.count] = m
		t.count++
	}
}

// historyBonus is the reward for a cutoff, which grows with its depth.
func (w *worker) historyBonus(depth int) int {
	return min(w.params[bonusPerPly]*depth-w.params[bonusOffset], w.params[maxBonus])
}

// updateHistories rewards the move that refuted a line, and marks down those that
// were tried before it in vain.
func (w *worker) updateHistories(f *frame, n *node, best board.Move) {
	p := &f.position
	bonus := w.historyBonus(n.depth + one(n.bestScore > n.beta+score(w.params[clearCutoffMargin])))
	penalty := -w.params.share(penaltyShare, w.historyBonus(n.depth))
	isQuiet := p.IsQuiet(best)
	if isQuiet {
		if w.uses(Killers) && f.killers[0] != best {
			f.killers = killerMoves{best, f.killers[0]}
		}
		w.updateQuietHistory(f, best, bonus)
	} else {
		w.updateCaptureHistory(f, best, bonus)
	}
	w.penalisePriorMove(f, n)
	for _, m := range f.failedMoves.moves[:f.failedMoves.count] {
		if !p.IsQuiet(m) {
			w.updateCaptureHistory(f, m, penalty)
		} else if isQuiet {
			w.updateQuietHistory(f, m, penalty)
		}
	}
}

// rewardPriorMove rewards the quiet move that led here, which no move has refuted. That is
// news if one was expected to.
func (w *worker) rewardPriorMove(f *frame, n *node) {
	share := priorMoveShare
	if n.kind == cutNode {
		share = priorMoveCutNodeShare
	}
	if before := w.at(f.ply - 1); before.playsQuiet() {
		w.updateQuietHistory(before, before.move, w.params.share(share, w.historyBonus(n.depth)))
	}
}

// penalisePriorMove marks down the quiet move that led here and is now refuted, if it was thought the best.
func (w *worker) penalisePriorMove(f *frame, n *node) {
	if before := w.at(f.ply - 1); before.isFirstMove && before.playsQuiet() {
		w.updateContinuationHistory(before, before.move, -w.params.share(refutedMoveShare, w.historyBonus(n.depth)))
	}
}

// updateEvalHistory credits the quiet move that led here with what it did to the
// evaluation. This orders moves long before any has caused a cutoff.
func (w *worker) updateEvalHistory(f *frame) {
	before := w.at(f.ply - 1)
	if before.staticEval != eval.NoScore && before.playsQuiet() && w.uses(History) {
		gain, most := w.params[evalHistoryPerCentipawn]*(w.params[evalHistoryTempo]-int(f.rawEval+before.rawEval)), w.params[maxEvalHistoryBonus]
		applyGravity(w.history.quiet(before, before.move), min(max(gain, -most), most), historyLimit)
	}
}

func (w *worker) updateQuietHistory(f *frame, m board.Move, bonus int) {
	if w.uses(History) {
		applyGravity(w.history.quiet(f, m), bonus, historyLimit)
	}
	w.updateContinuationHistory(f, m, bonus)
}

// updateContinuationHistory rewards a quiet move in the continuations. Each moves the less,
// the more they say already between them.
func (w *worker) updateContinuationHistory(f *frame, m board.Move, bonus int) {
	if !w.uses(ContinuationHistory) {
		return
	}
	at, rows := pieceTo(&f.position, m), w.quietRows(f)
	all := int(rows.onePlyAgo[at]) + int(rows.twoPliesAgo[at]) + int(rows.fourPliesAgo[at])
	for _, back := range [...]int{1, 2, lookBack} {
		if earlier := w.at(f.ply - back); earlier.move != board.NoMove {
			own := int(earlier.contHistory[at])
			damped := own + w.params.share(continuationDamping, all-own)
			earlier.contHistory[at] = int16(min(max(own+bonus-damped*max(bonus, -bonus)/historyLimit, -historyLimit), historyLimit))
		}
	}
}

func (w *worker) updateCaptureHistory(f *frame, m board.Move, bonus int) {
	if w.uses(CaptureHistory) {
		applyGravity(w.history.capture(&f.position, m), bonus, historyLimit)
	}
}
