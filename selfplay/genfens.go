package selfplay

import (
	"context"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/farsight/farsight/data/openings"
)

// The random plies after the usual start, as in self-play, and after a book's opening.
const (
	pliesWithoutBook = 8
	pliesAfterBook   = 4
	maxPlies         = 40
)

// Genfens is what the words after "genfens" ask for.
type Genfens struct {
	Count int
	Seed  uint64
	Book  string // "" for none
	Plies int
}

// ParseGenfens reads "N [seed S] [book FILE|None] [plies P]".
func ParseGenfens(words []string) (r Genfens, err error) {
	number := func(name, text string, most uint64) (n uint64) {
		n, failure := strconv.ParseUint(text, 10, 64)
		if failure != nil || n > most {
			err = fmt.Errorf("%s is %q, want a whole number from 0 to %d", name, text, most)
		}
		return n
	}
	if len(words)%2 == 0 {
		return r, fmt.Errorf("got %q, want a count and then pairs, as in: 100 seed 1 book None", strings.Join(words, " "))
	}
	r.Count, r.Plies = int(number("the count", words[0], math.MaxInt32)), -1
	for i := 1; i < len(words) && err == nil; i += 2 {
		switch key, value := words[i], words[i+1]; {
		case key == "seed":
			r.Seed = number(key, value, math.MaxUint64)
		case key == "plies":
			r.Plies = int(number(key, value, maxPlies))
		case key != "book":
			err = fmt.Errorf("%q is unknown; choose from seed, book and plies", key)
		case !strings.EqualFold(value, "none"):
			r.Book = value
		}
	}
	if r.Plies < 0 && r.Book == "" {
		r.Plies = pliesWithoutBook
	} else if r.Plies < 0 {
		r.Plies = pliesAfterBook
	}
	return r, err
}

// Each passes on the FEN of each opening as soon as it is made.
func (r Genfens) Each(ctx context.Context, book *openings.Book, use func(fen string) error) error {
	for index := range r.Count {
		opening, err := Openings{Book: book, Seed: r.Seed}.Varied(ctx, index, r.Plies)
		if err == nil {
			err = use(opening.Game().Position().FEN())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// WriteGenfensLine writes a FEN as OpenBench reads it.
func WriteGenfensLine(w io.Writer, fen string) error {
	_, err := fmt.Fprintln(w, "info string genfens", fen)
	return err
}
