package tables

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/farsight/farsight/board"
)

const (
	ranks, kinds, phases = 8, 6, 2
	squares, mailbox     = 64, 120
)

// sizes are those that a table can have, the likeliest first.
var sizes = []int{squares, 128, mailbox, 32}

// otherTable matches the names of tables that hold something else than a piece's worth.
var otherTable = regexp.MustCompile(` (attacks?|masks?|bits|magics?|shifts?|flip|mirror|castl\w*|passed|passers?|outposts?|` +
	`mobility|storm|shelter|weak|extra|trapp?\w*|safety|danger|shield|index|offsets?|keys?|dist\w*|moves) `)

// boardSize returns the size that most tables named after a piece have.
func boardSize(sightings []Sighting) int {
	votes := map[int]int{}
	for _, s := range sightings {
		if (boardKind(s.Name) != 0 || s.Within != nil) && !otherTable.MatchString(words(s.Name)) {
			votes[len(s.Entries)]++
		}
	}
	return slices.MaxFunc(sizes, func(a, b int) int { return votes[a] - votes[b] })
}

// asTables reads a sighting as one or more boards, if it has such a size.
func asTables(s Sighting, size int) (Array, bool) {
	count := len(s.Entries) / size
	if len(s.Entries)%size != 0 || !slices.Contains([]int{1, phases, kinds, phases * kinds}, count) {
		return Array{}, false
	}
	a := Array{Sighting: s, Why: fmt.Sprintf("%d entries, and no sign of a piece's worth", len(s.Entries))}
	if otherTable.MatchString(words(s.Name)) {
		return a, true
	}
	var runs []run
	for i := range count {
		r := run{term: "psqt", kind: boardKind(s.Name), phase: phaseOf(s), entries: s.Entries[i*size:][:size]}
		r.forBlack = blackName.MatchString(words(s.Name))
		r.black = r.forBlack
		places := append(slices.Clip(s.Within), [2]int{i, count})
		if count == phases*kinds {
			places = [][2]int{{i / kinds, phases}, {i % kinds, kinds}}
		}
		r.placeBy(places)
		if r.kind == 0 {
			return a, true
		}
		runs = append(runs, r)
	}
	a.runs, a.Why = runs, "by its name"
	if boardKind(s.Name) == 0 || runs[0].phase != phaseOf(s) {
		a.Why = "by its place: pawn to king, the middlegame first"
	}
	return a, true
}

// placeBy fills in what a name leaves open, from a table's place in the lists around it.
func (r *run) placeBy(places [][2]int) {
	const spare = 2 // unused tables before the pawn's, where pieces count from 1 or 2
	for _, place := range places {
		switch i, length := place[0], place[1]; {
		case length == phases && r.phase == "":
			r.phase = []string{mg, eg}[i]
		case length >= kinds && length <= kinds+spare && i >= length-kinds && r.kind == 0:
			r.kind = board.King - board.Kind(length-1-i)
		}
	}
}
