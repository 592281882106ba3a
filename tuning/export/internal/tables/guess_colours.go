package tables

import (
	"math"
	"regexp"
	"slices"

	"github.com/farsight/farsight/board"
)

var (
	blackName = regexp.MustCompile(` (black|b(p|n|b|r|q|k|pawn|knight|bishop|rook|queen|king)s?) | b .*(pawn|knight|bishop|rook|queen|king)|(pawn|knight|bishop|rook|queen|king).* b `)
	// shortName matches a piece's letter, perhaps after its colour's.
	shortName = regexp.MustCompile(` [wb]?([pnbrqk]) `)
	boardName = regexp.MustCompile(` (tables?|psq?t?s?|pcsq|sqr?|squares?) `)
)

// boardKind returns the piece that the name of a board speaks of, or 0.
func boardKind(name string) board.Kind {
	if match := shortName.FindStringSubmatch(words(name)); match != nil && kindOf(name) == 0 && boardName.MatchString(words(name)) {
		return kindOf(match[1])
	}
	return kindOf(name)
}

// pairColours finds for each table the one that holds it again for Black, and
// how: flipped or not, and negated or not. A table counts as that by its name,
// or by being the other one exactly, upside down.
func (l *Layout) pairColours() {
	var undecided []*run
	flipped, unflipped := 0, 0
	all := l.runs("psqt")
	for i, black := range all {
		for j, white := range all {
			if white.forBlack || i == j || white.kind != black.kind || white.phase != black.phase || j > i && !black.forBlack {
				continue
			}
			up, down := nearest(white.entries, black.entries), nearest(white.entries, Flipped(black.entries))
			if !black.forBlack && (down.distance > 0 || up.distance == 0) {
				continue
			}
			black.forBlack, black.black, black.sign = true, true, down.sign
			switch {
			case up.distance < down.distance:
				black.black, black.sign = false, up.sign
				unflipped++
			case up.distance > down.distance:
				flipped++
			default:
				undecided = append(undecided, black)
			}
			break
		}
	}
	for _, r := range undecided {
		r.black = flipped >= unflipped
	}
}

type likeness struct {
	distance float64
	sign     string
}

func nearest(a, b []Entry) likeness {
	if negated := Distance(a, b, -1); negated < Distance(a, b, 1) {
		return likeness{negated, "-"}
	}
	return likeness{Distance(a, b, 1), ""}
}

// serveBothColours names a table a second time if Black may use it as it is, so
// that it stays the same upside down. That is one which lacks the copy for Black
// that others have, or one that reads the same upside down and is not seen to be flipped.
func (l *Layout) serveBothColours(files []*File) {
	all := l.runs("psqt")
	if !slices.ContainsFunc(all, func(r *run) bool { return !IsLevel(r.entries) }) { // a blank form
		return
	}
	hasCopy := func(r run) bool {
		return slices.ContainsFunc(all, func(other *run) bool { return other.forBlack && other.kind == r.kind && other.phase == r.phase })
	}
	readLike := func(a Array, chosen func(run) bool) bool {
		return slices.ContainsFunc(l.Arrays, func(other Array) bool {
			if len(other.runs) == 0 || other.runs[0].term != "psqt" || !chosen(other.runs[0]) {
				return false
			}
			alike, _ := ReadAlike(files, a.Name, other.Name)
			return alike
		})
	}
	var arrays []Array
	for _, a := range l.Arrays {
		arrays = append(arrays, a)
		if len(a.runs) != 1 || a.runs[0].term != "psqt" || a.runs[0].kind == board.Pawn || hasCopy(a.runs[0]) {
			continue
		}
		switch {
		case readLike(a, func(r run) bool { return r.black }):
			a.Why = "it has no copy for Black, as others have"
		case !IsLopsided(a.Entries) && !readLike(a, func(r run) bool { return IsLopsided(r.entries) && !hasCopy(r) }):
			a.Why = "it reads the same upside down"
		default:
			continue
		}
		again := a.runs[0]
		again.black = true
		a.runs, a.Why = []run{again}, a.Why+", so Black may use it as it is; delete this line if the engine flips it"
		arrays = append(arrays, a)
	}
	l.Arrays = arrays
}

// guessBoard finds which way up the tables are, and whether their wings must stay equal.
func (l *Layout) guessBoard(size int, files []*File) {
	all := l.runs("psqt")
	if all == nil {
		return
	}
	var fromTop Orientation
	equalWings, level := size == squares, true
	for _, r := range all {
		var means [ranks]float64
		for i, row := range rowsOf(r.entries) {
			rank := ranks - 1 - i
			if r.black {
				rank = i
			}
			means[rank] = mean(row)
			if r.sign == "-" {
				means[rank] = -mean(row)
			}
		}
		fromTop.Add(r.kind, r.phase == eg, means)
		level = level && IsLevel(r.entries)
		equalWings = equalWings && hasEqualWings(r.entries)
	}
	const why = "pawns then gain by advancing, and the king is safer at home"
	switch lean := fromTop.Lean(); {
	case math.Abs(lean) < Telling:
		l.set("# first", `"a8"`, `nothing shows which way up the tables are; say "a8" or "a1", and remove the first #`)
	case lean > 0:
		l.set("first", `"a8"`, why)
	default:
		l.set("first", `"a1"`, why)
	}
	if equalWings && !level && !flipsSquares(files) {
		l.set("symmetric", "true", "the wings are equal, so the engine may turn the board round for Black; delete this line if it flips the board")
	}
}
