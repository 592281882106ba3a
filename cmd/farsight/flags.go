package main

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
)

// usageError is a mistake on the command line, as opposed to a failure.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// boundedInt is an integer flag that refuses values outside a range.
type boundedInt struct {
	value     *int
	low, high int
}

func (b boundedInt) String() string { return strconv.Itoa(*b.value) }
func (b boundedInt) Type() string   { return "N" }

func (b boundedInt) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < b.low || n > b.high {
		return fmt.Errorf("want a whole number from %d to %d", b.low, b.high)
	}
	*b.value = n
	return nil
}

// intFlag adds a flag that takes a whole number from low to high. Its default
// may lie outside that range, to mean "not given".
func intFlag(cmd *cobra.Command, value *int, name string, fallback, low, high int, usage string) {
	*value = fallback
	cmd.Flags().Var(boundedInt{value, low, high}, name, usage)
}

const maxThreads = 1024

func threadsFlag(cmd *cobra.Command, threads *int) {
	intFlag(cmd, threads, "threads", runtime.GOMAXPROCS(0), 1, maxThreads, "threads to use")
}

const defaultDB = "farsight.db"

func dbFlag(cmd *cobra.Command, path *string) {
	databaseFlag(cmd, path, defaultDB, "the database `FILE`")
}

// withDB opens a database for the length of a call.
func withDB(cmd *cobra.Command, path string, mode store.Mode, use func(*store.DB) error) error {
	db, err := store.Open(cmd.Context(), path, mode)
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

// positiveTime is a duration flag that refuses zero and less.
type positiveTime struct{ pflag.Value }

func (p positiveTime) Set(text string) error {
	if d, err := time.ParseDuration(text); err != nil || d <= 0 {
		return errors.New("want a positive time such as 500ms, 90s or 2h")
	}
	return p.Value.Set(text)
}

func timeFlag(cmd *cobra.Command, name string, fallback time.Duration, usage string) *time.Duration {
	d := cmd.Flags().Duration(name, fallback, usage)
	flag := cmd.Flags().Lookup(name)
	flag.Value = (positiveTime{flag.Value})
	if fallback == 0 {
		flag.DefValue = "0" // which the help leaves out
	}
	return d
}

// firstChanged returns the first of the named flags that the user set, or "".
func firstChanged(cmd *cobra.Command, names ...string) string {
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			return name
		}
	}
	return ""
}

// parsePosition reads a FEN from the arguments, quoted or not, or "startpos".
func parsePosition(args []string) (board.Position, error) {
	if fen := strings.Join(args, " "); fen != "startpos" {
		return board.ParseFEN(fen)
	}
	return board.Start(), nil
}
