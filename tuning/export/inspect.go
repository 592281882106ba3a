package export

import (
	"fmt"
	"math"
	"slices"

	"github.com/farsight/farsight/board"
)

// The signs that a profile is wrong for a file, in pawns.
const (
	// A pawn about to promote is worth more than one at home, and a king in the
	// middlegame is safer at home, by these margins at least.
	pawnLean = 0.05
	kingLean = 0.3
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
					sum, count = sum+float64(c.sign*v), count+1
				}
			}
		}
	}
	return sum / count
}

// onRanks chooses a piece's table entries on some ranks, counted from 1.
func (e *Export) onRanks(kind board.Kind, first, last int) func(cell) bool {
	return func(c cell) bool {
		k, s := e.placeOf(c.index)
		return e.isTable(c.index) && k == kind && s.Rank()+1 >= first && s.Rank()+1 <= last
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
func (r rounded) inspect(old []found, p *Patched) {
	if r.weights == nil {
		return
	}
	pawn, _ := r.pawns(old)
	if !(pawn > 0) {
		pawn = r.scale * float64(board.Pawn.Value())
	}
	r.inspectOrientation(old, pawn, p)
	r.inspectMaterial(old, pawn, p)
	if len(r.excess) > 0 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%d entries differ from others that the profile gives the same weight, such as their twins "+
			"on the other wing: scores take the mean, and a refit makes them alike", len(r.excess)))
	}
	for _, f := range old {
		var unused []int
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

func (r rounded) inspectOrientation(old []found, pawn float64, p *Patched) {
	const advice = "%s: %s looks upside down: as the profile reads it, %s; check `first` and `.black`"
	var kings []string
	upright, hasTables := false, false
	for i, f := range old {
		one := old[i : i+1]
		lean := func(better, worse func(cell) bool) float64 { return (mean(one, better) - mean(one, worse)) / pawn }
		pawns := lean(r.onRanks(board.Pawn, 7, 7), r.onRanks(board.Pawn, 2, 2))
		early := func(chosen func(cell) bool) func(cell) bool {
			return func(c cell) bool { return (c.part == mg || c.part == whole) && chosen(c) }
		}
		king := lean(early(r.onRanks(board.King, 1, 2)), early(r.onRanks(board.King, 7, 8)))
		if pawns < -pawnLean {
			p.Doubts = append(p.Doubts, fmt.Sprintf(advice, f.table.Place(), f.name, "pawns are worth less on the seventh rank than on the second"))
		}
		if king < -kingLean {
			kings = append(kings, fmt.Sprintf(advice, f.table.Place(), f.name, "the king would rather stand in the enemy's camp"))
		}
		upright = upright || pawns > pawnLean || king > kingLean
		hasTables = hasTables || slices.ContainsFunc(f.cells, func(c cell) bool { return c.part != 0 && r.isTable(c.index) })
	}
	switch {
	case upright: // tuned tables can be wild where a king seldom goes
		p.Warnings = append(p.Warnings, kings...)
	case len(kings) > 0:
		p.Doubts = append(p.Doubts, kings...)
	case hasTables && len(p.Doubts) == 0:
		p.Warnings = append(p.Warnings, "the old tables do not show which way up they are: compare the engine's scores with the check positions")
	}
}

func (r rounded) inspectMaterial(old []found, pawn float64, p *Patched) {
	doubt := func(format string, args ...any) { p.Doubts = append(p.Doubts, fmt.Sprintf(format, args...)) }
	table := func(kind board.Kind) float64 { return mean(old, r.onRanks(kind, 1, ranks)) }
	worth := func(kind board.Kind) float64 {
		if r.profile.Material == folded {
			return table(kind)
		}
		return mean(old, r.valueOf(kind))
	}
	for _, kinds := range [][2]board.Kind{{board.Pawn, board.Knight}, {board.Knight, board.Rook}, {board.Bishop, board.Rook}, {board.Rook, board.Queen}} {
		if lesser, greater := worth(kinds[0]), worth(kinds[1]); lesser > greater {
			doubt("as the profile reads the old numbers, a %v is worth %.0f and a %v %.0f; check the order of the pieces, and `material`",
				kinds[0], lesser, kinds[1], greater)
			break
		}
	}
	if r.profile.Material != folded && min(table(board.Knight), table(board.Bishop)) > foldedMinor*pawn {
		doubt("the old tables seem to include the pieces' values; if so, say material = %q", folded)
	}
	if king := table(board.King); math.Abs(king-float64(r.profile.King)) > foldedKing*pawn {
		doubt("the king's old table lies around %.0f, and the new one around %d; set `king` to the value that it includes", king, r.profile.King)
	}
}
