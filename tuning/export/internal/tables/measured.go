package tables

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/board"
)

// Board is a square table as an experiment on its engine has found it.
type Board struct {
	// File and Line are where its first entry stands.
	File string
	Line int
	Size int
	Uses []Use
}

// Use says that a table scores one colour's piece.
type Use struct {
	Color board.Color
	Kind  board.Kind
	// First is the square of the first entry, as that colour sees the board.
	First board.Square
	// Middlegame and Endgame say where it counts. Pairs says that its entries have a number for each.
	Middlegame, Endgame, Pairs bool
	Negated                    bool
}

// Describe returns the layout of an engine's arrays. Its square tables are the measured boards, if there are any, and all else is a guess.
func Describe(files []*File, sightings []Sighting, boards []Board) (l Layout) {
	if len(boards) == 0 {
		return guess(files, sightings)
	}
	size, first := boards[0].Size, boards[0].Uses[0].First
	for _, b := range boards {
		if b.Uses[0].Color == board.White && b.Uses[0].Kind == board.Pawn {
			size, first = b.Size, b.Uses[0].First // no other table is so sure to show its way up
		}
	}
	l.measured("first", strconv.Quote(first.String()), "the scores follow the tables that way round")
	if size != squares {
		l.measured("squares", strconv.Itoa(size), "the scores follow tables of that size")
	}
	if size != 32 && slices.ContainsFunc(boards, func(b Board) bool {
		return slices.ContainsFunc(b.Uses, func(u Use) bool { return u.First.File() != first.File() })
	}) {
		l.measured("symmetric", "true", "the engine turns the board round")
	}
	boards = slices.Clone(boards)
	for _, s := range sightings {
		if arrays := takeBoards(s, &boards, size, first); arrays != nil {
			l.Arrays = append(l.Arrays, arrays...)
		} else if a, ok := asTables(s, size); ok {
			a.runs, a.Why = nil, "no piece's score follows it by square alone"
			l.Arrays = append(l.Arrays, a)
		} else if a, ok := asValues(s); ok {
			l.Arrays = append(l.Arrays, a)
		}
	}
	l.dropLoneValues()
	l.dropRivals()
	l.guessMaterial()
	l.guessPhases()
	l.spell()
	return l
}

func (l *Layout) measured(key, value, why string) {
	l.Settings = append(l.Settings, Setting{key, value, why, true})
}

// takeBoards returns the array that a sighting is, if all of it has been measured, and removes its boards from
// the list. One that both colours read the same way up is there twice.
func takeBoards(s Sighting, boards *[]Board, size int, first board.Square) []Array {
	if len(s.Entries) == 0 || len(s.Entries)%size != 0 {
		return nil
	}
	a := Array{Sighting: s, Why: "the scores follow it", IsMeasured: true}
	left, twice := slices.Clone(*boards), false
	for entries := range slices.Chunk(s.Entries, size) {
		i := slices.IndexFunc(left, func(b Board) bool {
			return b.Size == size && b.Line == entries[0].Line && strings.HasPrefix(s.Place, fmt.Sprint(b.File, ":"))
		})
		if i < 0 {
			return nil
		}
		uses := left[i].Uses
		left = slices.Delete(left, i, i+1)
		a.runs = append(a.runs, runOf(uses[0], entries, first))
		twice = len(uses) > 1 && uses[0].First.Rank() != uses[1].First.Rank()
	}
	*boards = left
	if !twice || len(a.runs) > 1 {
		return []Array{a}
	}
	again, r := a, a.runs[0]
	r.black, r.forBlack = !r.black, true
	again.runs, again.Why = []run{r}, "Black reads it without flipping it"
	return []Array{a, again}
}

func runOf(u Use, entries []Entry, first board.Square) run {
	r := run{term: "psqt", kind: u.Kind, entries: entries, forBlack: u.Color == board.Black, black: u.First.Rank() != first.Rank()}
	switch {
	case u.Pairs:
		r.phase = pair
	case !u.Endgame:
		r.phase = mg
	case !u.Middlegame:
		r.phase = eg
	}
	if u.Negated {
		r.sign = "-"
	}
	return r
}
