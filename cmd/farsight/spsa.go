package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/spsa"
)

func spsaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "spsa [PLAYER]",
		Short: "Tune search parameters, weights, or any engine's options or constants, by play",
		Long: "Each step moves all parameters in random directions, and compares that player with its opposite: by a\n" +
			"pair of games, or by the moves that they choose in refereed positions. A last match decides whether the\n" +
			"change is kept. With no limit, each move gets 3000 nodes. Ctrl-C saves, and the same command resumes.\n\n" +
			"With --patch in place of a player, it tunes the constants that --only names in an engine's source. Each step builds\n" +
			"two copies of the current folder. Values that pass the last match are written into the source, and the old file is kept.",
		Example: `  farsight spsa default --only 'futility_*,tempo.*' --out tuned.txt
  farsight spsa uci:./engine --draft --out params.txt
  farsight spsa uci:./engine --params params.txt --tc 2+0.02 --time 8h --out tuned.txt
  farsight spsa --patch src/search.c --only 'Futility*,NullMargin' --build make --engine ./mine`,
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("patch") && len(args) == 0 {
				return nil
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
	}
	var config spsa.Config
	var dbPath, bookPath, referee, setPath string
	var proofGames int
	flags := cmd.Flags()
	flags.SortFlags = false
	fileFlag(cmd, &config.ParametersFile, "params", "", "a `FILE` of OpenBench's lines (name, type, value, min, max, c_end, r_end) or its digest, Fishtest's lines, or weather-factory's JSON (default: drafted)")
	flags.StringSliceVar(&config.Only, "only", nil, "tune only the parameters with these `NAMES`, in which * stands for any text")
	var source spsa.Source
	flags.StringArrayVar(&source.Patch, "patch", nil, "tune constants in this source `FILE`, or in FILE:FROM-TO; it can be repeated")
	markPaths(cmd, "patch", patchedFile)
	markOutput(cmd, "patch")
	build := addBuildFlags(cmd)
	flags.BoolVar(&source.DryRun, "dry-run", false, "with --patch, show the difference in place of writing it")
	draft := flags.Bool("draft", false, "write the lines of the player's parameters, as OpenBench takes them, and tune nothing; it replaces no file")
	flags.StringVar((*string)(&config.Objective), "objective", string(spsa.Games), "`HOW` a step compares: games or blunders")
	flags.StringVar((*string)(&config.Optimiser), "optimiser", string(spsa.Model), "`HOW` steps are used: model fits a curve to them all; classic is OpenBench's SPSA")
	limit := timeFlag(cmd, "time", 0, "how long to tune and prove, such as 90s or 8h (default: 10m, or no limit with --games)")
	intFlag(cmd, &config.Games, "games", 0, 1, maxMatchGames, "the most games of tuning; a step of either objective counts as two")
	intFlag(cmd, &proofGames, "proof-games", 0, 0, maxMatchGames, "games of the confirming match, beyond --time; 0 for no proof (default: as time allows, or half of --games)")
	matchLimitFlags(cmd)
	fileFlag(cmd, &bookPath, "openings", "", bookUsage+" (default: random ones)")
	flags.StringVar(&referee, "referee", "", "the `PLAYER` that judges blunders (default: Farsight, with four times the limit)")
	fileFlag(cmd, &setPath, "set", "", "take the positions for blunders from a `FILE` that 'horizon rate --set' has refereed")
	outputFlag(cmd, &config.Out, "out", "", "write the final values to this `FILE`, as --params reads them; in the file of --params, only the values change", "params")
	outputFlag(cmd, &config.WeightsOut, "weights-out", "", "write the player's final weights to this `FILE`")
	seedOfRunFlag(cmd, &config.Seed)
	dbFlag(cmd, &dbPath)
	threadsFlag(cmd, &config.Threads)
	connect := workersFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		config.Time = *limit
		if flags.Changed("proof-games") {
			config.ProofGames = &proofGames
		}
		isPatch := len(source.Patch) > 0
		switch {
		case isPatch && len(args) > 0:
			return usagef("with --patch the player is the engine that gets built, so name it with --engine")
		case !isPatch && (build.areGiven() || source.DryRun):
			return usagef("--build, --engine and --dry-run need --patch")
		case !isPatch:
			config.Player, err = parsePlayer(cmd, args[0])
		case !*draft:
			config.Player, err = build.readEngine("--patch")
		}
		if err != nil {
			return err
		}
		if isPatch {
			source.Build, source.Omit, config.Source = build.command, atomicfile.DatabaseFiles(dbPath), &source
		}
		if err := applyFlags(cmd, &config.Player, "nodes", "depth", "movetime", "tc"); err != nil {
			return err
		}
		switch {
		case flags.Changed("only") && len(config.Only) == 0:
			return usagef("--only names no parameter")
		case *draft:
			return writeDraft(cmd, config)
		case config.Out == "-" || config.WeightsOut == "-":
			return usagef("--out and --weights-out need the name of a file")
		}
		if referee != "" {
			config.Referee = new(player.Player)
			if *config.Referee, err = parseUnclocked(cmd, referee); err != nil {
				return err
			}
		}
		if config.Set, err = readRefereedSet(setPath); err != nil {
			return err
		}
		if err := config.Check(); err != nil {
			return usageError{err}
		}
		if config.Book, err = loadBook(cmd, bookPath); err != nil {
			return err
		}
		workers, err := connect()
		if err != nil {
			return err
		}
		if workers != nil {
			defer workers.Close()
			config.Workers = workers
		}
		return withDB(cmd, dbPath, store.Create, func(db *store.DB) error {
			config.DB = db
			result, err := spsa.Run(cmd.Context(), config)
			if result == nil {
				return err
			}
			return errors.Join(printResult(cmd, result, result.Print), err)
		})
	}
	return cmd
}

func writeDraft(cmd *cobra.Command, config spsa.Config) error {
	switch {
	case config.ParametersFile != "":
		return usagef("--draft writes a file for --params, so it reads none")
	case config.WeightsOut != "":
		return usagef("--draft tunes nothing, so it writes no weights")
	}
	var parameters []player.Parameter
	var err error
	if config.Source != nil {
		parameters, err = config.Source.Draft(config.Only...)
	} else {
		parameters, err = spsa.Draft(cmd.Context(), config.Player, config.Only...)
	}
	if err != nil {
		return err
	}
	lines := spsa.Lines(parameters)
	if config.Out != "" && config.Out != "-" {
		if err := lines.WriteDraft(config.Out); err != nil || !wantsJSON(cmd) {
			return err
		}
	}
	return printResult(cmd, map[string]any{"parameters": lines.Values()}, func(w io.Writer) {
		_ = lines.Write(w) // the flush fails too
		if file, ok := cmd.OutOrStdout().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
			fmt.Fprintln(w) // for the prompt's sake
		}
	})
}

// readRefereedSet returns nil for an empty path.
func readRefereedSet(path string) (*horizon.Set, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return horizon.ReadSet(file, path)
}
