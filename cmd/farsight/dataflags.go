package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/tuning/dataset"
)

// gameFlags adds the flags that choose stored games.
func gameFlags(cmd *cobra.Command) func() store.Filter {
	var run, generation int
	intFlag(cmd, &run, "run", 0, 1, math.MaxInt32, "only the games of this run")
	intFlag(cmd, &generation, "generation", 0, 0, math.MaxInt32, "only the games of this generation")
	name := cmd.Flags().String("player", "", "only games in which a player's name has `TEXT`, or its words in any order")
	return func() store.Filter {
		filter := store.Filter{Run: int64(run), Player: *name}
		if cmd.Flags().Changed("generation") {
			filter.MinGeneration, filter.MaxGeneration = generation, &generation
		}
		return filter
	}
}

// sourceFlags adds the flags that say what a fit reads. It returns the function that
// gives the source, without its database, once the command runs.
func sourceFlags(cmd *cobra.Command) func(files []string) (dataset.Source, error) {
	var run, last int
	intFlag(cmd, &run, "run", 0, 1, math.MaxInt, "take only the stored games of this run")
	intFlag(cmd, &last, "last", 0, 1, math.MaxInt, "take only the newest stored games")
	readView := viewFlag(cmd, "labels")
	filter := cmd.Flags().Bool("filter", true, "leave out labelled positions in which the mover is in check or has a winning capture")
	return func(files []string) (source dataset.Source, err error) {
		source = dataset.Source{
			Files: files, Stdin: cmd.InOrStdin(), Unfiltered: !*filter,
			Games: store.Filter{Run: int64(run), Limit: last, ByIndex: true, NewestFirst: last > 0},
		}
		if source.View, err = readView(); err == nil && len(files) > 0 && (run != 0 || last != 0) {
			err = usagef("--run and --last choose stored games, and cannot go with files")
		}
		return source, err
	}
}

// viewFlag adds --pov, and returns the function that reads it.
func viewFlag(cmd *cobra.Command, what string) func() (positions.View, error) {
	pov := cmd.Flags().String("pov", "", "the `SIDE` that "+what+" are for, white or mover (default: detected)")
	return func() (positions.View, error) {
		view := positions.View(*pov)
		if view != "" && view != positions.WhiteView && view != positions.MoverView {
			return "", usagef("--pov is %q, want white or mover", view)
		}
		return view, nil
	}
}

// bookUsage begins the help of --openings.
const bookUsage = "an EPD, PGN or Polyglot `FILE` of openings, or frc or dfrc for Chess960"

var builtInBooks = map[string]func() *openings.Book{"frc": openings.Chess960, "dfrc": openings.DoubleChess960}

// loadBook reads the book that --openings names, and warns of what it leaves
// out. Without a path there is no book. A file comes before a built-in book of its name.
func loadBook(cmd *cobra.Command, path string) (*openings.Book, error) {
	if path == "" {
		return nil, nil
	}
	if builtIn := builtInBooks[strings.ToLower(path)]; builtIn != nil {
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return builtIn(), nil
		}
	}
	book, err := openings.Load(path)
	if err != nil {
		return nil, err
	}
	if count, first := book.Skipped(); count > 0 {
		warnf(cmd, "%v; skipped (%d in all, and %d openings kept)", first, count, book.Len())
	}
	return book, nil
}

// seedOfRunFlag adds --seed for a job that begins a run. The seed stays nil unless the flag is given.
func seedOfRunFlag(cmd *cobra.Command, seed **uint64) {
	cmd.Flags().Func("seed", "the `N` that decides the openings (default: a fresh one, which is recorded)", func(text string) error {
		n, err := strconv.ParseUint(text, 0, 64)
		if err != nil {
			return errors.New("want a whole number of 0 or more")
		}
		*seed = &n
		return nil
	})
}

// optionalNumberFlag adds a flag for a number from low to high, which stays nil unless the flag is given.
func optionalNumberFlag(cmd *cobra.Command, value **float64, name string, low, high float64, usage string) {
	cmd.Flags().Func(name, usage, func(text string) error {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || !(number >= low && number <= high) {
			return fmt.Errorf("want a number from %g to %g", low, high)
		}
		*value = &number
		return nil
	})
}
