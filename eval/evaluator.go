package eval

import "github.com/farsight/farsight/board"

// The constants of the formula in the package comment.
const (
	// MaxPhase is the phase of the opening; that of a pawn ending is 0.
	MaxPhase = 24

	dangerDivisorMG = 256
	dangerDivisorEG = 16
	neutralScale    = 128
	maxScale        = 2 * neutralScale

	// maxStatic keeps a static score clear of mates, whatever the search adds.
	maxStatic = 20000
)

// A pair packs a middlegame and an endgame value so that one addition or
// multiplication serves both. With weights within MaxWeight, no position's sum
// comes near the 31 bits that each half has.
type pair int64

func newPair(mg, eg int) pair { return pair(eg)<<32 + pair(mg) }
func (p pair) mg() int        { return int(int32(p)) }
func (p pair) eg() int        { return int((p + 1<<31) >> 32) }

// army is what one evaluation has found out about a side so far.
type army struct {
	attacks  [8]board.Bitboard // by kind of attacker
	any      board.Bitboard    // squares attacked at all
	twice    board.Bitboard    // squares attacked twice or more
	area     board.Bitboard    // squares that count for mobility
	blocked  board.Bitboard    // pawns with something right ahead
	outposts board.Bitboard
	pushes   board.Bitboard // where pawns can safely advance
	shields  board.Bitboard // see board.Position.Shields
	ring     board.Bitboard // the squares around this side's king
	danger   pair           // this side's attack on the other king
	fromKing [2]*[64]offset // of its men, from its own king and the enemy's
	king     board.Square
	foe      board.Kind // the index along byFoe
}

// Evaluator scores positions with one set of weights. It holds caches, so it
// serves one goroutine.
type Evaluator struct {
	armies     [2]army
	turn       board.Color
	formulas   *formulas // nil if the weights have none
	_          [48]byte  // puts each entry of the caches within one cache line
	weights    [maxSlots]pair
	placements placements
	targets    targets
	tally      tally
	materials  [materialCacheSize]materialEntry
	pawns      [pawnCacheSize]pawnEntry
}

// NewEvaluator returns an evaluator with a copy of the weights, each cut off at
// MaxWeight.
func NewEvaluator(w *Weights) *Evaluator {
	e := new(Evaluator)
	for i, weight := range w.Values[:min(len(w.Values), Size())] {
		e.weights[i] = weight.pair()
	}
	(*pass[plain])(e).fillPlacements()
	(*pass[plain])(e).fillTargets()
	if len(w.rules) > 0 {
		e.formulas = e.newFormulas(w)
	}
	return e
}

func (w Weight) pair() pair { return newPair(clamp(w.MG, MaxWeight), clamp(w.EG, MaxWeight)) }

func clamp(n, bound int) int { return min(max(n, -bound), bound) }

// A pass is an evaluator at work, with or without a trace. The two modes differ
// in size, so the compiler makes a copy of the terms' code for each, and the
// search's copy has no trace in it.
type (
	pass[M mode] Evaluator
	mode         interface{ plain | traced }
	plain        [0]byte
	traced       [1]byte
)

func (e *pass[M]) isTraced() bool {
	var m M
	return len(m) != 0
}

// weigh returns the value of n occurrences of a term for a side. It is the only
// way to a built-in weight, so a trace cannot miss one.
func (e *pass[M]) weigh(s slot, side board.Color, n int) pair {
	var m M
	s %= maxSlots
	if len(m) != 0 { // not isTraced, which would leave a load behind in every caller
		e.tally.counts[s][side&1] += int16(n)
		e.tally.used[s/64] |= uint64(flag(n != 0)) << (s % 64)
	}
	return e.weights[s] * pair(n)
}

// sides returns the armies of c and of its opponent.
func (e *pass[M]) sides(c board.Color) (us, them *army) { return &e.armies[c&1], &e.armies[c&1^1] }

// turnOf is the index along byTurn.
func (e *pass[M]) turnOf(c board.Color) int { return int(c ^ e.turn) }

