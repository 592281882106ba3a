package web

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/data/positions"
)

// form reads the fields of a request, and keeps the first fault. After a fault
// its readers return their fallbacks, so a handler checks once, at the end.
type form struct {
	url.Values
	path string
	err  error
}

func readForm(r *http.Request) *form {
	f := &form{path: r.URL.Path}
	err := r.ParseForm()
	if _, isLong := errors.AsType[*http.MaxBytesError](err); isLong {
		f.err = refuse(http.StatusRequestEntityTooLarge, "The text is too long for this page, which takes one game of up to some 100,000 characters. "+
			"'farsight import FILE' stores a file of many games.")
	} else if err != nil {
		f.err = refuse(http.StatusBadRequest, "The address is damaged. Check that all of it was copied.")
	}
	f.Values = r.Form
	if id := r.PathValue("id"); id != "" {
		f.Set("id", id)
	}
	return f
}

// check records an error as the fault of a field.
func (f *form) check(name string, err error) {
	if err != nil {
		f.faultf(name, "%v", err)
	}
}

func (f *form) faultf(name, format string, args ...any) {
	if f.err == nil {
		f.err = refuse(http.StatusBadRequest, "Bad %s: "+format+".", append([]any{name}, args...)...)
	}
}

func (f *form) text(name string) string {
	const longest = 200
	text := strings.TrimSpace(f.Get(name))
	if len(text) > longest {
		f.faultf(name, "it is longer than %d bytes", longest)
		return ""
	}
	return text
}

func (f *form) number(name string, fallback, low, high int) int {
	text := f.text(name)
	if text == "" {
		return fallback
	}
	n, err := strconv.Atoi(text)
	switch {
	case err == nil && n >= low && n <= high:
		return n
	case high >= math.MaxInt32:
		f.faultf(name, "got %q, want a whole number from %d up", text, low)
	default:
		f.faultf(name, "got %q, want a whole number from %d to %d", text, low, high)
	}
	return fallback
}

// id returns 0 for an empty field.
func (f *form) id(name string) int64 { return int64(f.number(name, 0, 1, math.MaxInt)) }

// choice returns one of the known values: the first, for an empty field.
func (f *form) choice(name string, known ...string) string {
	chosen := cmp.Or(f.text(name), known[0])
	if !f.knows(name, chosen, known) {
		return known[0]
	}
	return chosen
}

// choices reads a field that may be repeated, or hold a list with commas.
func (f *form) choices(name string, known []string) []string {
	chosen := strings.FieldsFunc(strings.Join(f.Values[name], ","), isSeparator)
	slices.Sort(chosen)
	return slices.DeleteFunc(slices.Compact(chosen), func(value string) bool { return !f.knows(name, value, known) })
}

func isSeparator(r rune) bool { return r == ',' || r == ' ' }

func (f *form) knows(name, value string, known []string) bool {
	ok := slices.Contains(known, value)
	if !ok {
		f.faultf(name, "got %.40q, want one of %s", value, strings.TrimPrefix(strings.Join(known, ", "), ", "))
	}
	return ok
}

// position reads a FEN or an EPD line. It returns nil for an empty field.
func (f *form) position(name string) *board.Position { return f.parsePosition(f.Get(name)) }

func (f *form) parsePosition(text string) *board.Position {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil
	}
	record, err := positions.ParseRecord(text)
	if err != nil {
		f.faultf("position", "%v. A FEN looks like %s", err, board.StartFEN)
		return nil
	}
	return &record.Position
}

const maxPlies = 2000

// game reads a start from the field fen, and what follows from the field moves.
func (f *form) game() *board.Game { return f.moves(*cmp.Or(f.position("fen"), new(board.Start()))) }

// moves reads the field moves, with or without their numbers.
func (f *form) moves(start board.Position) *board.Game {
	game := board.NewGame(start)
	for word := range strings.FieldsFuncSeq(f.Get("moves"), isSeparator) {
		if word = pgn.Unnumbered(word); word == "" {
			continue
		}
		ply := len(game.Moves()) + 1
		if ply > maxPlies {
			f.faultf("moves", "there are more than %d", maxPlies)
			break
		}
		move, err := game.Position().ParseMove(word)
		if err != nil {
			f.faultf("move", "%.20q at ply %d: %v", word, ply, err)
			break
		}
		game.Play(move)
	}
	return game
}

// Refused reports whether a field is at fault, so that a view shows only its form.
func (f *form) Refused() bool { return f.err != nil }

// Only returns some of the fields, for a form that must pass them on.
func (f *form) Only(names ...string) url.Values {
	values := maps.Clone(f.Values)
	maps.DeleteFunc(values, func(name string, _ []string) bool { return !slices.Contains(names, name) })
	return values
}

// With returns the address of the request with some fields changed. It takes
// names and values in turn, and drops the fields that are empty.
func (f *form) With(changes ...string) string { return f.At(f.path, changes...) }

// At is With for another path.
func (f *form) At(path string, changes ...string) string {
	values := maps.Clone(f.Values)
	for pair := range slices.Chunk(changes, 2) {
		values.Set(pair[0], pair[1])
	}
	maps.DeleteFunc(values, func(name string, all []string) bool { return name == "id" || strings.Join(all, "") == "" })
	return (&url.URL{Path: path, RawQuery: values.Encode()}).String()
}

func names[T ~string](values []T) (all []string) {
	for _, value := range values {
		all = append(all, string(value))
	}
	return all
}
