package search

import "github.com/farsight/farsight/board"

// The stages in which a picker hands out moves. Most nodes end in the first
// two, so the quiet moves are often never generated.
type stage uint8

const (
	hintStage stage = iota
	generateTactical
	goodTactical
	firstKiller
	secondKiller
	generateQuiet
	quietStage
	badTactical
)

const (
	// historyPerMerit makes a capture's history count for less than its victim.
	historyPerMerit = 4
	// A capture may lose one centipawn for each this many points of history.
	historyPerCentipawn = 64
	// underPromotionPenalty sends those moves behind all captures.
	underPromotionPenalty = 1 << 16
)

// A ticket holds a move's merit above its index in the list, so that the
// largest ticket is the best move, and the earliest among equals.
type ticket int32

func newTicket(merit, index int) ticket { return ticket(merit*maxMoves + maxMoves - 1 - index) }
func (t ticket) index() uint            { return uint(^t) % maxMoves }

// killerMoves are the last quiet moves that caused a cutoff at one ply.
type killerMoves [killersPerPly]board.Move

const killersPerPly = 2

// picker hands out a node's legal moves, the most promising first.
type picker struct {
	stage      stage
	skipQuiet  bool
	onlyGood   bool // stop after the captures that do not lose
	withChecks bool // but go on to the quiet checks
	hint       board.Move
	killers    killerMoves // those handed out
	first, end int         // of the tickets not yet drawn
	bad, nth   int         // losing captures wait in tickets[nth:bad]
	moves      [maxMoves]board.Move
	tickets    [maxMoves]ticket
}

// start begins a node. The hint, the table's move (TT move), comes first if it is legal.
func (k *picker) start(hint board.Move, onlyGood bool) {
	k.stage, k.hint, k.onlyGood, k.skipQuiet, k.withChecks = hintStage, hint, onlyGood, false, false
	k.killers, k.bad, k.nth = killerMoves{}, 0, 0
}

// draw removes and returns the best ticket.
func (k *picker) draw() ticket {
	rest := k.tickets[k.first:k.end]
	best := rest[0]
	for i := 1; i < len(rest); i++ {
		best, rest[i] = max(best, rest[i]), min(best, rest[i])
	}
	k.first++
	return best
}

// nextMove returns the frame's next move, or NoMove.
func (w *worker) nextMove(f *frame) board.Move {
	k, p := &f.picker, &f.position
	switch k.stage {
	case hintStage:
		k.stage++
		if k.hint != board.NoMove && p.IsLegal(k.hint) && !(k.onlyGood && p.IsQuiet(k.hint)) {
			return k.hint
		}
		fallthrough
	case generateTactical:
		k.stage = goodTactical
		w.rateTactical(f)
		fallthrough
	case goodTactical:
		for k.first < k.end {
			t := k.draw()
			switch m := k.moves[t.index()]; {
			case m == k.hint:
			case k.onlyGood || w.isPromising(f, m):
				return m
			default:
				k.tickets[k.bad] = t
				k.bad++
			}
		}
		if k.onlyGood && k.withChecks {
			k.listChecks(p, &f.hot)
			return w.nextMove(f)
		}
		if k.onlyGood {
			return board.NoMove
		}
		k.stage = firstKiller
		fallthrough
	case firstKiller, secondKiller:
		for k.stage <= secondKiller {
			i := (k.stage - firstKiller) % killersPerPly
			k.stage++
			if m := f.killers[i]; !k.skipQuiet && m != k.hint && p.IsQuiet(m) && p.IsLegal(m) {
				k.killers[i] = m
				return m
			}
		}
		fallthrough
	case generateQuiet:
		k.stage = quietStage
		if !k.skipQuiet {
			w.rateQuiet(f)
		}
		fallthrough
	case quietStage:
		for !k.skipQuiet && k.first < k.end {
			if m := k.moves[k.draw().index()]; m != k.hint && m != k.killers[0] && m != k.killers[1] {
				return m
			}
		}
		k.stage = badTactical
	}
	if k.nth == k.bad {
		return board.NoMove
	}
	k.nth++
	return k.moves[k.tickets[k.nth-1].index()]
}

func isUnderPromotion(m board.Move) bool {
	return m.Promotion() != board.NoKind && m.Promotion() != board.Queen
}

// isPromising reports whether a capture or promotion goes before the quiet moves.
func (w *worker) isPromising(f *frame, m board.Move) bool {
	p := &f.position
	return !w.uses(CaptureOrder) ||
		!isUnderPromotion(m) && f.hot.exchangeGains(p, m, -int(*w.history.capture(p, m))/historyPerCentipawn)
}

// rateTactical lists the captures and promotions: the most valuable victim
// first, then by history, then the cheapest attacker (MVV-LVA).
func (w *worker) rateTactical(f *frame) {
	k, p := &f.picker, &f.position
	moves := p.AppendTactical(k.moves[:0])
	k.first, k.end = 0, len(moves)
	for i, m := range moves {
		w.table.prefetchAfter(p, m)
		merit := 0
		if w.uses(CaptureOrder) {
			merit = w.tuned[victimWeight]*(p.Captured(m).Value()+m.Promotion().Value()) + int(*w.history.capture(p, m))/historyPerMerit -
				int(p.At(m.From()).Kind()) - underPromotionPenalty*one(isUnderPromotion(m))
		}
		k.tickets[uint(i)%maxMoves] = newTicket(merit, i)
	}
}

// rateQuiet lists the quiet moves behind the tactical ones, by their history
// and by what they threaten or escape.
func (w *worker) rateQuiet(f *frame) {
	k, p := &f.picker, &f.position
	rows := w.quietRows(f)
	rows.prefetch(p.Turn())
	hot, escape := &f.hot, w.tuned[escapeMerit]*one(w.uses(ThreatOrder))
	moves := p.AppendQuiet(k.moves[:k.end])
	k.first, k.end = k.end, len(moves)
	// The first loop has no branch, so its reads from memory run side by side.
	quiet, tickets := moves[k.first:], k.tickets[k.first:k.end]
	for i, m := range quiet {
		tickets[i] = newTicket(rows.sum(m, hot.exposure(m), placement(p, m))+escape*hot.safety(p, m), k.first+i)
	}
	for i, m := range quiet {
		if hot.checksDirectly(p, m) && w.uses(ThreatOrder) && (w.isVigilant(f) || hot.exchangeGains(p, m, 0)) {
			tickets[i] += ticket(w.tuned[checkMerit] * maxMoves)
		}
	}
}
