package testkit

import (
	"slices"
	"strings"
)

// toyBoard is a position of the toy engine, on a 0x88 board of FEN letters. It shares
// no code with package board, so that each checks the other.
type toyBoard struct {
	squares   [128]byte
	white     bool // to move
	castling  string
	enPassant int // or -1
	bugs      toyBugs
}

type toyMove struct {
	from, to  int
	promotion byte // in lower case
}

var (
	rookSteps = []int{1, -1, 16, -16}
	kingSteps = []int{1, -1, 16, -16, 15, -15, 17, -17}
	toySteps  = [128][]int{'n': {14, -14, 18, -18, 31, -31, 33, -33}, 'b': kingSteps[4:], 'r': rookSteps, 'q': kingSteps, 'k': kingSteps}
	// lostRights are the castling rights that end when a square is left or captured on.
	lostRights = [128]string{0x00: "Q", 0x04: "KQ", 0x07: "K", 0x70: "q", 0x74: "kq", 0x77: "k"}
)

func toySquare(name string) int { return int(name[1]-'1')*16 + int(name[0]-'a') }
func onBoard(square int) bool   { return square&0x88 == 0 && square >= 0 }
func isWhite(piece byte) bool   { return piece < 'a' }
func kindOf(piece byte) byte    { return piece | ' ' }

func colored(kind byte, white bool) byte {
	if white {
		return kind &^ ' '
	}
	return kind
}

func forward(white bool) int {
	if white {
		return 16
	}
	return -16
}

func (m toyMove) String() string {
	text := []byte{'a' + byte(m.from&7), '1' + byte(m.from>>4), 'a' + byte(m.to&7), '1' + byte(m.to>>4), m.promotion}
	return strings.TrimRight(string(text), "\x00")
}

func newToyBoard(fen []string, bugs toyBugs) toyBoard {
	b := toyBoard{white: fen[1] == "w", castling: fen[2], enPassant: -1, bugs: bugs}
	for i, rank := range strings.Split(fen[0], "/") {
		square := (7 - i) * 16
		for _, letter := range []byte(rank) {
			if letter <= '8' {
				square += int(letter - '0')
			} else {
				b.squares[square] = letter
				square++
			}
		}
	}
	if fen[3] != "-" {
		b.enPassant = toySquare(fen[3])
	}
	return b
}

func (b *toyBoard) attacked(square int, byWhite bool) bool {
	for _, side := range []int{-1, 1} {
		if from := square - forward(byWhite) + side; onBoard(from) && b.squares[from] == colored('p', byWhite) {
			return true
		}
	}
	for _, kind := range []byte("nbrqk") {
		for _, step := range toySteps[kind] {
			from := square + step
			for onBoard(from) && b.squares[from] == 0 && kind != 'n' && kind != 'k' {
				from += step
			}
			if onBoard(from) && b.squares[from] == colored(kind, byWhite) {
				return true
			}
		}
	}
	return false
}

func (b *toyBoard) inCheck(white bool) bool {
	king := slices.Index(b.squares[:], colored('k', white))
	return king < 0 || b.attacked(king, !white)
}

func (b *toyBoard) moves() []toyMove {
	var all []toyMove
	for from, piece := range b.squares {
		if piece == 0 || isWhite(piece) != b.white {
			continue
		}
		kind := kindOf(piece)
		if kind == 'p' {
			all = b.appendPawnMoves(all, from)
		}
		for _, step := range toySteps[kind] {
			for to := from + step; onBoard(to) && (b.squares[to] == 0 || isWhite(b.squares[to]) != b.white); to += step {
				all = append(all, toyMove{from: from, to: to})
				if b.squares[to] != 0 || kind == 'n' || kind == 'k' {
					break
				}
			}
		}
		if kind == 'k' && from&7 == 4 {
			all = b.appendCastling(all, from)
		}
	}
	if b.bugs.has("short-move-list") && len(all) > 128 {
		panic("too many moves")
	}
	return slices.DeleteFunc(all, func(m toyMove) bool {
		isPawn := kindOf(b.squares[m.from]) == 'p'
		if b.bugs.has("en-passant-pin") && isPawn && m.to == b.enPassant {
			m.promotion = 'p' // so that the captured pawn stays
		}
		if b.bugs.has("promotion-in-check") && m.promotion != 0 {
			return false
		}
		next := b.play(m)
		return next.inCheck(b.white)
	})
}

