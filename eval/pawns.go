package eval

import (
	"math"

	"github.com/farsight/farsight/board"
)

const pawnCacheSize = 1 << 13

// pawnEntry holds all that follows from the pawns alone, and for each king what
// followed from the square on which it stood last. It fills one cache line.
type pawnEntry struct {
	score     packedScore
	passed    board.Bitboard // of both sides
	shelter   [2]packedScore // by the king's side
	danger    [2]packedScore // likewise
	scale     [2]int16       // by the side that leads
	shelterAt [2]board.Square
	kingAway  [2]int8  // its distanceToNearest enemy pawn
	weak      [2]uint8 // each side's doubled pawns, and above four bits its undefendable ones
	keyLow    uint16   // with keyHigh, the upper 48 bits of the hash; never zero
	keyHigh   uint32
}

const nowhere board.Square = 64

func (e *pass[M]) probePawnTable(p *board.Position) *pawnEntry {
	hash := p.PawnHash()
	entry, low, high := &e.pawns[hash%pawnCacheSize], uint16(hash>>16)|1, uint32(hash>>32)
	if entry.keyHigh != high || entry.keyLow != low || e.isTraced() {
		*entry = pawnEntry{keyLow: low, keyHigh: high, shelterAt: [2]board.Square{nowhere, nowhere}}
		entry.score = e.evaluatePawns(p, board.White, entry) - e.evaluatePawns(p, board.Black, entry)
		for c := board.White; c <= board.Black; c++ {
			entry.scale[c] = int16(clamp(e.pawnScale(p, c, entry.passed).eg(), math.MaxInt16))
		}
	}
	return entry
}

// Two pawns are a pair up to this many files and ranks apart.
const pairFiles, pairRanks = 2, 3

// partners holds the squares of the pawns that would be the front or the right one of a pair.
var partners = func() (all [2][64]board.Bitboard) {
	for c := range all {
		for s := range board.Square(64) {
			for other, o := range offsetsFrom[c][s] {
				if o.files() <= pairFiles && o.ranks() <= pairRanks && (o.ranks() > 0 || o.ranks() == 0 && other > int(s)) {
					all[c][s] |= board.Square(other).Bitboard()
				}
			}
		}
	}
	return all
}()

// weakPawns scores the weak ones among c's pawns by what the enemy has to attack them with.
func (e *pass[M]) weakPawns(c board.Color, strongestEnemy board.Kind, entry *pawnEntry) packedScore {
	weak, term := int(entry.weak[c&1]), weakPawnAgainst.of(strongestEnemy)
	return e.weigh(term.at(doubledPawn), c, weak&15) + e.weigh(term.at(lonePawn), c, weak>>4)
}

// evaluatePawns scores c's pawns and notes the passed ones. It finds each kind of
// pawn for the whole board at once.
func (e *pass[M]) evaluatePawns(p *board.Position, c board.Color, entry *pawnEntry) packedScore {
	own, enemy := p.Pieces(c, board.Pawn), p.Pieces(c.Other(), board.Pawn)
	frontSpan, rearSpan, enemyFrontSpan := own.FrontSpan(c), own.FrontSpan(c.Other()), enemy.FrontSpan(c.Other())
	defended, phalanxes := own&own.Forward(c).Beside(), own&own.Beside()
	isolatedPawns := own &^ (own | frontSpan | rearSpan).Beside()
	stopped := (enemy | enemy.Forward(c.Other()).Beside()).Forward(c.Other())
	backwardPawns := own & stopped &^ (own | frontSpan).Beside() &^ isolatedPawns
	leading := own &^ enemyFrontSpan &^ rearSpan
	passers := leading &^ enemyFrontSpan.Beside()
	entry.passed |= passers
	entry.weak[c&1] = uint8((own & rearSpan).Count() | (own&^(own|frontSpan).Beside()).Count()<<4)

	sum := e.weigh(backward, c, backwardPawns.Count()) + e.weigh(exposedPawn, c, ((isolatedPawns|backwardPawns)&^enemyFrontSpan).Count())
	for b := own; b != 0; b &= b - 1 {
		s := b.First() & 63
		sum += e.weigh(psqt.of(board.Pawn).on(c, s), c, 1)
		pairs, offsets := pawnPair.at(rankOf(c, s)), &offsetsFrom[c&1][s]
		for near := own & partners[c&1][s]; near != 0; near &= near - 1 {
			o := offsets[near.First()&63]
			sum += e.weigh(pairs.at(o.files()).at(o.ranks()), c, 1)
		}
	}
	sum += e.eachByFile(doubled, c, own&rearSpan) + e.eachByFile(isolated, c, isolatedPawns) + e.eachByFile(passedFile, c, passers)
	sum += e.eachByRank(phalanx, c, phalanxes) + e.eachByRank(supported, c, defended)
	sum += e.eachByRank(rammed, c, own&enemy.Forward(c.Other())&enemyHalf[c&1])
	sum += e.eachByRank(lever, c, own&enemy.Forward(c.Other()).Beside()&enemyHalf[c&1])
	sum += e.eachByRank(isolatedRank, c, isolatedPawns) + e.eachByRank(connectedUnopposed, c, (defended|phalanxes)&^enemyFrontSpan)
	sum += e.eachByRank(passed, c, passers) + e.eachByRank(passedConnected, c, passers&(defended|phalanxes))

	for b := leading &^ passers; b != 0; b &= b - 1 {
		s := b.First()
		beyond := s.Bitboard().FrontSpan(c).Beside()
		if helpers := own & fileOf(s).Beside() &^ beyond; helpers.Count() >= (enemy & beyond).Count() {
			sum += e.weigh(candidate.at(rankOf(c, s)), c, 1)
		}
	}
	return sum
}

func (e *pass[M]) eachByFile(term list, c board.Color, pawns board.Bitboard) (sum packedScore) {
	for ; pawns != 0; pawns &= pawns - 1 {
		sum += e.weigh(term.at(fromEdge(pawns.First().File())), c, 1)
	}
	return sum
}

func (e *pass[M]) eachByRank(term list, c board.Color, pawns board.Bitboard) (sum packedScore) {
	for ; pawns != 0; pawns &= pawns - 1 {
		sum += e.weigh(term.at(rankOf(c, pawns.First())), c, 1)
	}
	return sum
}
