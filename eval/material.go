package eval

import (
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula/machine"
)

const (
	materialCacheBits = 10
	materialCacheSize = 1 << materialCacheBits

	// usualPawns is the count at which pawns neither add to a piece nor take
	// from it, so that the material weights stay the pieces' usual values.
	usualPawns = 5
)

// materialEntry holds all that follows from the number of pieces alone.
type materialEntry struct {
	key             uint64
	score           packedScore
	scale           [2]int32
	nonPawnMaterial [2]int16      // each side's pieces without pawns, by board.Kind.Value
	strongestEnemy  [2]board.Kind // each side's index along byStrongestEnemy
	phase           uint8
	isLateEndgame   bool // a side has no pawns, or neither has pieces
}

// Phase says how far a position is from the endgame: from 0 with only pawns and
// kings, up to MaxPhase. A knight or bishop counts 1, a rook 2 and a queen 4.
func Phase(p *board.Position) int { return machine.Phase(p) }

// pieceCounts counts one side's pieces by kind.
type pieceCounts [board.King]int

func (n *pieceCounts) pieces() int {
	return n[board.Knight] + n[board.Bishop] + n[board.Rook] + n[board.Queen]
}

// materialKey packs a side's counts into four bits each.
func materialKey(p *board.Position, c board.Color) uint64 {
	return uint64(p.Pieces(c, board.Pawn).Count() | p.Pieces(c, board.Knight).Count()<<4 |
		p.Pieces(c, board.Bishop).Count()<<8 | p.Pieces(c, board.Rook).Count()<<12 | p.Pieces(c, board.Queen).Count()<<16)
}

func (e *pass[M]) probeMaterialTable(p *board.Position) *materialEntry {
	const inUse, spread = 1 << 63, 0x9e3779b97f4a7c15
	key := inUse | materialKey(p, board.White) | materialKey(p, board.Black)<<20
	entry := &e.materials[key*spread>>(64-materialCacheBits)]
	if entry.key != key || e.isTraced() {
		*entry = e.countMaterial(p)
		entry.key = key
	}
	return entry
}

func (e *pass[M]) countMaterial(p *board.Position) (entry materialEntry) {
	var counts [2]pieceCounts
	for c := board.White; c <= board.Black; c++ {
		for k := board.Pawn; k <= board.Queen; k++ {
			n := p.Pieces(c, k).Count()
			counts[c][k] = n
			if n > 0 || k == board.Pawn {
				entry.strongestEnemy[c.Other()] = k
			}
			entry.nonPawnMaterial[c] += int16(n * k.Value() * flag(k != board.Pawn))
		}
	}
	entry.phase = uint8(Phase(p))
	entry.isLateEndgame = entry.phase == 0 || counts[board.White][board.Pawn] == 0 || counts[board.Black][board.Pawn] == 0
	for c := board.White; c <= board.Black; c++ {
		own, enemy := &counts[c], &counts[c.Other()]
		lead := int(entry.nonPawnMaterial[c] - entry.nonPawnMaterial[c.Other()])
		entry.score += e.imbalance(c, own, enemy, lead) * packedScore(c.Sign())
		entry.scale[c] = int32(e.materialScale(c, own, enemy, lead).eg())
	}
	return entry
}

// imbalance scores c's material, and how well its pieces go together. Lead is
// its advantage in pieces, by board.Kind.Value.
func (e *pass[M]) imbalance(c board.Color, own, enemy *pieceCounts, lead int) packedScore {
	sum := e.weigh(material.of(board.Pawn), c, own[board.Pawn]) + e.weigh(pawnCount.at(own[board.Pawn]), c, 1)
	for k := board.Knight; k <= board.Queen; k++ {
		sum += e.weigh(material.of(k), c, own[k])
		sum += e.weigh(withOwnPawns.of(k), c, own[k]*(own[board.Pawn]-usualPawns))
		sum += e.weigh(withEnemyPawns.of(k), c, own[k]*(enemy[board.Pawn]-usualPawns))
	}
	if own[board.Queen] == 1 && enemy[board.Queen] == 0 {
		for k := board.Knight; k <= board.Rook; k++ {
			sum += e.weigh(queenAgainst.of(k), c, max(enemy[k]-own[k], 0))
		}
	}
	sum += e.weigh(knightPair, c, flag(own[board.Knight] >= 2))
	sum += e.weigh(bishopPair, c, flag(own[board.Bishop] >= 2))
	sum += e.weigh(rookPair, c, flag(own[board.Rook] >= 2))
	pawnsAhead := lead/board.Pawn.Value() + own[board.Pawn] - enemy[board.Pawn]
	return sum + e.weigh(extraPiece, c, flag(own.pieces() > enemy.pieces() && pawnsAhead < 2))
}
