package export

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/tuning/export/internal/tables"
)

// The signs that a profile is wrong for a file, in pawns.
const (
	// A table that lies this far from zero holds its piece's value too.
	foldedMinor = 1.5
	foldedKing  = 10
	// A pawn that changes by more than this puts the search's margins out.
	pawnDrift = 0.25
)

// mean returns the mean of what the file has in the chosen cells, or NaN if there are none.
func mean(arrays []found, chosen func(cell) bool) float64 {
	var sum, count float64
	for _, f := range arrays {
		for i, c := range f.cells {
			if c.part != 0 && chosen(c) {
				for _, v := range f.entries[i].Values {
					sum, count = sum+float64(c.sign)*v, count+1
				}
			}
		}
	}
	return sum / count
}

// onRanks chooses a piece's table entries on some ranks, counted from 1.
func (e *Export) onRanks(kind board.Kind, first, last int) func(cell) bool {
	return func(c cell) bool {
		k, _ := e.placeOf(c.index)
		return e.isTable(c.index) && k == kind && c.square.Rank()+1 >= first && c.square.Rank()+1 <= last
	}
}

func (e *Export) valueOf(kind board.Kind) func(cell) bool {
	return func(c cell) bool { return c.index == e.materialIndex(kind) }
}

// pawns measures a pawn in the files and in the export: by its value, or in a
// folded table by the entries of its own half of the board.
func (e *Export) pawns(old []found) (theirs, ours float64) {
	ours = e.values[e.materialIndex(board.Pawn)].mean()
	switch e.profile.Material {
	case fixed:
		return float64(e.profile.Values[0]), ours
	case apart:
		return mean(old, e.valueOf(board.Pawn)), ours
	}
	const homeSquares = 3 * files
	for s := range board.Square(homeSquares) {
		ours += e.values[e.tableIndex(board.Pawn, files+s)].mean() / homeSquares
	}
	return mean(old, e.onRanks(board.Pawn, 2, 4)), ours
}

// inUnitsOf scales the export to the files' pawn, unless the profile sets the units.
func (e *Export) inUnitsOf(old []found, p *Patched) (rounded, error) {
	r, err := e.inUnits()
	if err != nil || e.weights == nil || e.isComplete() || e.units != 0 {
		return r, err
	}
	theirs, ours := e.pawns(old)
	switch {
	case !(theirs > 0): // the file is a blank form
	case ours < 1:
		return r, errWorthlessPawn
	case e.profile.Pawn == 0 && e.profile.Scale == 0:
		r.scale = theirs / ours
	case math.Abs(r.scale*ours/theirs-1) > pawnDrift:
		p.Warnings = append(p.Warnings, fmt.Sprintf(
			"a pawn goes from %.0f to %.0f, which upsets the search's margins; without pawn or scale in the profile it would stay", theirs, r.scale*ours))
	}
	return r, nil
}

// inspect compares the numbers that are about to be replaced with what the profile says they are.
func (r rounded) inspect(parsed []*tables.File, old []found, p *Patched) {
	if r.weights == nil {
		return
	}
	pawn, _ := r.pawns(old)
	if !(pawn > 0) {
		pawn = r.scale * float64(board.Pawn.Value())
	}
	r.inspectOrientation(old, p)
	r.inspectColours(parsed, old, p)
	r.inspectMaterial(old, pawn, p)
	if len(r.excess) > 0 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%d entries differ from others that the profile gives the same weight, such as their twins "+
			"on the other wing: scores take the mean, and a refit makes them alike", len(r.excess)))
	}
	for _, f := range old {
		var unused []float64
		for i, c := range f.cells {
			if c.unused {
				unused = append(unused, f.entries[i].Values...)
			}
		}
		slices.Sort(unused)
		const usual = 4 // values on the two ranks, in two phases
		if len(slices.Compact(unused)) > usual {
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s: %s varies on ranks where no pawn can stand: are the pieces in the profile's order?", f.table.Place(), f.name))
		}
	}
}

// placesOf names the arrays that have any of the chosen cells, with their places.
func placesOf(old []found, chosen ...func(cell) bool) string {
	var places []string
	for _, f := range old {
		for _, isChosen := range chosen {
			if slices.ContainsFunc(f.cells, func(c cell) bool { return c.part != 0 && isChosen(c) }) {
				places = append(places, f.table.Place()+": "+f.name)
				break
			}
		}
	}
	return strings.Join(places, ", ")
}

func (r rounded) inspectMaterial(old []found, pawn float64, p *Patched) {
	doubt := func(format string, args ...any) { p.Doubts = append(p.Doubts, fmt.Sprintf(format, args...)) }
	table := func(kind board.Kind) func(cell) bool { return r.onRanks(kind, 1, ranks) }
	worth := r.valueOf
	if r.profile.Material == folded {
		worth = table
	}
	for _, kinds := range [][2]board.Kind{{board.Pawn, board.Knight}, {board.Knight, board.Rook}, {board.Bishop, board.Rook}, {board.Rook, board.Queen}} {
		if lesser, greater := mean(old, worth(kinds[0])), mean(old, worth(kinds[1])); lesser > greater {
			doubt("%s: as the profile reads the old numbers, a %v is worth %.0f and a %v %.0f; check the order of the pieces, and `material`",
				placesOf(old, worth(kinds[0]), worth(kinds[1])), kinds[0], lesser, kinds[1], greater)
			break
		}
	}
	knight, bishop := table(board.Knight), table(board.Bishop)
	if r.profile.Material != folded && min(mean(old, knight), mean(old, bishop)) > foldedMinor*pawn {
		doubt("%s: the old tables seem to include the pieces' values; if so, say material = %q", placesOf(old, knight, bishop), folded)
	}
	if king := mean(old, table(board.King)); math.Abs(king-float64(r.profile.King)) > foldedKing*pawn {
		doubt("%s: the king's old table lies around %.0f, and the new one around %d; set `king` to the value that it includes",
			placesOf(old, table(board.King)), king, r.profile.King)
	}
}
