package search

import "github.com/farsight/farsight/board"

// A quiet move's score is its history, plus a parameter for each of a few traits. History
// knows only what refuted other lines. The traits find the threat that this position
// allows, and put it ahead of the late moves, which are reduced or pruned.

// destinations says what a quiet move by one kind of piece would do on each square.
// All sets but unsafe hold only safe squares.
type destinations struct {
	unsafe       board.Bitboard // a cheaper enemy attacks it there, or any enemy with no friend to recapture
	checks       board.Bitboard
	attacksPiece board.Bitboard // a dearer or an undefended one
	attacksPawn  board.Bitboard // an undefended one
	attacksKing  board.Bitboard // a square beside it
	defends      board.Bitboard // a friend that is attacked, and that no pawn defends
}

// scoreQuiet lists the quiet moves behind the tactical ones.
func (w *worker) scoreQuiet(f *frame) {
	mp, p := &f.picker, &f.position
	rows := w.quietRows(f)
	rows.prefetch(p.Turn())
	threats, escape := &f.threats, w.params[escapeBonus]*one(w.uses(ThreatOrder))
	moves := p.AppendQuiet(mp.moves[:mp.end])
	mp.first, mp.end = mp.end, len(moves)
	// This loop has no branch, so its reads from memory run side by side.
	quiet, scored := moves[mp.first:], mp.scored[mp.first:mp.end]
	for i, m := range quiet {
		scored[i] = newScoredMove(rows.sum(m, threats.threatIndex(m), pieceTo(p, m))+escape*threats.escapeSign(p, m), mp.first+i)
	}
	if p.InCheck() || !w.uses(ThreatOrder) {
		return
	}

	var byKind [8]destinations
	w.findDestinations(f, moves[:mp.first], quiet, &byKind)
	t := &w.params
	for i, m := range quiet {
		d, to := &byKind[p.At(m.From()).Kind()%8], m.To()
		leaves := threats.attacked >> m.From() & 1 // such a piece would seem to defend its own square
		atKing := d.attacksKing >> to &^ (d.attacksKing >> m.From()) & 1
		bonus := t[checkBonus]*int(d.checks>>to&1) + t[attackBonus]*int(d.attacksPiece>>to&1) + t[pawnAttackBonus]*int(d.attacksPawn>>to&1) +
			t[kingAttackBonus]*int(atKing) + t[defenceBonus]*int(d.defends>>to&1&^leaves) + t[leaveBonus]*int(leaves) + t[unsafeBonus]*int(d.unsafe>>to&1)
		scored[i] += scoredMove(bonus * maxMoves)
	}
}

// findDestinations is given all of a node's moves, which show what the mover attacks already.
func (w *worker) findDestinations(f *frame, tactical, quiet []board.Move, byKind *[8]destinations) {
	p, threats := &f.position, &f.threats
	us, pawns, kings := p.Turn(), p.ByKind(board.Pawn), p.ByKind(board.King)
	byPawn := p.Pieces(us, board.Pawn).Forward(us).Beside()
	// A pawn that advances is covered on any square of once. A piece reaches that square itself, so it needs twice.
	once, twice := byPawn, byPawn
	for _, m := range quiet {
		to := m.To().Bitboard() * board.Bitboard(one(!pawns.Has(m.From())))
		once, twice = once|to, twice|once&to
	}
	enemies := p.ByColor(us.Other()) &^ kings
	loose := enemies &^ threats.attacked
	for _, m := range tactical {
		loose &^= m.To().Bitboard()
	}

	pieces := approaches(p, loose&^pawns)
	pieces[board.Pawn] = (enemies &^ pawns).Forward(us.Other()).Beside()
	for b := enemies & (p.ByKind(board.Rook) | p.ByKind(board.Queen)); b != 0; b &= b - 1 {
		s := b.First()
		pieces[board.Knight] |= board.KnightAttacks(s)
		pieces[board.Bishop] |= board.BishopAttacks(s, p.Occupied())
		if p.ByKind(board.Queen).Has(s) {
			pieces[board.Rook] |= board.RookAttacks(s, p.Occupied())
		}
	}
	loosePawns, friends := approaches(p, loose&pawns), approaches(p, p.ByColor(us)&threats.attacked&^byPawn&^kings)

	kingRing := approaches(p, board.KingAttacks(p.King(us.Other())))
	kingRing[board.King] = 0

	threats.needCheckSquares(p)
	for k := board.Pawn; k <= board.King; k++ {
		unsafe := threats.byLesser[k] | threats.attacked&^twice
		if k == board.Pawn {
			unsafe = threats.attacked &^ once
		}
		byKind[k] = destinations{unsafe, threats.checkSquares[k] &^ unsafe, pieces[k] &^ unsafe, loosePawns[k] &^ unsafe, kingRing[k] &^ unsafe, friends[k] &^ unsafe}
		if w.isVigilant(f) {
			byKind[k].checks = threats.checkSquares[k]
		}
	}
}

// approaches returns the squares from which each kind of the mover's pieces would attack one of the targets.
func approaches(p *board.Position, targets board.Bitboard) (squares [8]board.Bitboard) {
	squares[board.Pawn] = targets.Forward(p.Turn().Other()).Beside()
	for ; targets != 0; targets &= targets - 1 {
		s := targets.First()
		squares[board.Knight] |= board.KnightAttacks(s)
		squares[board.Bishop] |= board.BishopAttacks(s, p.Occupied())
		squares[board.Rook] |= board.RookAttacks(s, p.Occupied())
		squares[board.King] |= board.KingAttacks(s)
	}
	squares[board.Queen] = squares[board.Bishop] | squares[board.Rook]
	return squares
}
