package board

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ParseFEN reads a position of four to six fields; the two move counters are
// optional. An impossible position is an error that says why. An en passant
// square on which no capture is legal cannot matter and is dropped.
//
// Castling rights may be those of Chess960: the files of the rooks ("HFhf"), or
// "KQkq" for the outermost ones. But if one of "KQkq" has no such rook, the field
// is taken for a stale one of standard chess, and the rights whose king or rook
// has left home are dropped.
func ParseFEN(fen string) (Position, error) {
	var p Position
	if fen != "" && p.ReadFENPrefix(fen) == len(fen) {
		return p, nil
	}
	p = Position{}
	if err := p.readFEN(fen); err != nil {
		return Position{}, fmt.Errorf("FEN %.120q: %w", fen, err)
	}
	return p, nil
}

func (p *Position) readFEN(fen string) error {
	fields, count := [6]string{4: "0", 5: "1"}, 0
	for field := range strings.FieldsSeq(fen) {
		if count < len(fields) {
			fields[count] = field
		}
		count++
	}
	if count < 4 || count > len(fields) {
		return fmt.Errorf("want 4 to 6 fields (board, side to move, castling, en passant, two counters), found %d", count)
	}
	if err := p.readPlacement(fields[0]); err != nil {
		return err
	}
	switch fields[1] {
	case "w", "W":
	case "b", "B":
		p.turn = Black
	default:
		return fmt.Errorf("the side to move is %.20q, want w or b", fields[1])
	}
	if err := p.checkPieceCounts(); err != nil {
		return err
	}
	if err := p.readCastling(fields[2]); err != nil {
		return err
	}
	p.finishSetUp()
	if err := p.checkKings(); err != nil {
		return err
	}
	if err := p.readEnPassant(fields[3]); err != nil {
		return err
	}
	return p.readCounters(fields[4], fields[5])
}

// pieceOfLetter inverts pieceLetters. A search of that string for each piece
// would take a quarter of the time that reading a FEN does.
var pieceOfLetter = func() (table [256]Piece) {
	for piece := len(pieceLetters) - 1; piece >= 0; piece-- {
		table[pieceLetters[piece]] = Piece(piece)
	}
	return table
}()

func (p *Position) readPlacement(placement string) error {
	if ranks := strings.Count(placement, "/") + 1; ranks != 8 {
		return fmt.Errorf("the board has %d ranks, want 8", ranks)
	}
	for i, rank := 0, 7; rank >= 0; i, rank = i+1, rank-1 {
		file := 0
		for ; i < len(placement) && placement[i] != '/'; i++ {
			switch piece := pieceOfLetter[placement[i]]; {
			case piece != NoPiece:
				if file < 8 {
					p.put(piece, NewSquare(file, rank))
				}
				file++
			case isRank(placement[i]):
				file += int(placement[i] - '0')
			default:
				return fmt.Errorf("rank %d holds %q, which is no piece", rank+1, []rune(placement[i:])[0])
			}
		}
		if file != 8 {
			return fmt.Errorf("rank %d has %d squares, want 8", rank+1, file)
		}
	}
	return nil
}

func (p *Position) checkPieceCounts() error {
	for c := White; c <= Black; c++ {
		switch kings := p.Pieces(c, King).Count(); {
		case kings == 0:
			return fmt.Errorf("%v has no king", c)
		case kings > 1:
			return fmt.Errorf("%v has %d kings", c, kings)
		case p.Pieces(c, Pawn).Count() > 8:
			return fmt.Errorf("%v has more than 8 pawns", c)
		case p.ByColor(c).Count() > 16:
			return fmt.Errorf("%v has more than 16 pieces", c)
		}
	}
	if stray := p.kinds[Pawn] & (Rank1 | Rank8); stray != 0 {
		return fmt.Errorf("a pawn stands on a back rank, at %v", stray.First())
	}
	return nil
}

func (p *Position) checkKings() error {
	waiting := p.turn.Other()
	switch {
	case Distance(p.King(White), p.King(Black)) == 1:
		return errors.New("the kings stand next to each other")
	case p.Attackers(p.King(waiting), p.Occupied())&p.ByColor(p.turn) != 0:
		return fmt.Errorf("%v is in check, but it is %v's move", waiting, p.turn)
	case p.checkers.Count() > 2:
		return fmt.Errorf("%v is in check from %d pieces at once", p.turn, p.checkers.Count())
	}
	return nil
}

func (p *Position) readEnPassant(field string) error {
	if field == "-" {
		return nil
	}
	skipped, err := ParseSquare(field)
	if err != nil {
		return fmt.Errorf("the en passant square is %.20q, want - or a square", field)
	}
	waiting := p.turn.Other()
	origin := skipped + Square(8*p.turn.Sign())
	if skipped.Relative(waiting).Rank() != 2 || p.At(skipped^8) != NewPiece(waiting, Pawn) ||
		p.At(skipped) != NoPiece || p.At(origin) != NoPiece {
		return fmt.Errorf("the en passant square is %v, but no pawn of %v can just have skipped it", skipped, waiting)
	}
	p.setEnPassant(skipped)
	return nil
}

func (p *Position) readCounters(clock, number string) error {
	plies, err := strconv.ParseUint(clock, 10, 16)
	if err != nil {
		return fmt.Errorf("the half-move clock is %.20q, want a number from 0 to 65535", clock)
	}
	moves, err := strconv.ParseUint(number, 10, 16)
	if err != nil {
		return fmt.Errorf("the move number is %.20q, want a number up to 65535", number)
	}
	p.halfMoveClock, p.moveNumber = uint16(plies), uint16(max(moves, 1))
	return nil
}

// FEN returns the position in all six fields. It names an en passant square
// only if the capture is legal, and the rooks' files only if [Position.IsChess960].
func (p *Position) FEN() string { return string(p.AppendFEN(make([]byte, 0, usualFENBytes))) }

// EPD returns the first four fields of the FEN, without the move counters.
func (p *Position) EPD() string { return string(p.AppendEPD(make([]byte, 0, usualFENBytes))) }

const usualFENBytes = 96

// AppendFEN appends what [Position.FEN] returns.
func (p *Position) AppendFEN(text []byte) []byte {
	text = strconv.AppendUint(append(p.AppendEPD(text), ' '), uint64(p.halfMoveClock), 10)
	return strconv.AppendUint(append(text, ' '), uint64(p.moveNumber), 10)
}

// AppendEPD appends what [Position.EPD] returns.
func (p *Position) AppendEPD(text []byte) []byte {
	for rank := 7; rank >= 0; rank-- {
		next := 0 // the first file that is not written yet
		for files := p.Occupied() >> (8 * rank) & Rank1; files != 0; files &= files - 1 {
			file := files.First().File()
			if file > next {
				text = append(text, byte('0'+file-next))
			}
			text, next = append(text, pieceLetters[p.At(NewSquare(file, rank))]), file+1
		}
		if next < 8 {
			text = append(text, byte('8'-next))
		}
		text = append(text, '/')
	}
	text = append(text[:len(text)-1], ' ', "wb"[p.turn], ' ')
	text = p.appendCastlingField(text)
	if p.enPassant == 0 {
		return append(text, " -"...)
	}
	return append(append(text, ' '), p.enPassant.String()...)
}
