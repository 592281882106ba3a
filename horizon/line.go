package horizon

import (
	"slices"

	"github.com/farsight/farsight/board"
)

// linePlies is how much of a line counts, since its tail is barely searched.
const linePlies = 16

// line is a sequence of moves, seen from the side that suffers in it.
type line struct {
	loser board.Color
	moves []board.Move
	// positions has the position before each move, and the one after the last.
	positions []board.Position
	// first is the index of the winner's first move.
	first int
	// isCut says that the line went on, so that its last position is not in the middle of anything.
	isCut bool
}

func newLine(p *board.Position, moves []board.Move, loser board.Color) *line {
	l := &line{loser: loser, moves: moves[:min(len(moves), linePlies)], positions: []board.Position{*p}}
	if p.Turn() == loser {
		l.first = 1
	}
	for i, m := range l.moves {
		l.positions = append(l.positions, l.positions[i].Play(m))
	}
	return l
}

// until returns the line cut to at most n plies.
func (l *line) until(n int) *line {
	n = min(n, len(l.moves))
	return &line{l.loser, l.moves[:n], l.positions[:n+1], l.first, l.isCut || n < len(l.moves)}
}

// san writes the move with an index, with its number.
func (l *line) san(i int) string { return l.positions[i].LineSAN(l.moves[i : i+1]) }

func (l *line) tactical(i int) bool { return i < len(l.moves) && !l.positions[i].IsQuiet(l.moves[i]) }

// isRetaken reports whether the next move captures the piece that makes the move with an index.
func (l *line) isRetaken(i int) bool {
	return i >= 0 && i+1 < len(l.moves) && l.moves[i+1].To() == arrival(l.moves[i]) && l.tactical(i+1)
}

func material(p *board.Position, c board.Color) (balance int) {
	for k := board.Pawn; k < board.King; k++ {
		balance += k.Value() * (p.Pieces(c, k).Count() - p.Pieces(c.Other(), k).Count())
	}
	return balance
}

// lost returns the material that the loser is down after n plies, compared with
// the start. At the end of the line, it allows for a capture left hanging.
func (l *line) lost(n int) int {
	p := &l.positions[n]
	lost := material(&l.positions[0], l.loser) - material(p, l.loser)
	if n == len(l.moves) && n > 0 && l.tactical(n-1) && !l.isCut {
		_, gain := bestCapture(p)
		lost -= gain * p.Turn().Sign() * l.loser.Sign()
	}
	return lost
}

// settled reports whether no exchange is under way after n plies.
func (l *line) settled(n int) bool {
	return n == len(l.moves) || !l.tactical(n) && !l.positions[n].InCheck()
}

// finalLoss returns the material lost at the end of the line.
func (l *line) finalLoss() int { return l.lost(len(l.moves)) }

// paidAt returns the plies after which most of the loss beyond base, or a piece's
// worth, has been paid for good. What comes later only follows from that.
func (l *line) paidAt(base int) int {
	most, paid := base+min((l.finalLoss()-base+1)/2, board.Knight.Value()), len(l.moves)
	for n := paid; n > l.first; n-- {
		if !l.settled(n) {
			continue
		}
		if l.lost(n) < most {
			break
		}
		paid = n
	}
	return paid
}

// origin returns where the piece on a square after n plies stood at an earlier ply.
func (l *line) origin(s board.Square, n, earlier int) board.Square {
	for _, m := range slices.Backward(l.moves[earlier:n]) {
		if arrival(m) == s {
			s = m.From()
		} else if _, rookFrom, rookTo := m.CastlingSquares(); m.IsCastling() && s == rookTo {
			s = rookFrom
		}
	}
	return s
}

// arrival returns where the piece that moves ends up, which for castling in Chess960
// is not the move's destination.
func arrival(m board.Move) board.Square {
	kingTo, _, _ := m.CastlingSquares()
	if m.IsCastling() {
		return kingTo
	}
	return m.To()
}

// victim returns where the piece that the move with the index taker captures stood at an earlier ply.
func (l *line) victim(taker, earlier int) board.Square {
	m := l.moves[taker]
	target := m.To()
	if m.IsEnPassant() {
		target = board.NewSquare(target.File(), m.From().Rank())
	}
	return l.origin(target, taker, earlier)
}

