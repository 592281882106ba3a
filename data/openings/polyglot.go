package openings

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/corentings/chess/v2"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/sys/sysmem"
	"github.com/farsight/farsight/internal/sys/textfile"
)

const (
	polyglotEntrySize = 16
	maxPolyglotSize   = 1 << 30
)

var errLargePolyglot = fmt.Errorf("the book is larger than the limit of %d GiB", maxPolyglotSize>>30)

// isPolyglot reports whether a file is binary, since the format has no mark of its own.
func isPolyglot(r *bufio.Reader) bool {
	head, _ := r.Peek(r.Size())
	text, err := textfile.NewReader(bytes.NewReader(head))
	if err == nil {
		text.Close()
	}
	return errors.Is(err, textfile.ErrBinary)
}

// readPolyglot walks the book a ply at a time from the usual start, so that each
// position is reached once, by a shortest line.
func (b *builder) readPolyglot(r io.Reader) error {
	book, err := loadPolyglot(r)
	if err != nil {
		return fmt.Errorf("%s: %w", b.name, err)
	}
	next := book.moves
	if book.isOneSided(node{position: b.usual}) {
		next = book.movesOrReplies
	}
	if len(next(node{position: b.usual})) == 0 {
		return fmt.Errorf("%s is no text, and no Polyglot book with a move from the start position", b.name)
	}
	reached := map[uint64]bool{b.usual.Hash(): true}
	for queue := [][]board.Move{nil}; len(queue) > 0; queue = queue[1:] {
		o := Opening{Start: b.usual, Moves: queue[0]}
		n := node{position: b.usual}
		for _, m := range o.Moves {
			n = n.play(m)
		}
		var moves []board.Move
		if len(o.Moves) < bookPlies {
			moves = next(n)
		}
		if len(moves) == 0 {
			_ = b.add(o) // a line that ends in mate is no fault in a book of best moves
		}
		for _, m := range moves {
			if after := n.position.Play(m); !reached[after.Hash()] {
				reached[after.Hash()] = true
				queue = append(queue, append(slices.Clip(o.Moves), m))
			}
		}
	}
	return nil
}

// A node is a position with the move that led to it. Polyglot's key counts the en
// passant file whenever a pawn stands ready to take, while a position forgets it
// if the capture is illegal.
type node struct {
	position board.Position
	last     board.Move
}

func (n node) play(m board.Move) node { return node{n.position.Play(m), m} }

// epd names the square that a pawn has just skipped. The hasher looks for a taker.
func (n node) epd() string {
	text := n.position.EPD()
	from, to := n.last.From(), n.last.To()
	if n.last == board.NoMove || n.position.At(to).Kind() != board.Pawn || (from.Rank()-to.Rank())%2 != 0 {
		return text
	}
	return text[:strings.LastIndexByte(text, ' ')+1] + ((from + to) / 2).String()
}

type polyglot struct {
	entries *chess.PolyglotBook
	hasher  *chess.ZobristHasher
}

func loadPolyglot(r io.Reader) (polyglot, error) {
	const copies = 2 // the bytes are joined, and then turned into entries
	raw, err := io.ReadAll(sysmem.Budget(0).Reader(io.LimitReader(r, maxPolyglotSize+1), copies))
	switch {
	case err != nil:
		return polyglot{}, err
	case len(raw) > maxPolyglotSize:
		return polyglot{}, errLargePolyglot
	case len(raw)%polyglotEntrySize != 0:
		return polyglot{}, fmt.Errorf("the file is no text, and no whole Polyglot book: its %d bytes are no multiple of %d", len(raw), polyglotEntrySize)
	}
	entries, err := chess.LoadFromBytes(raw)
	return polyglot{entries, chess.NewZobristHasher()}, err
}

// moves returns the legal moves that the book gives a weight, in a fixed order.
func (book polyglot) moves(n node) (moves []board.Move) {
	key, err := book.hasher.HashPosition(n.epd())
	if err != nil {
		return nil
	}
	entries := book.entries.FindMoves(chess.ZobristHashToUint64(key))
	if len(entries) == 0 {
		return nil
	}
	for _, m := range n.position.Moves() {
		if slices.ContainsFunc(entries, func(e chess.PolyglotEntry) bool { return e.Weight > 0 && names(e.Move, m) }) {
			moves = append(moves, m)
		}
	}
	slices.Sort(moves)
	return moves
}

// names reports whether a book's move is m. Books castle by moving the king to
// its rook's square, though some write the square that it reaches.
func names(code uint16, m board.Move) bool {
	entry := chess.DecodeMove(code)
	from, to := board.NewSquare(entry.FromFile, entry.FromRank), board.NewSquare(entry.ToFile, entry.ToRank)
	if m.IsCastling() && entry.CastlingMove {
		return from == m.From() && (to < from) == (m.To() < from)
	}
	return from == m.From() && to == m.To() && entry.Promotion == max(int(m.Promotion())-int(board.Pawn), 0)
}

// isOneSided reports whether the book holds the moves of one colour only.
func (book polyglot) isOneSided(start node) bool {
	return !slices.ContainsFunc(book.moves(start), func(m board.Move) bool {
		return len(book.moves(start.play(m))) > 0
	})
}

// movesOrReplies returns the book's moves, or else those that lead back into it.
func (book polyglot) movesOrReplies(n node) []board.Move {
	if moves := book.moves(n); len(moves) > 0 {
		return moves
	}
	return slices.DeleteFunc(n.position.Moves(), func(m board.Move) bool { return len(book.moves(n.play(m))) == 0 })
}
