package improve

import (
	"fmt"
	"strings"

	"github.com/farsight/farsight/board"
)

// A bait asks an engine for a static score, which UCI has no command for. It is the
// position before a quiet one, with a piece to be had for nothing. Whatever its weights,
// a search of one ply takes the piece and stands pat, so it reports the static score of the
// quiet position. All other moves fail at once, which also makes that search very short.
type bait struct {
	position board.Position
	capture  board.Move
}

// isStill reports whether a quiescence search has nothing to try: the mover is out of
// check, and any capture or promotion loses material.
func isStill(p *board.Position) bool {
	var room [64]board.Move
	for _, m := range p.AppendTactical(room[:0]) {
		if p.SEE(m, 0) {
			return false
		}
	}
	return !p.InCheck()
}

// newBait returns a bait whose capture leads to a still position, if there is one.
func newBait(p *board.Position) (bait, bool) {
	victim, ok := spareKind(p)
	if !ok || !isStill(p) || len(p.Moves()) == 0 {
		return bait{}, false
	}
	taker := p.Turn().Other()
	// Pawns and castling pieces cannot be taken back without more ado.
	takers := p.ByColor(taker) &^ p.ByKind(board.Pawn) &^ p.CastlingRooks()
	if short, long := p.CanCastle(taker); short || long {
		takers &^= p.ByKind(board.King)
	}
	for ; takers != 0; takers &= takers - 1 {
		to := takers.First()
		for origins := board.Attacks(p.At(to), to, p.Occupied()) &^ p.Occupied(); origins != 0; origins &= origins - 1 {
			if b, ok := takeBack(p, origins.First(), to, victim); ok {
				return b, true
			}
		}
	}
	return bait{}, false
}

// spareKind returns the best piece that the mover could have had as well in a legal game.
func spareKind(p *board.Position) (board.Kind, bool) {
	count := func(k board.Kind) int { return p.Pieces(p.Turn(), k).Count() }
	switch {
	case count(board.Queen) == 0:
		return board.Queen, true
	case count(board.Rook) < 2:
		return board.Rook, true
	case count(board.Queen) == 1 && count(board.Pawn) < 8:
		return board.Queen, true
	}
	return board.Knight, count(board.Knight) < 2
}

// takeBack undoes a capture of the victim. It fails unless nothing else could take it, and nobody was in check.
func takeBack(p *board.Position, from, to board.Square, victim board.Kind) (bait, bool) {
	var text strings.Builder
	for rank := 7; rank >= 0; rank-- {
		empty := 0
		for file := range 8 {
			s := board.NewSquare(file, rank)
			piece := p.At(s)
			switch {
			case s == from:
				piece = p.At(to)
			case s == to:
				piece = board.NewPiece(p.Turn(), victim)
			case !p.Occupied().Has(s):
				empty++
				continue
			}
			text.WriteString(emptySquares(empty) + piece.String())
			empty = 0
		}
		text.WriteString(emptySquares(empty))
		if rank > 0 {
			text.WriteByte('/')
		}
	}
	taker, fields := p.Turn().Other(), strings.Fields(p.FEN())
	before, err := board.ParseFEN(fmt.Sprintf("%s %c %s - 0 %d", &text, "wb"[taker], fields[2], max(p.MoveNumber(), 2)))
	if err != nil || before.InCheck() || (before.Attackers(to, before.Occupied()) & before.ByColor(taker)).MoreThanOne() {
		return bait{}, false
	}
	capture, err := before.ParseMove(from.String() + to.String())
	if err != nil {
		return bait{}, false
	}
	var room [64]board.Move
	for _, m := range before.AppendTactical(room[:0]) {
		if m != capture && before.SEE(m, board.Pawn.Value()+1) {
			return bait{}, false
		}
	}
	return bait{before, capture}, true
}

func emptySquares(n int) string {
	if n == 0 {
		return ""
	}
	return string(rune('0' + n))
}

// quiet returns the position that the bait asks about.
func (b *bait) quiet() board.Position { return b.position.Play(b.capture) }

// flipped returns the bait with the colours exchanged.
func (b *bait) flipped() bait {
	p := b.position.Flip()
	capture, _ := p.ParseMove(b.capture.From().Relative(board.Black).String() + b.capture.To().Relative(board.Black).String())
	return bait{p, capture}
}
