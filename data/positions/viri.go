package positions

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
)

// A game of viriformat is a marlinformat record of its start and result, then 16 bits of a
// move and 16 of its score for White, for each move, and then four zero bytes. A move has
// six bits for each square, two for a promotion's piece and two for its type. Castling is
// the king's move onto its rook.
const (
	viriMoveSize = 4

	viriEnPassant = 1 << 14
	viriCastling  = 2 << 14
	viriPromotion = 3 << 14
	viriPieceBits = 3 << 12

	maxViriPlies = 20_000 // the rules end any game sooner
)

func viriMove(m board.Move) uint16 {
	to, kind := m.To(), uint16(0)
	switch {
	case m.IsCastling():
		_, to, _ = m.CastlingSquares()
		kind = viriCastling
	case m.IsEnPassant():
		kind = viriEnPassant
	case m.Promotion() != board.NoKind:
		kind = viriPromotion | uint16(m.Promotion()-board.Knight)<<12
	}
	return uint16(m.From()) | uint16(to)<<6 | kind
}

// legalViriMove returns the legal move that has a code, or NoMove.
func legalViriMove(p *board.Position, code uint16) board.Move {
	if code&viriPromotion != viriPromotion {
		code &^= viriPieceBits
	}
	if plain := board.Move(code); code&viriPromotion == 0 && p.IsLegal(plain) { // our code is the same
		return plain
	}
	var room [256]board.Move
	for _, m := range p.AppendMoves(room[:0]) {
		if viriMove(m) == code {
			return m
		}
	}
	return board.NoMove
}

// WriteViri writes the moves of a game from one index up to another as a game of
// viriformat. The game must have a result, and each of those positions a score.
func WriteViri(w io.Writer, g *data.Game, from, to int) error {
	if g.Result == board.Unfinished {
		return errors.New("cannot write a game without a result as viriformat")
	}
	out := appendMarlin(nil, &Example{Position: *g.Until(from).Position(), Result: g.Result.Points()})
	for ply := from; ply < to; ply++ {
		score := g.PositionScore(ply)
		if score == eval.NoScore {
			return fmt.Errorf("cannot write ply %d as viriformat: it has no score", ply)
		}
		out = binary.LittleEndian.AppendUint16(out, viriMove(g.Moves[ply]))
		out = binary.LittleEndian.AppendUint16(out, uint16(score))
	}
	_, err := w.Write(append(out, make([]byte, viriMoveSize)...))
	return err
}

// ViriReader reads the games of a file of viriformat in turn.
type ViriReader struct {
	name   string
	r      *bufio.Reader
	number int
	record []byte
}

// NewViriReader returns a reader of r, which is not compressed and which errors call name.
func NewViriReader(r io.Reader, name string) *ViriReader {
	return &ViriReader{name: name, r: bufio.NewReaderSize(r, HeadSize)}
}

// Read returns the next game, or io.EOF after the last. After a [*LineError], whose line
// is the number of the game, it can be called again. A game whose scores are all 0 has none.
func (v *ViriReader) Read() (data.Game, error) {
	if _, err := v.r.Peek(1); err == io.EOF {
		return data.Game{}, err
	}
	v.number++
	switch err := v.readRecord(); {
	case err == io.EOF:
		return data.Game{}, &LineError{v.name, v.number, errors.New("the file is cut off inside this game")}
	case err != nil:
		return data.Game{}, fmt.Errorf("%s: game %d: %w", v.name, v.number, err)
	}
	g, err := parseViri(string(v.record))
	if err != nil {
		return data.Game{}, &LineError{v.name, v.number, fmt.Errorf("this game of viriformat is damaged: %w", err)}
	}
	return g, nil
}

// readRecord takes the bytes of a game, without the zeros that end it.
func (v *ViriReader) readRecord() error {
	v.record = v.record[:0]
	for size := recordSize; len(v.record) < recordSize+viriMoveSize*maxViriPlies; size = viriMoveSize {
		next, err := v.r.Peek(size)
		v.r.Discard(len(next))
		if err != nil || size == viriMoveSize && binary.LittleEndian.Uint32(next) == 0 {
			return err
		}
		v.record = append(v.record, next...)
	}
	return fmt.Errorf("it is longer than the limit of %d plies, so the file is damaged", maxViriPlies)
}

func parseViri(record string) (data.Game, error) {
	var start Example
	if err := readMarlin(record, &start); err != nil {
		return data.Game{}, err
	}
	plies := (len(record) - recordSize) / viriMoveSize
	g := data.Game{
		Start: start.Position, Result: [...]board.Result{board.BlackWins, board.Draw, board.WhiteWins}[halfPoints(start.Result)],
		Moves: make([]board.Move, plies), Scores: make([]eval.Score, plies),
	}
	p := g.Start
	for ply := range plies {
		at := recordSize + viriMoveSize*ply
		code := uint16At(record, at)
		m := legalViriMove(&p, code)
		if m == board.NoMove {
			return data.Game{}, fmt.Errorf("ply %d, from %v to %v, is illegal", ply+1, board.Move(code).From(), board.Move(code).To())
		}
		g.Moves[ply], g.Scores[ply] = m, scoreAt(record, at+2)
		p.PlayInto(m, &p)
	}
	if !slices.ContainsFunc(g.Scores, func(s eval.Score) bool { return s != 0 }) {
		g.Scores = nil
	}
	return g, nil
}

// beginsViri reports whether one of the first games is sound.
func beginsViri(head string) bool {
	const tries = 3
	games := NewViriReader(strings.NewReader(head), "")
	for range tries {
		if _, err := games.Read(); err == nil {
			return true
		}
	}
	return false
}
