package board

// seeValues are the schoolbook values, in centipawns. They only order and
// prune moves; what the pieces are worth is the evaluation's business.
var seeValues = [8]int{Pawn: 100, Knight: 300, Bishop: 300, Rook: 500, Queen: 900}

// Value returns the schoolbook value of a kind in centipawns: 100, 300, 300,
// 500 and 900, and 0 for the king.
func (k Kind) Value() int { return seeValues[k&7] }

// SEE is static exchange evaluation (SEE). It reports whether the
// legal move m wins at least the given centipawns, by [Kind.Value], when both
// sides go on capturing on its destination with their cheapest piece for as long
// as that pays. Pins and promotions by recapture are ignored.
func (p *Position) SEE(m Move, threshold int) bool {
	from, to := m.From(), m.To()
	gain, atRisk := p.Captured(m).Value(), p.At(from).Kind()
	if k := m.Promotion(); k != NoKind {
		gain, atRisk = gain+k.Value()-Pawn.Value(), k
	}
	// The surplus belongs to whoever captured last, and must not be negative.
	balance := gain - threshold
	if balance < 0 || balance >= atRisk.Value() {
		return balance >= 0
	}

	occupied := p.Occupied() &^ from.Bitboard()
	if m.IsEnPassant() {
		occupied &^= (to ^ 8).Bitboard()
	}
	attackers := p.Attackers(to, occupied) & occupied
	last := p.Turn()
	for {
		recapturers := attackers & p.ByColor(last.Other())
		if recapturers == 0 {
			break
		}
		k := Pawn
		for recapturers&p.ByKind(k) == 0 {
			k++
		}
		recapturers &= p.ByKind(k)
		occupied &^= recapturers & -recapturers
		if k != Knight {
			attackers |= BishopAttacks(to, occupied)&(p.kinds[Bishop]|p.kinds[Queen]) |
				RookAttacks(to, occupied)&(p.kinds[Rook]|p.kinds[Queen])
		}
		attackers &= occupied
		if k == King && attackers&p.ByColor(last) != 0 {
			break
		}
		last, balance, atRisk = last.Other(), atRisk.Value()-balance-1, k
		if balance >= atRisk.Value() {
			break // ahead even if this piece is lost too
		}
	}
	return last == p.Turn()
}
