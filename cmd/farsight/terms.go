package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval/formula/emit"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/export"
	"github.com/farsight/farsight/tuning/suggest"
	"github.com/farsight/farsight/tuning/terms"
)

const suggestTime, suggestTerms, mostSuggested = 3 * time.Minute, 10, 50

func termsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "terms",
		Short:   "Check, find and translate terms that are written as formulas",
		Long:    "A terms file states ideas for the evaluation as formulas over sets of squares. 'farsight tune --with' weighs them.",
		Example: "  farsight terms check mine.toml --fen startpos\n  farsight terms suggest --out ideas.toml",
	}
	cmd.AddCommand(termsCheckCommand(), termsSuggestCommand(), termsEmitCommand())
	return cmd
}

// withSource opens the database for a source that names no files.
func withSource(cmd *cobra.Command, source *dataset.Source, dbPath string, use func() error) error {
	if len(source.Files) > 0 && cmd.Flags().Changed("db") {
		return usagef("give files or --db, not both")
	} else if len(source.Files) > 0 {
		return use()
	}
	return withDB(cmd, dbPath, store.ReadOnly, func(db *store.DB) error {
		source.DB = db
		return use()
	})
}

func termsCheckCommand() *cobra.Command {
	var dbPath string
	cmd := &cobra.Command{
		Use:   "check FILE [DATA...]",
		Short: "Say what is wrong with a terms file, and what its terms count",
		Long: "Name each fault of a terms file by line and column. With --fen, give each term's counts and draw its squares.\n" +
			"With --db, or files of positions or games, say how often each term occurs and which existing one it repeats.\n" +
			"Those figures come from a sample of at most 100,000 positions.",
		Example: "  farsight terms check mine.toml --fen \"4k3/8/8/8/8/8/8/4RK2 b - -\"\n  farsight terms check mine.toml --db farsight.db",
		Args:    cobra.MinimumNArgs(1),
	}
	fen := cmd.Flags().String("fen", "", "a position to count in, as a `FEN` or startpos")
	from := weightsFlag(cmd, new(string), "from", "default", "the `WEIGHTS` whose terms a new one might repeat")
	databaseFlag(cmd, &dbPath, "farsight.db", "take the games of this database `FILE` as data")
	readSource := sourceFlags(cmd)
	var threads int
	threadsFlag(cmd, &threads)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		job := terms.Check{Path: args[0], Threads: threads}
		if cmd.Flags().Changed("fen") {
			p, err := parsePosition([]string{*fen})
			if err != nil {
				return err
			}
			job.Position = &p
		}
		check := func() error { return reporter(cmd)(job.Run(cmd.Context())) }
		if len(args) == 1 && firstChanged(cmd, "db", "run", "last", "from") == "" {
			return check()
		}
		source, err := readSource(args[1:])
		if err != nil {
			return err
		}
		if job.From, err = loadWeights(cmd, *from); err != nil {
			return err
		}
		job.Data = &source
		return withSource(cmd, job.Data, dbPath, check)
	}
	return cmd
}

func termsSuggestCommand() *cobra.Command {
	job := suggest.Job{Method: dataset.Texel}
	var dbPath string
	cmd := &cobra.Command{
		Use:   "suggest [FILE...]",
		Short: "Search for short formulas that explain what the weights get wrong",
		Long: "Search the positions or games in the files, or the games in the database if none is named. Simple formulas are\n" +
			"preferred, those that repeat a known term are dropped, and the rest must lower the loss on games that were\n" +
			"not searched. The terms file is written after each round; give it as --with to search on from there.",
		Example: "  farsight terms suggest --db farsight.db --from weights.json --time 3m --out ideas.toml",
	}
	flags := cmd.Flags()
	dbFlag(cmd, &dbPath)
	readSource := sourceFlags(cmd)
	from := weightsFlag(cmd, new(string), "from", "default", "the `WEIGHTS` to improve on; a term that is all zero there counts as unknown")
	readTerms := withFlag(cmd, "whose terms count as known")
	flags.BoolVar(&job.Findings, "findings", false, "search the database's horizon findings, in place of all positions")
	flags.Var(&job.Method, "method", "texel takes each search's score as it is; horizon corrects it by what followed in the game")
	flags.Float64Var(&job.Blend, "blend", 1, "the search score's `SHARE` of the label; 0 leaves the result alone")
	limit := timeFlag(cmd, "time", suggestTime, "about how long to search; a longer time also takes more of the positions")
	intFlag(cmd, &job.Most, "top", suggestTerms, 1, mostSuggested, "the most terms to suggest")
	outputFlag(cmd, &job.Out, "out", "", "the terms `FILE` to write (default: suggested.toml, or suggested-2.toml if that exists, and so on)")
	threadsFlag(cmd, &job.Threads)
	cmd.RunE = func(cmd *cobra.Command, files []string) (err error) {
		switch {
		case job.Findings && (len(files) > 0 || firstChanged(cmd, "run", "last", "method", "blend") != ""):
			return usagef("--findings takes all those of the database, and cannot go with files, --run, --last, --method or --blend")
		case !(job.Blend >= 0 && job.Blend <= 1):
			return usagef("--blend is %v, want a number from 0 to 1", job.Blend)
		case job.Out == "-":
			return usagef("--out needs the name of a file")
		}
		if job.Source, err = readSource(files); err != nil {
			return err
		}
		if job.From, err = loadWith(cmd, *from, readTerms); err != nil {
			return err
		}
		job.Time, job.Out = *limit, cmp.Or(job.Out, atomicfile.Unused("suggested", ".toml"))
		if err := atomicfile.Check(job.Out); err != nil {
			return err
		}
		return withSource(cmd, &job.Source, dbPath, func() error {
			result, err := job.Run(cmd.Context())
			if result == nil {
				return err
			}
			return errors.Join(printResult(cmd, result, result.Print), err)
		})
	}
	return cmd
}

func termsEmitCommand() *cobra.Command {
	var out string
	known := strings.Join(emit.Languages(), ", ")
	cmd := &cobra.Command{
		Use:     "emit FILE",
		Short:   "Write the terms of a file as bitboard code",
		Long:    "Write a function for each term of a file, with the few helpers that it needs. 'farsight export' writes their weights.",
		Example: "  farsight terms emit mine.toml --language rust --terms rook_facing_king",
		Args:    cobra.ExactArgs(1),
	}
	named := cmd.Flags().String("language", "", "the `LANGUAGE`: "+known+" (default: by the ending of --out, or else c)")
	only := cmd.Flags().StringSlice("terms", nil, "only these terms, as `NAME,...`")
	outputFlag(cmd, &out, "out", "", "the `FILE` for the source (default: standard output)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		language := cmp.Or(export.Language(*named), *named, export.LanguageOf(out), "c")
		if language == "cpp" { // which takes the C as it is
			language = "c"
		}
		if !slices.Contains(emit.Languages(), language) {
			return usagef("the language is %q, want one of %s", language, known)
		}
		result, err := terms.Emit(args[0], language, *only)
		if err != nil {
			return err
		}
		if out == "" || out == "-" {
			return printResult(cmd, result, func(w io.Writer) { fmt.Fprint(w, result.Source) })
		}
		if err := atomicfile.WriteBytes(out, []byte(result.Source)); err != nil {
			return err
		}
		return printResult(cmd, result, func(w io.Writer) { fmt.Fprintln(w, "The source is in", out) })
	}
	return cmd
}
