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

// A packedScore packs a middlegame and an endgame value so that one addition or
// multiplication serves both. With weights within MaxWeight, no position's sum
// comes near the 31 bits that each half has.
type packedScore int64

func pack(mg, eg int) packedScore { return packedScore(eg)<<32 + packedScore(mg) }
func (p packedScore) mg() int     { return int(int32(p)) }
func (p packedScore) eg() int     { return int((p + 1<<31) >> 32) }

// sideInfo is what one evaluation has found out about a side so far.
type sideInfo struct {
	attacks        [8]board.Bitboard // by kind of attacker
	attacked       board.Bitboard    // squares attacked at all
	attackedTwice  board.Bitboard    // squares attacked twice or more
	mobilityArea   board.Bitboard    // squares that count for mobility
	blocked        board.Bitboard    // pawns with something right ahead
	outposts       board.Bitboard
	safePushes     board.Bitboard // where pawns can safely advance
	kingBlockers   board.Bitboard // see board.Position.Shields
	kingRing       board.Bitboard // the squares around this side's king
	kingDanger     packedScore    // this side's attack on the other king
	fromKing       [2]*[64]offset // of its pieces, from its own king and the enemy's
	king           board.Square
	strongestEnemy board.Kind // the index along byStrongestEnemy
}

// Evaluator scores positions with one set of weights. It holds caches, so it
// serves one goroutine.
type Evaluator struct {
	bySide     [2]sideInfo
	turn       board.Color
	formulas   *formulas // nil if the weights have none
	_          [48]byte  // puts each entry of the caches within one cache line
	weights    [maxSlots]packedScore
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
		e.weights[i] = weight.packed()
	}
	(*pass[plain])(e).fillPlacements()
	(*pass[plain])(e).fillTargets()
	if len(w.rules) > 0 {
		e.formulas = e.newFormulas(w)
	}
	return e
}

func (w Weight) packed() packedScore { return pack(clamp(w.MG, MaxWeight), clamp(w.EG, MaxWeight)) }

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
func (e *pass[M]) weigh(s slot, side board.Color, n int) packedScore {
	var m M
	s %= maxSlots
	if len(m) != 0 { // not isTraced, which would leave a load behind in every caller
		e.tally.counts[s][side&1] += int16(n)
		e.tally.used[s/64] |= uint64(flag(n != 0)) << (s % 64)
	}
	return e.weights[s] * packedScore(n)
}

// sides returns the armies of c and of its opponent.
func (e *pass[M]) sides(c board.Color) (us, them *sideInfo) { return &e.bySide[c&1], &e.bySide[c&1^1] }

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
	counted, pawns := e.probeMaterialTable(p), e.probePawnTable(p)
	e.initSide(p, white)
	e.initSide(p, black)
	e.bySide[white].strongestEnemy, e.bySide[black].strongestEnemy = counted.strongestEnemy[white], counted.strongestEnemy[black]

	sum := counted.score + pawns.score + e.weigh(tempo, e.turn, 1)*packedScore(e.turn.Sign())
	sum += e.pieces(p, white) - e.pieces(p, black)
	// All attacks are known from here on.
	sum += e.attackTerms(p, white, pawns) - e.attackTerms(p, black, pawns)
	sum += e.sliderHunts(p, e.turn) * packedScore(e.turn.Sign())
	if counted.isLateEndgame {
		sum += e.lateEndgame(p, white, counted) - e.lateEndgame(p, black, counted)
	}
	if e.formulas != nil && !e.isTraced() {
		sum += packedScore(e.formulas.Sum(p))
	}

	whiteMG, whiteEG := dangerValue(e.bySide[white].kingDanger)
	blackMG, blackEG := dangerValue(e.bySide[black].kingDanger)
	mg, eg := sum.mg()+whiteMG-blackMG, sum.eg()+whiteEG-blackEG

	strongSide := board.Color(flag(eg <= 0))
	if e.isTraced() {
		e.scaleFactor(p, strongSide.Other(), counted, pawns) // other weights may favour this side
	}
	phase = int(counted.phase)
	return clamp(taper(mg, eg, e.scaleFactor(p, strongSide, counted, pawns), phase), maxStatic), phase
}

// attackTerms scores the terms that need both sides' attacks.
func (e *pass[M]) attackTerms(p *board.Position, c board.Color, pawns *pawnEntry) packedScore {
	sum := e.spaceAndMobility(p, c) + e.threats(p, c) + e.pins(p, c) + e.kingShelter(p, c, pawns) + e.kingAttack(p, c)
	sum += e.weakPawns(c, e.bySide[c&1].strongestEnemy, pawns) + e.knightHunts(p, c)
	if passers := pawns.passed & p.ByColor(c); passers != 0 {
		sum += e.passers(p, c, passers)
	}
	return sum
}

func dangerValue(attack packedScore) (mg, eg int) {
	s := max(attack.mg(), 0)
	return s * s / dangerDivisorMG, max(attack.eg(), 0) / dangerDivisorEG
}

func taper(mg, eg, scale, phase int) int {
	return (mg*neutralScale*phase + eg*scale*(MaxPhase-phase)) / (MaxPhase * neutralScale)
}

// initSide starts c's army off with what its pawns and king attack.
func (e *pass[M]) initSide(p *board.Position, c board.Color) {
	us, _ := e.sides(c)
	pawns, enemyPawns := p.Pieces(c, board.Pawn), p.Pieces(c.Other(), board.Pawn)
	front := pawns.Forward(c)
	left, right := front.West(), front.East()
	us.king = p.King(c)
	us.fromKing[ownSide], us.fromKing[enemySide] = &offsetsFrom[c&1][us.king&63], &offsetsFrom[c&1][p.King(c.Other())&63]
	byKing := board.KingAttacks(us.king)

	us.attacks[board.Pawn], us.attacks[board.King] = left|right, byKing
	us.attacked = left | right | byKing
	us.attackedTwice = left&right | (left|right)&byKing
	us.blocked = pawns & p.Occupied().Forward(c.Other())
	us.mobilityArea = ^(enemyPawns.Forward(c.Other()).Beside() | us.blocked | pawns&homePawnRanks[c&1] | us.king.Bitboard())
	us.outposts = outpostRanks[c&1] & (left | right) &^ enemyPawns.FrontSpan(c.Other()).Beside()
	us.kingBlockers = p.KingBlockers(c)
	us.kingRing = around[us.king&63].ring
	us.kingDanger = 0
}
