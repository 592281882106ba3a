package dataset

import (
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/positions"
)

// isQuiet reports whether a static score can judge an example. If its file names a move, that must be quiet too.
//
// A capture that only seems to win does not count. A search stands pat in such
// positions, and without them a fit learns nothing of the mover's threats.
func isQuiet(e *positions.Example) bool {
	p := &e.Position
	if p.InCheck() || e.Move != board.NoMove && !p.IsQuiet(e.Move) {
		return false
	}
	const mostNodes = 200
	nodesLeft := mostNodes
	return isCalm(p) || !winsMaterial(p, 1, &nodesLeft) && nodesLeft > 0
}

// isCalm reports whether the mover is out of check, and can win nothing by an exchange on one square.
func isCalm(p *board.Position) bool {
	var buffer [64]board.Move
	return !p.InCheck() && !slices.ContainsFunc(p.AppendTactical(buffer[:0]), func(m board.Move) bool { return p.SEE(m, 1) })
}

// winsMaterial reports whether the mover can gain some centipawns or more. It is a
// quiescence search of material alone, whose answer means nothing once no nodes are left.
func winsMaterial(p *board.Position, gain int, nodesLeft *int) bool {
	if *nodesLeft <= 0 || gain <= 0 && !p.InCheck() {
		return gain <= 0
	}
	*nodesLeft--
	var buffer [64]board.Move
	moves := p.AppendTactical(buffer[:0])
	if p.InCheck() {
		moves = p.AppendQuiet(moves)
	}
	for _, m := range moves {
		taken := p.Captured(m).Value()
		if kind := m.Promotion(); kind != board.NoKind {
			taken += kind.Value() - board.Pawn.Value()
		}
		if !p.InCheck() && !p.SEE(m, 0) {
			continue
		}
		if next := p.Play(m); !winsMaterial(&next, taken-gain+1, nodesLeft) {
			return true
		}
	}
	return false
}
