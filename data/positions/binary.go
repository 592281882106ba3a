package positions

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// Both binary formats are little-endian records of 32 bytes. They begin with
// the occupied squares, and four bits for each piece on them from a1 upward:
// 0 to 5 for pawn to king, plus 8 for Black.
const (
	recordSize       = 32
	blackCode        = 8
	castlingRookCode = 6 // marlinformat's rook that may still castle
	unusedCode       = 7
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

// readPieces reads the first 24 bytes of a record.
func readPieces(record string, s *board.Setup) {
	s.Occupied = board.Bitboard(uint64(uint32At(record, 0)) | uint64(uint32At(record, 4))<<32)
	for i, b := 0, s.Occupied; b != 0 && i < len(s.Pieces); i, b = i+1, b&(b-1) {
		code := record[8+i/2] >> (4 * (i % 2))
		kind := board.Pawn + board.Kind(code&7)
		switch code & 7 {
		case castlingRookCode:
			kind = board.Rook
			s.CastlingRooks |= b.First().Bitboard()
		case unusedCode:
			kind = board.NoKind
		}
		s.Pieces[i] = board.NewPiece(board.Color(code/blackCode&1), kind)
	}
}

func uint16At(data string, at int) uint16 { return uint16(data[at]) | uint16(data[at+1])<<8 }
func uint32At(data string, at int) uint32 {
	return uint32(uint16At(data, at)) | uint32(uint16At(data, at+2))<<16
}

// scoreAt reads a score. One beyond our mates, such as 32767, only says that the game is won.
func scoreAt(data string, at int) eval.Score { return bounded(float64(int16(uint16At(data, at)))) }

func readHalfPoints(code byte) (float64, error) {
	if code > 2 {
		return 0, fmt.Errorf("the result is %d, want 0, 1 or 2", code)
	}
	return float64(code) / 2, nil
}

func readMarlin(record string, e *Example) (err error) {
	s := board.Setup{Turn: board.Color(record[24] / blackToMove), HalfMoveClock: uint16(record[25]), MoveNumber: uint16At(record, 26)}
	readPieces(record, &s)
	square := record[24] &^ blackToMove
	if square > noEnPassant {
		return fmt.Errorf("the en passant square is %d, want 0 to 64", square)
	}
	s.EnPassant = board.Square(square % noEnPassant)
	if err := s.Into(&e.Position); err != nil {
		return err
	}
	e.Score = scoreAt(record, 28)
	e.Result, err = readHalfPoints(record[30])
	return err
}

// readBullet gives White the move. The format has no castling rights, en passant square or counters.
func readBullet(record string, e *Example) (err error) {
	var s board.Setup
	readPieces(record, &s)
	if err := s.Into(&e.Position); err != nil {
		return err
	}
	p := &e.Position
	if record[27] != byte(p.King(board.White)) || record[28] != byte(p.King(board.Black).Relative(board.Black)) {
		return errors.New("the kings are not on the squares that the record gives")
	}
	e.Score = scoreAt(record, 24)
	e.Result, err = readHalfPoints(record[26])
	return err
}

// HeadSize is how much of a file's start [DetectBinary] should be given.
const HeadSize = 64 << 10

// DetectBinary returns the binary format of which head is the start, or "". None has a
// header, so it is the one in which the records make sense.
func DetectBinary(head []byte) Format {
	const enough = 64 // records
	text := string(head)
	records := min(len(text)/recordSize, enough)
	mostAre := func(read func(string, *Example) error) bool {
		sound := 0
		for i := range records {
			sound += truth(read(text[i*recordSize:], new(Example)) == nil)
		}
		return 2*sound > records
	}
	switch {
	case mostAre(readBullet):
		return Bullet
	case records > 1 && mostAre(readMarlin):
		return Marlin
	case beginsViri(text):
		return Viri
	case mostAre(readMarlin):
		return Marlin
	}
	return ""
}

// binaryLayout describes a file of records, of which head is the start.
func binaryLayout(format Format, head []byte) *layout {
	const reason = "as the format defines"
	l := &layout{format: format, readRecord: readMarlin, unit: 1, score: column{index: absent}}
	l.result = column{index: resultCell, view: WhiteView, reason: reason, stated: true}
	if format == Bullet {
		l.readRecord, l.result.view = readBullet, MoverView
	}
	// Zeros stand in for scores that nobody has.
	for text := string(head); len(text) >= recordSize; text = text[recordSize:] {
		var e Example
		if l.readRecord(text, &e) == nil && e.Score != 0 {
			l.score = l.result
			break
		}
	}
	return l
}

// parseRecords appends the examples of a chunk of a binary file, and returns its bad records.
func (r *Reader) parseRecords(c chunk, b *batch) {
	number := c.firstLine
	for text := c.text; text != ""; text, number = text[recordSize:], number+1 {
		if len(text) < recordSize {
			b.skipped = append(b.skipped, &LineError{r.name, number, fmt.Errorf("the file ends after %d of this record's %d bytes", len(text), recordSize)})
			return
		}
		e := b.next()
		if err := r.layout.readRecord(text, e); err != nil {
			b.reject(&LineError{r.name, number, fmt.Errorf("this record of %s is damaged: %w", r.layout.format, err)})
		} else if r.layout.score.index == absent && e.Score == 0 {
			e.Score = eval.NoScore
		}
	}
}
