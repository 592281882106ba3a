package eval

import (
	"math/bits"

	"github.com/farsight/farsight/board"
)

// A defence says what guards an attacked piece.
type defence uint8

const (
	undefended defence = iota
	onePiece
	twoPieces // or more
	onePawn
	pawnAndMore
	defences
)

// A kindSet has a bit for each kind, the lowest for pawns.
type kindSet uint8

const kindSets = 1 << board.King

// targets holds what weighTarget returns, by its arguments.
type targets [2][board.King][defences][kindSets]packedScore

func (e *pass[M]) fillTargets() {
	for turn := range e.targets {
		for victim := board.Pawn; victim <= board.Queen; victim++ {
			for guards := range defences {
				for attackers := kindSet(1); attackers < kindSets; attackers++ {
					e.targets[turn][victim][guards][attackers] = e.weighTarget(board.White, turn, victim, guards, attackers)
				}
			}
		}
	}
}

// target scores one piece that c attacks.
func (e *pass[M]) target(c board.Color, turn int, victim board.Kind, guards defence, attackers kindSet) packedScore {
	var m M
	if len(m) != 0 {
		return e.weighTarget(c, turn, victim, guards, attackers)
	}
	return e.targets[turn&1][victim][guards][attackers%kindSets]
}

func (e *pass[M]) weighTarget(c board.Color, turn int, victim board.Kind, guards defence, attackers kindSet) packedScore {
	cheapest := attackers.first()
	sum := e.weigh(threat.at(turn).of(cheapest).of(victim), c, 1)
	if guards == undefended {
		sum += e.weigh(hanging.at(turn).of(victim), c, 1) + e.weigh(threatOnLoose.at(turn).of(cheapest).of(victim), c, 1)
	} else if guards >= onePawn {
		sum += e.weigh(threatOnGuarded.at(turn).of(cheapest).of(victim), c, 1)
	}
	if guards == twoPieces || guards == pawnAndMore {
		sum += e.weigh(threatOnHeld.at(turn).of(victim), c, 1)
	}
	for ; attackers != 0; attackers &= attackers - 1 {
		sum += e.weigh(attack.of(attackers.first()).of(victim), c, 1)
	}
	return sum
}

func (s kindSet) first() board.Kind { return board.Pawn + board.Kind(bits.TrailingZeros8(uint8(s))) }
