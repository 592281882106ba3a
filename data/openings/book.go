package openings

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/bits"
	"math/rand/v2"

	"github.com/farsight/farsight/board"
)

// Book is a set of openings that end in different positions. It is safe for
// concurrent use. Get one from [Load], [Read] or [Chess960].
type Book struct {
	lines        []line
	moves        []board.Move // of all lines, end to end
	arrays       int          // in place of lines: how many pairs of Chess960 arrays it draws on
	skipped      int
	firstSkipped error
}

// A line is an opening in a third of the memory; books run to millions.
type line struct {
	fen string // of the start, or "" for the usual one
	end int    // where its moves end; they begin where those of the line before end
}

// Len returns the number of openings: about a billion if the book does not run out.
func (b *Book) Len() int {
	if b.arrays > 0 {
		return endless
	}
	return len(b.lines)
}

// Skipped returns how many lines or games of the file were left out, because
// they could not be read or the game was over, and why the first one was.
func (b *Book) Skipped() (count int, first error) { return b.skipped, b.firstSkipped }

// Hash identifies the openings and their order, in 16 hexadecimal digits. Books
// with the same hash give the same picks, however their files were written.
func (b *Book) Hash() string {
	hash, begin := sha256.New(), 0
	if b.arrays > 0 {
		fmt.Fprintf(hash, "%d arrays, %d plies", b.arrays, arrayPlies)
	}
	var record []byte
	for _, l := range b.lines {
		record = fmt.Appendf(record[:0], "%s,%d,", l.fen, l.end-begin)
		for _, m := range b.moves[begin:l.end] {
			record = binary.LittleEndian.AppendUint16(record, uint16(m))
		}
		hash.Write(record)
		begin = l.end
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// Pick returns the opening for the game with the given index, counted from 0.
// The seed shuffles the book. No opening comes twice until all have been used,
// and then the book is shuffled again.
func (b *Book) Pick(seed uint64, index int) Opening {
	n := uint64(cmp.Or(b.arrays, len(b.lines)))
	i := int(shuffled(uint64(index)%n, n, rand.NewPCG(seed, uint64(index)/n)))
	if b.arrays == 0 {
		return b.at(i)
	}
	// A PCG's first numbers from neighbouring seeds are related, so stir them.
	stir := rand.NewPCG(^seed, uint64(index))
	return fromArrays(i, rand.New(rand.NewPCG(stir.Uint64(), stir.Uint64())), arrayPlies+index%2)
}

func (b *Book) at(i int) Opening {
	begin := 0
	if i > 0 {
		begin = b.lines[i-1].end
	}
	o := Opening{Start: board.Start(), Moves: append([]board.Move(nil), b.moves[begin:b.lines[i].end]...)}
	if fen := b.lines[i].fen; fen != "" {
		o.Start, _ = board.ParseFEN(fen) // written from a legal position
	}
	return o
}

// shuffled returns the place of i in a random permutation of 0..n-1, without
// building the permutation. A Feistel network permutes the numbers below a
// power of four, and is applied again until it lands below n.
func shuffled(i, n uint64, source *rand.PCG) uint64 {
	var keys [6]uint64
	for k := range keys {
		keys[k] = source.Uint64()
	}
	half := (bits.Len64(n) + 1) / 2
	mask := uint64(1)<<half - 1
	for {
		left, right := i>>half, i&mask
		for _, key := range keys {
			left, right = right, left^rand.NewPCG(key, right).Uint64()&mask
		}
		if i = left<<half | right; i < n {
			return i
		}
	}
}

// Halves deals the openings into two books that share none. The second is empty if there
// is only one opening. A book that does not run out is both halves.
func (b *Book) Halves() (first, second *Book) {
	if b.arrays > 0 {
		return b, b
	}
	halves, begin := [2]*Book{{}, {}}, 0
	for i, l := range b.lines {
		half := halves[i%2]
		half.moves = append(half.moves, b.moves[begin:l.end]...)
		half.lines = append(half.lines, line{l.fen, len(half.moves)})
		begin = l.end
	}
	return halves[0], halves[1]
}
