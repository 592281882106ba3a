package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/farsight/farsight/data/positions"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/data/transfer"
)

type dumpOptions struct {
	transfer.Dump
	db, out    string
	readFilter func() store.Filter
	first      int
}

func dumpCommand() *cobra.Command {
	var o dumpOptions
	cmd := &cobra.Command{
		Use:   "dump",
		Short: "Write stored games as PGN or as labelled positions",
		Example: "  farsight dump --out games.pgn\n" +
			"  farsight dump --format bulletformat --quiet-only --scored-only --out positions.bin",
		Args: cobra.NoArgs,
	}
	dbFlag(cmd, &o.db)
	flags := cmd.Flags()
	flags.StringVar(&o.Format, "format", "", "the `FORMAT`: "+strings.Join(transfer.Formats(), ", ")+" (default: by the extension of --out, or pgn if there is none)")
	outputFlag(cmd, &o.out, "out", "", "write to a `FILE`, compressed if its name ends in .gz or .zst")
	o.readFilter = gameFlags(cmd)
	intFlag(cmd, &o.first, "first", 0, 1, math.MaxInt32, "only this many of the oldest games")
	flags.BoolVar(&o.QuietOnly, "quiet-only", false, "only positions out of check whose move is no capture or promotion")
	flags.BoolVar(&o.ScoredOnly, "scored-only", false, "only positions with a score that is no mate")
	intFlag(cmd, &o.SkipPlies, "skip-plies", 0, 0, math.MaxInt32, "leave out this many positions at the start of each game")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := o.settle(cmd); err != nil {
			return err
		}
		return withDB(cmd, o.db, store.ReadOnly, func(db *store.DB) error { return o.write(cmd, db) })
	}
	return cmd
}

func (o *dumpOptions) toStdout() bool { return o.out == "" || o.out == "-" }

// settle completes the job from the flags, and refuses those that do not go together.
func (o *dumpOptions) settle(cmd *cobra.Command) error {
	o.Format = cmp.Or(strings.ToLower(o.Format), transfer.FormatOf(o.out))
	o.Games = o.readFilter()
	o.Games.Limit, o.Games.ByIndex = o.first, true
	stdout, isFile := cmd.OutOrStdout().(*os.File)
	switch {
	case transfer.NamesOtherArchive(o.out):
		return usagef("--out %s: the archives that can be written are .gz and .zst", o.out)
	case o.Format == "":
		return usagef("--out %s: its extension names no format; give --format, one of %s", o.out, strings.Join(transfer.Formats(), ", "))
	case !slices.Contains(transfer.Formats(), o.Format):
		return usagef("the format is %q, want one of %s", o.Format, strings.Join(transfer.Formats(), ", "))
	case o.Format == transfer.PGN && (o.QuietOnly || o.ScoredOnly || o.SkipPlies > 0):
		return usagef("PGN holds whole games; to choose positions, give a --format such as epd")
	case o.toStdout() && wantsJSON(cmd):
		return usagef("--json needs --out, since both would go to standard output")
	case o.toStdout() && positions.Format(o.Format).IsBinary() && isFile && term.IsTerminal(int(stdout.Fd())):
		return usagef("%s is binary and would garble the terminal; give --out FILE or redirect the output", o.Format)
	}
	return nil
}

func (o *dumpOptions) write(cmd *cobra.Command, db *store.DB) error {
	if n, err := db.CountGames(cmd.Context(), o.Games); err != nil || n == 0 {
		return cmp.Or(err, errors.New(o.db+": no stored game fits; 'farsight status' lists the runs"))
	}
	var result transfer.Dumped
	err := writeOutput(cmd, o.out, func(w io.Writer) error {
		return transfer.Compress(w, o.out, func(w io.Writer) (err error) {
			result, err = o.Run(cmd.Context(), db, w)
			return err
		})
	})
	if err != nil {
		return err
	}
	if o.toStdout() {
		return nil
	}
	return printResult(cmd, result, func(w io.Writer) { fmt.Fprintf(w, "Wrote %v to %s, as %s.\n", result, o.out, o.Format) })
}
