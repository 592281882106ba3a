package export

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/tuning/export/internal/tables"
)

// inspectOrientation doubts a profile by which the old tables are upside down:
// all of them, or one of the pawn's while the others are upright.
func (r rounded) inspectOrientation(old []found, p *Patched) {
	const (
		advice = "%s: %s looks upside down: as the profile reads it, %s; check `first` and `.black`"
		plain  = -0.75 // the lean of a table that leaves no doubt by itself
	)
	var all tables.Orientation
	var against, pawns, kings []string
	hasTables := false
	for _, f := range old {
		for _, t := range r.boardsIn(f) {
			hasTables = true
			lean := all.Add(t.kind, t.endgame, t.means)
			sign := fmt.Sprintf("the %v would rather stay at home", t.kind)
			switch {
			case t.kind == board.Pawn:
				sign = "pawns lose worth as they advance"
			case t.kind == board.King && !t.endgame:
				sign = "the king would rather stand in the enemy's camp"
			}
			doubt := fmt.Sprintf(advice, f.table.Place(), f.name, sign)
			switch {
			case lean < plain && t.kind == board.Pawn:
				pawns = append(pawns, doubt)
			case lean < plain && t.kind == board.King:
				kings = append(kings, doubt)
			case lean < 0:
				against = append(against, doubt)
			}
		}
	}
	switch lean := all.Lean(); {
	case lean <= -tables.Telling:
		const few = 3
		against = slices.Compact(slices.Concat(pawns, kings, against))
		p.Doubts = append(p.Doubts, against[:min(few, len(against))]...)
	case len(pawns)+len(kings) > 0:
		p.Doubts = append(p.Doubts, slices.Compact(slices.Concat(pawns, kings))...)
	case lean < tables.Telling && hasTables:
		p.Warnings = append(p.Warnings, "the old tables do not show which way up they are: compare the engine's scores with the check positions")
	}
}

// pieceTable is a piece's table in one phase, by the mean of each rank.
type pieceTable struct {
	kind    board.Kind
	endgame bool
	means   [ranks]float64
}

func (e *Export) boardsIn(f found) (boards []pieceTable) {
	var counts [][ranks]float64
	for i, c := range f.cells {
		if c.part == 0 || !e.isTable(c.index) {
			continue
		}
		kind, _ := e.placeOf(c.index)
		for half, number := range f.entries[i].Values {
			t := pieceTable{kind: kind, endgame: c.part == eg || half == 1}
			n := slices.IndexFunc(boards, func(b pieceTable) bool { return b.kind == t.kind && b.endgame == t.endgame })
			if n < 0 {
				n, boards, counts = len(boards), append(boards, t), append(counts, [ranks]float64{})
			}
			boards[n].means[c.square.Rank()] += float64(c.sign) * number
			counts[n][c.square.Rank()]++
		}
	}
	for n := range boards {
		for rank, count := range counts[n] {
			boards[n].means[rank] /= max(count, 1)
		}
	}
	return boards
}

// inspectColours doubts a patch after which Black's pieces would not be worth what White's are.
func (r rounded) inspectColours(parsed []*tables.File, old []found, p *Patched) {
	var boards []found
	for _, f := range old {
		if slices.ContainsFunc(f.cells, func(c cell) bool { return c.part != 0 && r.isTable(c.index) }) && tables.IsBoard(f.entries) {
			boards = append(boards, f)
		}
	}
	if boards == nil {
		return
	}
	others := slices.DeleteFunc(tables.Survey(parsed), func(s tables.Sighting) bool {
		return slices.ContainsFunc(old, func(f found) bool { return f.name == s.Name || f.table.Place() == s.Place })
	})
	for _, f := range boards {
		if doubt := r.colourDoubt(parsed, f, boards, others); doubt != "" && !tables.IsLevel(f.entries) {
			p.Doubts = append(p.Doubts, fmt.Sprintf("%s: %s %s", f.table.Place(), f.name, doubt))
		}
	}
}

func (r rounded) colourDoubt(parsed []*tables.File, f found, boards []found, others []tables.Sighting) string {
	if way := tables.TurnsRound(parsed, f.name); way != "" && !r.profile.isSymmetric() {
		return fmt.Sprintf("is read as %s%s, which turns the board round for Black, so the colours are equal only if its wings are; say symmetric = true", f.name, way)
	}
	if tables.IsLopsided(f.entries) {
		flipped := tables.Flipped(f.entries)
		for _, s := range others {
			if len(s.Entries) == len(flipped) && !tables.IsLevel(s.Entries) && min(tables.Distance(flipped, s.Entries, 1), tables.Distance(flipped, s.Entries, -1)) == 0 {
				return fmt.Sprintf("is %s (%s) upside down, so they are for the two colours; add that array to the profile, with `.black`", s.Name, s.Place)
			}
		}
		return ""
	}
	if r.servesBothColours(f) || r.hasCopy(f, boards) {
		return ""
	}
	sign := ""
	for _, other := range boards {
		if !tables.IsLopsided(other.entries) {
			continue
		}
		switch alike, way := tables.ReadAlike(parsed, f.name, other.name); {
		case r.hasCopy(other, boards):
			sign = cmp.Or(sign, fmt.Sprintf("has no copy for Black, as %s has", other.name))
		case alike:
			return ""
		case way != "":
			sign = fmt.Sprintf("is not flipped for Black, as %s is by %s", other.name, way)
		}
	}
	if sign == "" {
		return ""
	}
	return "reads the same upside down, and " + sign + "; to keep the colours equal, name it a second time in the profile, with `.black`"
}

// servesBothColours reports whether the profile ties each square of an array to its flipped one.
func (e *Export) servesBothColours(f found) bool {
	return !slices.ContainsFunc(f.cells, func(c cell) bool {
		if c.part == 0 {
			return false
		}
		kind, _ := e.placeOf(c.index)
		flipped := e.tableIndex(kind, c.square.Relative(board.Black))
		return e.leader[c.slots()[0]] != e.leader[slotOf(flipped, c.part.half())]
	})
}

// hasCopy reports whether another array holds the same table, as one for each colour does.
func (e *Export) hasCopy(f found, boards []found) bool {
	i := slices.IndexFunc(f.cells, func(c cell) bool { return c.part != 0 })
	return slices.ContainsFunc(boards, func(other found) bool {
		return other.array != f.array && slices.ContainsFunc(other.cells, func(c cell) bool { return c.index == f.cells[i].index && c.part == f.cells[i].part })
	})
}
