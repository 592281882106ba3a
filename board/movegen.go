package board

import "slices"

// typicalMoves is room for the moves of nearly any position.
const typicalMoves = 96

// Moves returns all legal moves.
func (p *Position) Moves() []Move { return p.AppendMoves(make([]Move, 0, typicalMoves)) }

// AppendMoves appends all legal moves to list.
func (p *Position) AppendMoves(list []Move) []Move { return p.AppendQuiet(p.AppendTactical(list)) }

// AppendTactical appends the legal captures and promotions to list.
func (p *Position) AppendTactical(list []Move) []Move {
	enemies := p.ByColor(p.turn.Other())
	if !p.checkers.MoreThanOne() {
		checkMask := p.checkMask()
		list = p.appendPawnTactics(list, checkMask)
		list = p.appendPieceMoves(list, enemies&checkMask)
	}
	return p.appendKingMoves(list, enemies)
}

// AppendQuiet appends the legal moves that neither capture nor promote to list.
func (p *Position) AppendQuiet(list []Move) []Move {
	empty := ^p.Occupied()
	if !p.checkers.MoreThanOne() {
		checkMask := p.checkMask()
		list = p.appendPawnPushes(list, checkMask)
		list = p.appendPieceMoves(list, empty&checkMask)
		list = p.appendCastling(list)
	}
	return p.appendKingMoves(list, empty)
}

// checkMask returns where a piece other than the king may go: anywhere, or
// in single check onto the checker or its ray.
func (p *Position) checkMask() Bitboard {
	if p.checkers == 0 {
		return ^Bitboard(0)
	}
	return p.checkers | Between(p.King(p.turn), p.checkers.First())
}

// withinPin cuts a piece's targets down to those that keep its king covered.
func (p *Position) withinPin(from Square, targets Bitboard) Bitboard {
	if p.blockers.Has(from) {
		return targets & Line(p.King(p.turn), from)
	}
	return targets
}

func appendTargets(list []Move, from Square, targets Bitboard) []Move {
	for ; targets != 0; targets &= targets - 1 {
		list = append(list, newMove(from, targets.First()))
	}
	return list
}

func (p *Position) appendPieceMoves(list []Move, targets Bitboard) []Move {
	own, occupied := p.ByColor(p.turn), p.Occupied()
	for b := own & p.kinds[Knight] &^ p.blockers; b != 0; b &= b - 1 {
		from := b.First()
		list = appendTargets(list, from, KnightAttacks(from)&targets)
	}
	for b := own & (p.kinds[Bishop] | p.kinds[Queen]); b != 0; b &= b - 1 {
		from := b.First()
		list = appendTargets(list, from, p.withinPin(from, BishopAttacks(from, occupied)&targets))
	}
	for b := own & (p.kinds[Rook] | p.kinds[Queen]); b != 0; b &= b - 1 {
		from := b.First()
		list = appendTargets(list, from, p.withinPin(from, RookAttacks(from, occupied)&targets))
	}
	return list
}

// safeForKing reports whether the mover's king could stand on s.
func (p *Position) safeForKing(s Square) bool {
	return p.Attackers(s, p.Occupied()&^p.Pieces(p.turn, King))&p.ByColor(p.turn.Other()) == 0
}

func (p *Position) appendKingMoves(list []Move, targets Bitboard) []Move {
	king := p.King(p.turn)
	targets &= KingAttacks(king)
	if targets == 0 {
		return list
	}
	return appendTargets(list, king, p.unattacked(targets))
}

// unattacked returns those of the squares on which the mover's king could stand.
func (p *Position) unattacked(squares Bitboard) Bitboard {
	them := p.Turn().Other()
	enemies, occupied := p.ByColor(them), p.Occupied()&^p.Pieces(p.turn, King)
	ahead := p.Pieces(them, Pawn).Forward(them)
	squares &^= ahead.Beside() | KingAttacks(p.King(them))
	for b := enemies & p.kinds[Knight]; b != 0; b &= b - 1 {
		squares &^= KnightAttacks(b.First())
	}
	for b := enemies & (p.kinds[Bishop] | p.kinds[Queen]); b != 0; b &= b - 1 {
		squares &^= BishopAttacks(b.First(), occupied)
	}
	for b := enemies & (p.kinds[Rook] | p.kinds[Queen]); b != 0; b &= b - 1 {
		squares &^= RookAttacks(b.First(), occupied)
	}
	return squares
}