func (b *toyBoard) appendPawnMoves(all []toyMove, from int) []toyMove {
	ahead := from + forward(b.white)
	for _, to := range []int{ahead, ahead - 1, ahead + 1} {
		if !onBoard(to) {
			continue
		}
		captures := to == b.enPassant || b.squares[to] != 0 && isWhite(b.squares[to]) != b.white
		if to == ahead && b.squares[to] != 0 || to != ahead && !captures {
			continue
		}
		if rank := to >> 4; rank != 0 && rank != 7 {
			all = append(all, toyMove{from: from, to: to})
			continue
		}
		for _, kind := range []byte("qrbn") {
			all = append(all, toyMove{from, to, kind})
		}
	}
	isHome := !onBoard(from - 2*forward(b.white))
	if far := ahead + forward(b.white); isHome && b.squares[ahead] == 0 && b.squares[far] == 0 {
		all = append(all, toyMove{from: from, to: far})
	}
	return all
}

func (b *toyBoard) appendCastling(all []toyMove, king int) []toyMove {
	for i, step := range []int{1, -1} {
		isClear := b.squares[king+step] == 0 && b.squares[king+2*step] == 0 && (step > 0 || b.squares[king-3] == 0)
		if !isClear || strings.IndexByte(b.castling, colored("kq"[i], b.white)) < 0 {
			continue
		}
		if (b.bugs.has("castles-out-of-check") || !b.attacked(king, !b.white)) && (b.bugs.has("castles-through-check") || !b.attacked(king+step, !b.white)) {
			all = append(all, toyMove{from: king, to: king + 2*step})
		}
	}
	return all
}

func (b toyBoard) play(m toyMove) toyBoard {
	piece, back := b.squares[m.from], -forward(b.white)
	b.squares[m.from], b.squares[m.to] = 0, piece
	switch kind := kindOf(piece); {
	case m.promotion != 0:
		b.squares[m.to] = colored(m.promotion, b.white)
	case kind == 'p' && m.to == b.enPassant:
		b.squares[m.to+back] = 0
	case kind == 'k' && m.to == m.from+2:
		b.squares[m.from+1], b.squares[m.from+3] = b.squares[m.from+3], 0
	case kind == 'k' && m.to == m.from-2:
		b.squares[m.from-1], b.squares[m.from-4] = b.squares[m.from-4], 0
	}
	b.enPassant = -1
	if kindOf(piece) == 'p' && m.to+2*back == m.from {
		b.enPassant = m.to + back
	}
	if kindOf(piece) != 'r' || !b.bugs.has("keeps-castling-rights") {
		for _, right := range lostRights[m.from] + lostRights[m.to] {
			b.castling = strings.ReplaceAll(b.castling, string(right), "")
		}
	}
	b.white = !b.white
	return b
}

// evaluate scores material, the centre, advanced pawns, castled kings and the bishop pair, for the mover.
func (b *toyBoard) evaluate() (score int) {
	var bishops [128]int // by letter
	for square, piece := range b.squares {
		if piece == 0 {
			continue
		}
		white, file, rank := isWhite(piece), square&7, square>>4
		if !white {
			rank = 7 - rank
		}
		centre := min(file, 7-file) + min(rank, 7-rank)
		value := 0
		switch kindOf(piece) {
		case 'p':
			value = 100 + rank*rank
		case 'n':
			value = 290 + 6*centre
		case 'b':
			value = 310 + 3*centre + 30*(bishops[piece]%2)
			bishops[piece]++
		case 'r':
			value = 500
			if rank == 6 && (white || !b.bugs.has("asymmetry")) {
				value += 20
			}
		case 'q':
			value = 900 + centre
		case 'k':
			if rank == 0 && (file == 6 || file == 2) {
				value = 30
			}
		}
		if white != b.white {
			value = -value
		}
		score += value
	}
	return score
}
