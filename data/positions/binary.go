package positions

import (
	"encoding/binary"
	"math"

	"github.com/farsight/farsight/board"
)

// Both binary formats are little-endian records of 32 bytes. They begin with
// the occupied squares, and four bits for each piece on them from a1 upward:
// 0 to 5 for pawn to king, plus 8 for Black.
const (
	blackCode        = 8
	castlingRookCode = 6  // marlinformat's rook that may still castle
	noEnPassant      = 64 // marlinformat's square for none
	blackToMove      = 1 << 7
)

// appendPieces writes the first 24 bytes. The given rooks get their own code.
func appendPieces(out []byte, p *board.Position, castlingRooks board.Bitboard) []byte {
	var codes [16]byte
	for i, b := 0, p.Occupied(); b != 0; i, b = i+1, b&(b-1) {
		piece := p.At(b.First())
		code := byte(piece.Kind() - board.Pawn)
		if castlingRooks.Has(b.First()) {
			code = castlingRookCode
		}
		if piece.Color() == board.Black {
			code |= blackCode
		}
		codes[i/2] |= code << (4 * (i % 2))
	}
	return append(binary.LittleEndian.AppendUint64(out, uint64(p.Occupied())), codes[:]...)
}

// halfPoints rounds a result to 0, 1 or 2.
func halfPoints(result float64) byte { return byte(math.Round(2 * result)) }

// appendMarlin writes marlinflow's PackedBoard, whose labels are for White.
func appendMarlin(out []byte, e *Example) []byte {
	p := &e.Position
	state := byte(noEnPassant)
	if s, ok := p.EnPassant(); ok {
		state = byte(s)
	}
	if p.Turn() == board.Black {
		state |= blackToMove
	}
	const largestClock = 100 // marlinflow refuses more
	out = append(appendPieces(out, p, p.CastlingRooks()), state, byte(min(p.HalfMoveClock(), largestClock)))
	out = binary.LittleEndian.AppendUint16(out, uint16(p.MoveNumber()))
	out = binary.LittleEndian.AppendUint16(out, uint16(e.Score))
	return append(out, halfPoints(e.Result), 0)
}

// appendBullet writes bullet's ChessBoard, in which the mover is always White.
// It ends with each king's square as its own side sees it.
func appendBullet(out []byte, e *Example) []byte {
	p, score, result := e.Position, e.Score, halfPoints(e.Result)
	if p.Turn() == board.Black {
		p, score, result = p.Flip(), -score, 2-result
	}
	out = binary.LittleEndian.AppendUint16(appendPieces(out, &p, 0), uint16(score))
	return append(out, result, byte(p.King(board.White)), byte(p.King(board.Black).Relative(board.Black)), 0, 0, 0)
}
