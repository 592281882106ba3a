package main

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"

	"github.com/farsight/farsight/search"
)

func horizonListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List stored findings as a table, JSON, CSV, EPD or PGN",
		Long:  "List stored findings, first those that fool their subject. A RANGE is 3, 3-5, 3- or -5.\nSeveral values of one flag mean any of them.",
		Example: "  farsight horizon list --motif fork,delay --phase endgame --sort loss --limit 20\n" +
			"  farsight horizon list --loss 0.3 --reveal-depth 4-6 --out puzzles.pgn",
		Args: cobra.NoArgs,
	}
	var dbPath, format, out string
	dbFlag(cmd, &dbPath)
	readFilter := findingFlags(cmd)
	cmd.Flags().StringVar(&format, "format", "", "the `FORMAT`: table, json, csv, epd or pgn (default: by the name of --out, or else table)")
	outputFlag(cmd, &out, "out", "", "write to a `FILE`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		listing := horizon.Listing{Filter: readFilter(), DBPath: dbPath}
		if listing.Format, err = chooseFindingFormat(cmd, strings.ToLower(format), out); err != nil {
			return err
		}
		if loss := listing.Filter.Loss; loss != nil && loss.Low > 1 {
			return usagef("--loss is a share of expected score, from 0.1 to 1, not centipawns")
		}
		return withDB(cmd, dbPath, store.ReadOnly, func(db *store.DB) error {
			return writeOutput(cmd, out, func(w io.Writer) error { return listing.Write(cmd.Context(), db, w) })
		})
	}
	return cmd
}

func chooseFindingFormat(cmd *cobra.Command, format, out string) (string, error) {
	ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(out), "."))
	switch {
	case format != "" && !slices.Contains(horizon.ListFormats(), format):
		return "", usagef("--format is %q, want table, json, csv, epd or pgn", format)
	case wantsJSON(cmd) && format != "" && format != "json":
		return "", usagef("--json and --format %s do not go together", format)
	case wantsJSON(cmd):
		return "json", nil
	case format == "" && slices.Contains(horizon.ListFormats(), ending):
		return ending, nil
	}
	return format, nil
}

func findingFlags(cmd *cobra.Command) func() store.FindingFilter {
	f := store.FindingFilter{Order: "fooled"}
	var run, game, rate int
	flags := cmd.Flags()
	namesFlag(cmd, &f.Motifs, "motif", horizon.Motifs())
	namesFlag(cmd, &f.Causes, "cause", horizon.Causes())
	namesFlag(cmd, &f.Techniques, "technique", strings.Split(search.Pruning.String(), "+"))
	namesFlag(cmd, &f.Classes, "class", horizon.Classes())
	namesFlag(cmd, &f.Cures, "cure", horizon.Cures())
	namesFlag(cmd, &f.Stages, "phase", horizon.Stages())
	rangeFlag(cmd, &f.Loss, "loss", true, "only findings that give up this `RANGE` of expected score; one number is the least")
	rangeFlag(cmd, &f.RevealDepth, "reveal-depth", false, "only findings revealed in this `RANGE` of depths")
	rangeFlag(cmd, &f.Generation, "generation", false, "only findings from this `RANGE` of generations")
	flags.Func("material", "only this `PATTERN` of pieces, either side first, in the order KQRBNP, such as KRPvKR or 'KR*vKR*'", func(text string) (err error) {
		f.Material, err = horizon.ParseMaterial(text)
		return err
	})
	flags.StringVar(&f.Player, "player", "", "only moves made in a game by a player whose name has `TEXT`, or its words in any order")
	flags.StringVar(&f.Subject, "subject", "", "only subjects whose name contains `TEXT`")
	readFooled, readInGame := fooledFlag(cmd), eitherFlag(cmd, "in-game", "moves that were played in their game")
	intFlag(cmd, &run, "run", 0, 1, math.MaxInt32, "only findings from this run")
	intFlag(cmd, &game, "game", 0, 1, math.MaxInt, "only findings from this game")
	intFlag(cmd, &rate, "rate", 0, 1, math.MaxInt, "only the blunders that this stored rate counted")
	flags.Func("sort", "the `ORDER`: "+strings.Join(store.FindingOrders(), ", ")+" (default fooled)", func(text string) error {
		f.Order = text
		return oneOf(text, store.FindingOrders())
	})
	flags.BoolVar(&f.Reverse, "reverse", false, "turn the order round")
	intFlag(cmd, &f.Limit, "limit", 0, 1, math.MaxInt32, "at most this many findings")
	return func() store.FindingFilter {
		f.Run, f.Game, f.Rate = int64(run), int64(game), int64(rate)
		f.Fooled, f.InGame = readFooled(), readInGame()
		return f
	}
}

func fooledFlag(cmd *cobra.Command) func() *bool {
	return eitherFlag(cmd, "fooled", "moves that the subject plays when it is asked afresh")
}

// eitherFlag adds a flag that chooses some findings, or the others. Left out, it reads as nil.
func eitherFlag(cmd *cobra.Command, name, what string) func() *bool {
	value := cmd.Flags().Bool(name, false, fmt.Sprintf("only %s; --%s=false gives the others", what, name))
	return func() *bool {
		if cmd.Flags().Changed(name) {
			return value
		}
		return nil
	}
}

func oneOf(name string, known []string) error {
	if !slices.Contains(known, name) {
		return fmt.Errorf("choose from %s", strings.Join(known, ", "))
	}
	return nil
}

// namesFlag adds a flag that takes a list of known names.
func namesFlag[T ~string](cmd *cobra.Command, chosen *[]string, name string, values []T) {
	known := make([]string, len(values))
	for i, value := range values {
		known[i] = string(value)
	}
	cmd.Flags().Func(name, "only findings with one of these `NAMES`: "+strings.Join(known, ", "), func(text string) error {
		for word := range strings.SplitSeq(strings.ToLower(text), ",") {
			word = strings.TrimSpace(word)
			isSwitch := name == "technique" && strings.Contains(word, "=") // as --switch names it
			if err := oneOf(word, known); err != nil && !isSwitch {
				return err
			}
			*chosen = append(*chosen, word)
		}
		return nil
	})
}

// rangeFlag adds a flag that takes N, N-M, N- or -M. With orMore, N means N-.
func rangeFlag(cmd *cobra.Command, value **store.Range, name string, orMore bool, usage string) {
	cmd.Flags().Func(name, usage, func(text string) (err error) {
		*value, err = horizon.ParseRange(text, orMore)
		return err
	})
}
