package tables

import (
	"cmp"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
)

// Orientation gathers the signs of which way up an engine's tables are. No one
// sign decides, since a tuned table can be wild where other terms make up for it.
type Orientation struct {
	sum, count [board.King + 1]float64
}

// Telling is how large a lean must be to show anything.
const Telling = 0.5

// Add takes the mean of each rank of a table, from its own side's first, and
// returns that table's lean: from -1 if it looks upside down, to 1. With endgame
// set, the table is for that phase alone.
func (o *Orientation) Add(kind board.Kind, endgame bool, means [ranks]float64) (lean float64) {
	spread := slices.Max(means[:]) - slices.Min(means[:])
	switch {
	case kind == board.Pawn: // they gain by advancing
		lean = trend(means[1 : ranks-1])
	case kind == board.King && !endgame: // it is safe at home
		lean = -trend(means[:])
	case !(spread > 0) || kind == board.Queen:
		return 0
	case kind == board.Rook: // it likes the seventh rank
		lean = (means[6] - means[1]) / spread
	default: // the others like outposts
		lean = (means[4] + means[5] - means[2] - means[3]) / 2 / spread
	}
	if kind == board.King && endgame {
		kind = board.Queen // whose place is free
	}
	o.sum[kind] += lean
	o.count[kind]++
	return lean
}

// Lean is above 0 if the tables look upright, and below if they look upside down.
func (o *Orientation) Lean() (lean float64) {
	trust := map[board.Kind]float64{board.Pawn: 2, board.King: 2}
	for kind := board.Pawn; kind <= board.King; kind++ {
		lean += cmp.Or(trust[kind], 1) * o.sum[kind] / max(o.count[kind], 1)
	}
	return lean
}

// trend is a rank correlation (Goodman and Kruskal's gamma): the share of the
// pairs of unequal values that rise, less that of those that fall.
func trend(values []float64) float64 {
	var sum, unequal float64
	for i, earlier := range values {
		for _, later := range values[i+1:] {
			if later != earlier {
				sum, unequal = sum+float64(cmp.Compare(later, earlier)), unequal+1
			}
		}
	}
	return sum / max(unequal, 1)
}

// rowsOf returns the rows of a board's entries as they are written, without the margin of a mailbox.
func rowsOf(entries []Entry) [][]Entry {
	if len(entries) == mailbox {
		const margin = 20
		entries = entries[margin : mailbox-margin]
	}
	return slices.Collect(slices.Chunk(entries, len(entries)/ranks))
}

// IsBoard reports whether there is an entry for each square, in any of the usual layouts.
func IsBoard(entries []Entry) bool { return slices.Contains(sizes, len(entries)) }

// Flipped returns a board's entries upside down.
func Flipped(entries []Entry) []Entry {
	width := len(rowsOf(entries)[0])
	rows := slices.Collect(slices.Chunk(entries, width))
	slices.Reverse(rows)
	return slices.Concat(rows...)
}

// Distance returns how far the entries of two boards lie apart, when those of b are multiplied by a sign.
func Distance(a, b []Entry, sign float64) (squares float64) {
	for i := range a {
		for half := range phases {
			difference := a[i].value(half) - sign*b[i].value(half)
			squares += difference * difference
		}
	}
	return squares
}

// IsLevel reports whether all of a board's entries are the same.
func IsLevel(entries []Entry) bool {
	return !slices.ContainsFunc(entries, func(e Entry) bool { return e.value(0) != entries[0].value(0) || e.value(1) != entries[0].value(1) })
}

// IsLopsided reports whether a board reads otherwise upside down.
func IsLopsided(entries []Entry) bool { return Distance(entries, Flipped(entries), 1) > 0 }

// hasEqualWings reports whether each row of a board of 64 reads the same from both ends.
func hasEqualWings(entries []Entry) bool {
	turned := slices.Clone(Flipped(entries))
	slices.Reverse(turned)
	return Distance(entries, turned, 1) == 0
}

// ReadAlike reports whether the files read one table in all the ways in which
// they read another. Both are then flipped for Black, or neither is. If they
// are known to differ, it returns a way that only the other is read in.
func ReadAlike(files []*File, name, other string) (alike bool, onlyOther string) {
	root, _, _ := strings.Cut(name, ".")
	if otherRoot, _, _ := strings.Cut(other, "."); root == otherRoot {
		return true, ""
	}
	own, others := readings(files, name), readings(files, other)
	for _, way := range others {
		if len(own) > 0 && !slices.Contains(own, way) {
			return false, cmp.Or(way, other)
		}
	}
	return len(own) > 0 && len(others) > 0, ""
}

// TurnsRound returns an index such as "[63-sq]" by which the files read a table, or "".
func TurnsRound(files []*File, name string) string {
	for _, way := range readings(files, name) {
		if strings.Contains(way, "63-") || strings.Contains(way, "^63") {
			return way
		}
	}
	return ""
}

// flipsSquares reports whether the files have the "^ 56" that turns a square upside down.
func flipsSquares(files []*File) bool {
	for _, f := range files {
		for i := range f.Tokens {
			if f.Is(i, "56", "0x38", "070") && (f.Is(i-1, "^", "^=", "xor") || f.Is(i+1, "^", "xor")) {
				return true
			}
		}
	}
	return false
}
