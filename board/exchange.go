package board

// exchangeValues are the schoolbook values, in centipawns. They only order and
// prune moves; what the pieces are worth is the evaluation's business.
var exchangeValues = [8]int{Pawn: 100, Knight: 300, Bishop: 300, Rook: 500, Queen: 900}

// Value returns the schoolbook value of a kind in centipawns: 100, 300, 300,
// 500 and 900, and 0 for the king.
func (k Kind) Value() int { return exchangeValues[k&7] }

// ExchangeGains is static exchange evaluation (SEE). It reports whether the
// legal move m wins at least the given centipawns, by [Kind.Value], when both
// sides go on capturing on its destination with their cheapest piece for as long
// as that pays. Pins and promotions by recapture are ignored.
func (p *Position) ExchangeGains(m Move, centipawns int) bool {
	from, to := m.From(), m.To()
	gain, atRisk := p.Captured(m).Value(), p.At(from).Kind()
	if k := m.Promotion(); k != NoKind {
		gain, atRisk = gain+k.Value()-Pawn.Value(), k
	}
	// The surplus belongs to whoever captured last, and must not be negative.
	surplus := gain - centipawns
	if surplus < 0 || surplus >= atRisk.Value() {
		return surplus >= 0
	}

	occupied := p.Occupied() &^ from.Bitboard()
	if m.IsEnPassant() {
		occupied &^= (to ^ 8).Bitboard()
	}
	attackers := p.Attackers(to, occupied) & occupied
	last := p.Turn()
	for {
		takers := attackers & p.ByColor(last.Other())
		if takers == 0 {
			break
		}
		k := Pawn
		for takers&p.ByKind(k) == 0 {
			k++
		}
		takers &= p.ByKind(k)
		occupied &^= takers & -takers
		if k != Knight {
			attackers |= BishopAttacks(to, occupied)&(p.kinds[Bishop]|p.kinds[Queen]) |
				RookAttacks(to, occupied)&(p.kinds[Rook]|p.kinds[Queen])
		}
		attackers &= occupied
		if k == King && attackers&p.ByColor(last) != 0 {
			break
		}
		last, surplus, atRisk = last.Other(), atRisk.Value()-surplus-1, k
		if surplus >= atRisk.Value() {
			break // ahead even if this piece is lost too
		}
	}
	return last == p.Turn()
}