// Evaluate returns the static score for the side to move.
func (e *Evaluator) Evaluate(p *board.Position) Score {
	score, _ := (*pass[plain])(e).evaluate(p)
	return Score(score * p.Turn().Sign())
}

// evaluate returns the score for White, and the phase.
func (e *pass[M]) evaluate(p *board.Position) (score, phase int) {
	const white, black = board.White, board.Black
	e.turn = p.Turn()
	stock, pawns := e.material(p), e.pawnStructure(p)
	e.survey(p, white)
	e.survey(p, black)
	e.armies[white].foe, e.armies[black].foe = stock.foe[white], stock.foe[black]

	sum := stock.score + pawns.score + e.weigh(tempo, e.turn, 1)*pair(e.turn.Sign())
	sum += e.pieces(p, white) - e.pieces(p, black)
	// All attacks are known from here on.
	sum += e.interplay(p, white, pawns) - e.interplay(p, black, pawns)
	sum += e.sliderHunts(p, e.turn) * pair(e.turn.Sign())
	if stock.isLateEnding {
		sum += e.lateEnding(p, white, stock) - e.lateEnding(p, black, stock)
	}
	if e.formulas != nil && !e.isTraced() {
		sum += pair(e.formulas.Sum(p))
	}

	whiteMG, whiteEG := dangerValue(e.armies[white].danger)
	blackMG, blackEG := dangerValue(e.armies[black].danger)
	mg, eg := sum.mg()+whiteMG-blackMG, sum.eg()+whiteEG-blackEG

	leader := board.Color(flag(eg <= 0))
	if e.isTraced() {
		e.scale(p, leader.Other(), stock, pawns) // other weights may favour this side
	}
	phase = int(stock.phase)
	return clamp(taper(mg, eg, e.scale(p, leader, stock, pawns), phase), maxStatic), phase
}

// interplay scores the terms that need both sides' attacks.
func (e *pass[M]) interplay(p *board.Position, c board.Color, pawns *pawnEntry) pair {
	sum := e.control(p, c) + e.threats(p, c) + e.pins(p, c) + e.kingCover(p, c, pawns) + e.kingAttack(p, c)
	sum += e.weakPawns(c, e.armies[c&1].foe, pawns) + e.knightHunts(p, c)
	if runners := pawns.passed & p.ByColor(c); runners != 0 {
		sum += e.passers(p, c, runners)
	}
	return sum
}

func dangerValue(attack pair) (mg, eg int) {
	s := max(attack.mg(), 0)
	return s * s / dangerDivisorMG, max(attack.eg(), 0) / dangerDivisorEG
}

func taper(mg, eg, scale, phase int) int {
	return (mg*neutralScale*phase + eg*scale*(MaxPhase-phase)) / (MaxPhase * neutralScale)
}

// survey starts c's army off with what its pawns and king attack.
func (e *pass[M]) survey(p *board.Position, c board.Color) {
	us, _ := e.sides(c)
	pawns, enemyPawns := p.Pieces(c, board.Pawn), p.Pieces(c.Other(), board.Pawn)
	front := forward(c, pawns)
	left, right := front&^fileA>>1, front&^fileH<<1
	us.king = p.King(c)
	us.fromKing[ownMan], us.fromKing[enemyMan] = &offsetsFrom[c&1][us.king&63], &offsetsFrom[c&1][p.King(c.Other())&63]
	byKing := board.KingAttacks(us.king)

	us.attacks[board.Pawn], us.attacks[board.King] = left|right, byKing
	us.any = left | right | byKing
	us.twice = left&right | (left|right)&byKing
	us.blocked = pawns & forward(c.Other(), p.Occupied())
	us.area = ^(beside(forward(c.Other(), enemyPawns)) | us.blocked | pawns&homePawnRanks[c&1] | us.king.Bitboard())
	us.outposts = outpostRanks[c&1] & (left | right) &^ beside(ahead(c.Other(), enemyPawns))
	us.shields = p.Shields(c)
	us.ring = around[us.king&63].ring
	us.danger = 0
}
