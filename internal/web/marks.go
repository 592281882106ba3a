package web

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/farsight/farsight/board"
)

// The kinds of mark.
const (
	pinMark        = "pin"    // a slider's aim at a king or queen, through one enemy
	threatMark     = "threat" // a capture that wins material, or would if it were that side's turn
	kingAttackMark = "king"   // a piece's attack on a square next to the enemy king
)

// boardMark is an arrow with its meaning.
type boardMark struct {
	Kind string `json:"kind"`
	From string `json:"from"`
	To   string `json:"to"`
	Ring string `json:"ring,omitempty"` // the square of a pinned piece
	Text string `json:"text"`
}

// findMarks returns the pins, threats and king attackers of both sides. It is never nil.
func findMarks(p *board.Position) []boardMark {
	marks := threats(p)
	if !p.InCheck() {
		passed := p.Play(board.NoMove)
		marks = append(marks, threats(&passed)...)
	}
	for _, c := range []board.Color{board.White, board.Black} {
		marks = append(append(marks, pins(p, c)...), kingAttacks(p, c)...)
	}
	return marks
}

func squares(b board.Bitboard) iter.Seq[board.Square] {
	return func(yield func(board.Square) bool) {
		for ; b != 0 && yield(b.First()); b &= b - 1 {
		}
	}
}

func name(p *board.Position, s board.Square) string {
	return fmt.Sprintf("%v on %v", p.At(s).Kind(), s)
}

func arrow(p *board.Position, kind string, from, to board.Square, deed string) boardMark {
	return boardMark{Kind: kind, From: from.String(), To: to.String(), Text: fmt.Sprintf("%v's %s %s", p.At(from).Color(), name(p, from), deed)}
}

// threats returns the mover's: one for each victim, by its cheapest attacker.
func threats(p *board.Position) []boardMark {
	marks, victims := []boardMark{}, p.ByColor(p.Turn().Other())
	captures := p.AppendTactical(nil)
	slices.SortStableFunc(captures, func(a, b board.Move) int { return cmp.Compare(p.At(a.From()).Kind(), p.At(b.From()).Kind()) })
	for _, m := range captures {
		if victims.Has(m.To()) && p.SEE(m, 1) {
			victims &^= m.To().Bitboard()
			marks = append(marks, arrow(p, threatMark, m.From(), m.To(), "threatens the "+name(p, m.To())))
		}
	}
	return marks
}

// pins returns those that c's pieces make.
func pins(p *board.Position, c board.Color) (marks []boardMark) {
	enemies := p.ByColor(c.Other())
	for from := range squares(p.Pieces(c, board.Bishop) | p.Pieces(c, board.Rook) | p.Pieces(c, board.Queen)) {
		targets := p.ByKind(board.King)
		if p.At(from).Kind() != board.Queen {
			targets |= p.ByKind(board.Queen)
		}
		for to := range squares(targets & enemies & board.Attacks(p.At(from), from, 0)) {
			if way := board.Between(from, to) & p.Occupied(); way.Count() == 1 && way&enemies&^p.ByKind(board.King) != 0 {
				mark := arrow(p, pinMark, from, to, fmt.Sprintf("pins the %s to the %v", name(p, way.First()), p.At(to).Kind()))
				mark.Ring = way.First().String()
				marks = append(marks, mark)
			}
		}
	}
	return marks
}

// kingAttacks returns one for each of c's pieces, pawns and the king aside.
func kingAttacks(p *board.Position, c board.Color) (marks []boardMark) {
	ring := board.KingAttacks(p.King(c.Other()))
	for from := range squares(p.ByColor(c) &^ p.ByKind(board.Pawn) &^ p.ByKind(board.King)) {
		if hit := board.Attacks(p.At(from), from, p.Occupied()) & ring; hit != 0 {
			marks = append(marks, arrow(p, kingAttackMark, from, hit.First(), fmt.Sprintf("attacks %v, next to the king", hit.First())))
		}
	}
	return marks
}
