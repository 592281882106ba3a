package tables

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/board"
)

const (
	valuedKinds = 5
	mostValues  = 32 // entries in a list of piece values: two sides and two phases, with padding
)

var (
	valueName = regexp.MustCompile(`^ (mg |eg )?(value |val )?(pawn|knight|bishop|rook|queen) (value |val |material )?(mg |eg )?$|^ [pnbrq] val(ue)? $`)
	// searchName matches the names of piece values that only the search uses.
	searchName = regexp.MustCompile(` (see|mvv|lva|victims?|order\w*|delta|futility|phases?|captures?) `)
)

// asValues reads a sighting as one piece's value, or as a list with the values of all.
func asValues(s Sighting) (Array, bool) {
	a := Array{Sighting: s}
	switch {
	case len(s.Entries) == 0 || len(s.Entries) > mostValues || otherTable.MatchString(words(s.Name)):
	case len(s.Entries) == 1 && valueName.MatchString(words(s.Name)):
		a.runs, a.Why = []run{{term: "material", kind: cmp.Or(kindOf(s.Name), kindOf(s.Name[:1])), phase: phaseOf(s), entries: s.Entries}}, "by its name"
	case len(s.Keys) == len(s.Entries):
		a.runs, a.Why = byKeys(s), "by its keys"
	default:
		a.runs, a.Why = inRows(s), "its numbers rise as piece values do"
	}
	if !slices.ContainsFunc(a.runs, func(r run) bool { return r.term != "" }) {
		return a, false
	}
	if searchName.MatchString(words(s.Name)) {
		a.runs, a.Why = nil, "piece values, but by their name the search's"
	}
	return a, true
}

// dropLoneValues leaves out the small numbers under pieces' names, which are
// their codes, unless all five stand to each other as values do.
func (l *Layout) dropLoneValues() {
	const leastValue = 50
	isSmall := func(a Array) bool { return len(a.Entries) == 1 && mean(a.Entries) < leastValue }
	values := make([]Entry, valuedKinds)
	for _, a := range l.Arrays {
		if len(a.Entries) == 1 && a.runs != nil && isValueName(a.Name) {
			values[a.runs[0].kind-board.Pawn] = a.Entries[0]
		}
	}
	agree := arePieceValues(values)
	l.Arrays = slices.DeleteFunc(l.Arrays, func(a Array) bool { return isSmall(a) && !(agree && isValueName(a.Name)) })
}

func isValueName(name string) bool {
	return strings.Contains(words(name), " val") || strings.Contains(words(name), " material ")
}

// arePieceValues reports whether five entries stand to each other as pawn to queen do.
func arePieceValues(entries []Entry) bool {
	usual := [valuedKinds][2]float64{{1, 1}, {2, 7}, {2, 7}, {3.5, 11}, {6, 22}} // the range of each, in pawns
	for i, bounds := range usual {
		if worth := mean(entries[i:i+1]) / mean(entries[:1]); !(worth >= bounds[0] && worth <= bounds[1]) {
			return false
		}
	}
	return true
}

func byKeys(s Sighting) (runs []run) {
	values := make([]Entry, valuedKinds)
	for i, key := range s.Keys {
		r := run{entries: s.Entries[i : i+1]}
		if kind := kindOf(key); kind != 0 && kind != board.King {
			r.term, r.kind, r.phase, values[kind-board.Pawn] = "material", kind, phaseOf(s), s.Entries[i]
		}
		runs = append(runs, r)
	}
	if !arePieceValues(values) {
		return nil
	}
	return runs
}

// inRows finds each five entries that are piece values. If two of one sign
// differ, they are those of the middlegame and of the endgame.
func inRows(s Sighting) (runs []run) {
	bySign := map[string][]int{}
	for rest := s.Entries; len(rest) > 0; rest = rest[len(runs[len(runs)-1].entries):] {
		r := run{entries: rest[:1]}
		if len(rest) >= valuedKinds && arePieceValues(rest) {
			r.term, r.phase, r.entries = "material", phaseOf(s), rest[:valuedKinds]
			if mean(r.entries) < 0 {
				r.sign = "-"
			}
			bySign[r.sign] = append(bySign[r.sign], len(runs))
		}
		runs = append(runs, r)
	}
	for _, at := range bySign {
		if len(at) == phases && phaseOf(s) == "" && mean(runs[at[0]].entries) != mean(runs[at[1]].entries) {
			runs[at[0]].phase, runs[at[1]].phase = mg, eg
		}
	}
	return runs
}

// guessMaterial says where the pieces' values are.
func (l *Layout) guessMaterial() {
	const leastKnight, leastKing, kingUnit = 1.5, 20, 10 // in pawns
	pawn := float64(board.Pawn.Value())
	for _, r := range l.runs("material") {
		if worth := mean(r.entries[:1]); r.kind <= board.Pawn && worth > 0 && worth < pawn/2 {
			pawn = worth
		}
	}
	folded, king := false, 0
	for _, r := range l.runs("psqt") {
		folded = folded || r.kind == board.Knight && mean(r.entries) > leastKnight*pawn
		if r.kind == board.King && mean(r.entries) > leastKing*pawn {
			king = int(math.Round(mean(r.entries)/(kingUnit*pawn)) * kingUnit * pawn)
		}
	}
	switch {
	case folded:
		l.set("material", `"folded"`, "the knight's table lies far above zero")
		for i, a := range l.Arrays {
			if slices.ContainsFunc(a.runs, func(r run) bool { return r.term == "material" }) {
				l.Arrays[i].runs, l.Arrays[i].Why = nil, "piece values, but the tables include their own"
			}
		}
	case l.runs("material") == nil:
		l.set("material", `"fixed"`, "no piece values were found; if another file has them, name it too")
		l.set("# values", "[100, 300, 300, 500, 900]", "put the engine's own here, and remove the first #")
	}
	if king != 0 {
		l.set("king", strconv.Itoa(king), "the king's table lies around it")
	}
}