// pushes returns where the given pawns of the mover can advance by one square
// and by two.
func (p *Position) pushes(pawns Bitboard) (single, double Bitboard) {
	us, empty := p.Turn(), ^p.Occupied()
	third := Rank1 << (16 + 24*us)
	single = pawns.Forward(us) & empty
	return single, (single & third).Forward(us) & empty
}

// pushablePawns returns the mover's pawns that no pin keeps from advancing.
func (p *Position) pushablePawns() Bitboard {
	return p.Pieces(p.turn, Pawn) &^ (p.blockers &^ (FileA << p.King(p.turn).File()))
}

func (p *Position) appendPawnPushes(list []Move, checkMask Bitboard) []Move {
	step := Square(8 * p.Turn().Sign())
	single, double := p.pushes(p.pushablePawns())
	for b := single & checkMask &^ (Rank1 | Rank8); b != 0; b &= b - 1 {
		list = append(list, newMove(b.First()-step, b.First()))
	}
	for b := double & checkMask; b != 0; b &= b - 1 {
		list = append(list, newMove(b.First()-2*step, b.First()))
	}
	return list
}

func appendPromotions(list []Move, m Move) []Move {
	return append(list, m.promoting(Queen), m.promoting(Knight), m.promoting(Rook), m.promoting(Bishop))
}

func (p *Position) appendPawnTactics(list []Move, checkMask Bitboard) []Move {
	us := p.Turn()
	pawns, victims := p.Pieces(us, Pawn), p.ByColor(us.Other())&checkMask
	ahead := pawns.Forward(us)
	for b := ahead.Beside() & victims; b != 0; b &= b - 1 {
		to := b.First()
		for takers := PawnAttacks(us.Other(), to) & pawns; takers != 0; takers &= takers - 1 {
			switch from := takers.First(); {
			case p.withinPin(from, to.Bitboard()) == 0:
			case (Rank1 | Rank8).Has(to):
				list = appendPromotions(list, newMove(from, to))
			default:
				list = append(list, newMove(from, to))
			}
		}
	}
	for b := (pawns &^ p.blockers).Forward(us) & (Rank1 | Rank8) & checkMask &^ p.Occupied(); b != 0; b &= b - 1 {
		list = appendPromotions(list, newMove(b.First()^8, b.First()))
	}
	if to := p.enPassant; to != 0 {
		for b := PawnAttacks(us.Other(), to) & pawns; b != 0; b &= b - 1 {
			if p.enPassantIsSafe(b.First(), to) {
				list = append(list, newMove(b.First(), to)|enPassantFlag)
			}
		}
	}
	return list
}

// IsLegal reports whether m, which may be any 16 bits, is a legal move.
func (p *Position) IsLegal(m Move) bool {
	from, to, own := m.From(), m.To(), p.ByColor(p.turn)
	if m&flagBits != 0 {
		return own.Has(from) && p.isLegalSpecial(m)
	}
	if !own.Has(from) || own.Has(to) {
		return false
	}
	var reach Bitboard
	switch piece := p.At(from); piece.Kind() {
	case King:
		return KingAttacks(from).Has(to) && p.safeForKing(to)
	case Pawn:
		single, double := p.pushes(from.Bitboard())
		reach = (single | double | PawnAttacks(p.turn, from)&p.Occupied()) &^ (Rank1 | Rank8)
	default:
		reach = Attacks(piece, from, p.Occupied())
	}
	return !p.checkers.MoreThanOne() && p.withinPin(from, reach&p.checkMask()).Has(to)
}

// isLegalSpecial looks a rare move up among the generated ones.
func (p *Position) isLegalSpecial(m Move) bool {
	var room [typicalMoves]Move
	if m.IsCastling() {
		return slices.Contains(p.appendCastling(room[:0]), m)
	}
	return !p.checkers.MoreThanOne() && slices.Contains(p.appendPawnTactics(room[:0], p.checkMask()), m)
}

// GivesCheck reports whether the legal move m checks the opponent.
func (p *Position) GivesCheck(m Move) bool {
	next := p.Play(m)
	return next.InCheck()
}

// Perft counts the positions reached by every sequence of depth legal moves.
// Published counts make it the standard test of a move generator.
func (p *Position) Perft(depth int) int64 {
	if depth <= 0 {
		return 1
	}
	var room [typicalMoves]Move
	moves := p.AppendMoves(room[:0])
	if depth == 1 {
		return int64(len(moves))
	}
	var count int64
	var next Position
	for _, m := range moves {
		p.PlayInto(m, &next)
		count += next.Perft(depth - 1)
	}
	return count
}