// fall returns the index of the move that takes the piece that starts on a square, or -1.
func (l *line) fall(s board.Square) int {
	for i, m := range l.moves {
		switch _, rookFrom, rookTo := m.CastlingSquares(); {
		case s == m.From():
			s = arrival(m)
		case m.IsCastling() && s == rookFrom:
			s = rookTo
		case s == m.To():
			return i
		}
	}
	return -1
}

// promotion returns the index of the winner's first promotion, or -1.
func (l *line) promotion() int {
	for i := l.first; i < len(l.moves); i += 2 {
		if l.moves[i].Promotion() != board.NoKind {
			return i
		}
	}
	return -1
}

// captures returns the plies up to the winner's first move that takes nothing.
func (l *line) captures() int {
	n := l.first
	for l.tactical(n) {
		n += 2
	}
	return min(n, len(l.moves))
}

// spoils returns the indexes of the winner's captures that are no part of a trade of like pieces,
// the most profitable first. If regained, what the loser takes with its first move is no part of one.
func (l *line) spoils(regained bool) []int {
	value := func(i int) int { return l.positions[i].Captured(l.moves[i]).Value() }
	traded := make([]bool, len(l.moves))
	// Recaptures are paired first, and then captures that lie ever further apart.
	for pass := -1; pass < len(l.moves); pass += 2 {
		for i, gap := int(one(regained)), max(pass, 1); i+gap < len(l.moves); i++ {
			if j := i + gap; !traded[i] && !traded[j] && value(i) == value(j) && (pass > 0 || l.moves[i].To() == l.moves[j].To()) && value(i) > 0 {
				traded[i], traded[j] = true, true
			}
		}
	}
	profits, spoils := make([]int, len(l.moves)), []int(nil)
	for i := l.first; i < len(l.moves); i += 2 {
		if profits[i] = value(i); profits[i] == 0 || traded[i] {
			continue
		}
		spoils = append(spoils, i)
		for _, near := range []int{i + 1, i - 1} {
			if near >= 0 && near < len(l.moves) && !traded[near] && l.moves[near].To() == l.moves[i].To() {
				profits[i] -= value(near)
				break
			}
		}
	}
	slices.SortStableFunc(spoils, func(a, b int) int { return profits[b] - profits[a] })
	return spoils
}

// opening returns the start of a line if the loser is soon down by least, and stays
// so for a while, or else nil. It is for lines whose tail, which is barely searched, blurs that.
func (l *line) opening(least int) *line {
	const soon, while = 5, 4 // plies
	for n := l.first + 1; n <= min(l.first+soon, len(l.moves)); n++ {
		lasts := l.settled(n) && !l.positions[min(n+1, len(l.moves))].InCheck()
		for later := n; lasts && later <= min(n+while, len(l.moves)); later++ {
			lasts = !l.settled(later) || l.lost(later) >= least
		}
		if lasts {
			return l.until(n)
		}
	}
	return nil
}

// exchangeGain returns what a move wins by static exchange, in whole pawns' worth, or 0.
func exchangeGain(p *board.Position, m board.Move) (gain int) {
	pawn := board.Pawn.Value()
	for p.SEE(m, gain+pawn) {
		gain += pawn
	}
	return gain
}

// bestCapture returns the capture or promotion that wins most by static exchange, if any wins.
func bestCapture(p *board.Position) (best board.Move, most int) {
	for _, m := range p.AppendTactical(nil) {
		if gain := exchangeGain(p, m); gain > most {
			best, most = m, gain
		}
	}
	return best, most
}

// bestCaptureOn returns the capture on a square that wins most by static exchange, even if that is nothing.
func bestCaptureOn(p *board.Position, s board.Square) (best board.Move, most int) {
	for _, m := range p.AppendTactical(nil) {
		if m.To() != s {
			continue
		}
		if gain := exchangeGain(p, m); best == board.NoMove || gain > most {
			best, most = m, gain
		}
	}
	return best, most
}
