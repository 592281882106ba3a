package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
)

func matchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "match A B",
		Short: "Play two sides against each other and measure the Elo difference",
		Long: `Play each opening twice, with the colours swapped, and give A's Elo over B with its 95% interval.

A side is a weights file, default, material, zero or uci:COMMAND, followed by any of these after commas:
  any side   name=  nodes=  depth=  movetime=  tc=  hash=  threads=
  weights    quiescence=false  null-move=false  off=pruning  algo=
  engines    option.NAME=VALUE  timeout=  dir=
A side's own limit replaces that of the match. With no limit at all, each move gets 3000 nodes, or
the same time for both sides if one is another engine. With --pgn or --db, the same command resumes.

In an engine's repository, git:REVISION is a side too, and git: stands for the files as they are now.
Each is built in a copy, by --build, and run as --engine. The result ends with lines for a commit message.`,
		Example: `  farsight match weights.json default --sprt 0,15
  farsight match git: git:HEAD --build make --engine ./mine --sprt 0,5
  farsight match default "uci:stockfish,option.Skill Level=3" --tc 5+0.05 --games 100 --pgn games.pgn`,
		Args: cobra.ExactArgs(2),
	}
	flags := addMatchFlags(cmd, defaultMatchGames, "the most games to play")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer flags.close()
		if err := flags.read(cmd, args); err != nil {
			return err
		}
		summary, err := flags.PlayMatch(cmd.Context())
		if summary.Games == 0 {
			return err
		}
		return errors.Join(err, printResult(cmd, summary, summary.Print))
	}
	return cmd
}

const (
	defaultMatchGames = 400
	defaultSPRTGames  = 2000
	maxMatchGames     = 1 << 30
	maxRulePlies      = 100_000
)

// matchFlags holds the flags of match, as far as possible in the plan itself.
type matchFlags struct {
	match.Plan
	usualGames          int
	book                string
	bounds, model       string
	test                match.SPRT
	adjudicate          bool
	winScore, drawScore int
	build               *buildFlags
	releaseBuilds       func()
}

func addMatchFlags(cmd *cobra.Command, usualGames int, gamesUsage string) *matchFlags {
	f, flags := &matchFlags{usualGames: usualGames}, cmd.Flags()
	flags.SortFlags = false
	intFlag(cmd, &f.Games, "games", 0, 1, maxMatchGames,
		fmt.Sprintf("%s (default %d, or %d with --sprt)", gamesUsage, usualGames, defaultSPRTGames))
	matchLimitFlags(cmd)
	f.build = addBuildFlags(cmd)
	fileFlag(cmd, &f.book, "openings", "", bookUsage+" (default: random moves, screened for balance)")
	seedOfRunFlag(cmd, &f.Seed)
	threadsFlag(cmd, &f.Threads)
	outputFlag(cmd, &f.PGN, "pgn", "", "add the games to this `FILE`")
	outputFlag(cmd, &f.Log, "log", "", "add all UCI traffic to this `FILE`")
	databaseFlag(cmd, &f.DatabasePath, "", "record the "+cmd.Name()+" and its games in this database `FILE`")

	flags.StringVar(&f.bounds, "sprt", "", "stop once an SPRT decides between `ELO0,ELO1`, which are logistic Elo unless --sprt-model says otherwise")
	flags.StringVar(&f.model, "sprt-model", string(match.Logistic), "the Elo `MODEL` of those bounds: logistic or normalised")
	flags.Float64Var(&f.test.Alpha, "alpha", 0.05, "the SPRT's `CHANCE` of accepting ELO1 when ELO0 is true")
	flags.Float64Var(&f.test.Beta, "beta", 0.05, "the SPRT's `CHANCE` of accepting ELO0 when ELO1 is true")

	rules, usual := &f.Rules, selfplay.DefaultRules()
	flags.BoolVar(&f.adjudicate, "adjudicate", true, "end plain wins and draws early; --adjudicate=false plays them out")
	intFlag(cmd, &f.winScore, "win-score", int(usual.WinScore), 1, int(eval.MaxCentipawns), "a win needs a lead of this many centipawns")
	intFlag(cmd, &rules.WinPlies, "win-plies", usual.WinPlies, 0, maxRulePlies, "for this many plies in a row; 0 for never")
	intFlag(cmd, &f.drawScore, "draw-score", int(usual.DrawScore), 0, int(eval.MaxCentipawns), "a draw needs scores within this many centipawns of zero")
	intFlag(cmd, &rules.DrawPlies, "draw-plies", usual.DrawPlies, 0, maxRulePlies, "for this many plies in a row; 0 for never")
	intFlag(cmd, &rules.DrawAfter, "draw-after", usual.DrawAfter, 0, maxRulePlies, "in a game of at least this many plies")
	intFlag(cmd, &rules.MaxPlies, "max-plies", usual.MaxPlies, 0, maxRulePlies, "draw any game of this length; 0 for never")
	flags.DurationVar(&rules.TimeMargin, "time-margin", usual.TimeMargin, "the `TIME` by which a side may overstep its clock")
	flags.BoolVar(&f.AllowFaults, "allow-faults", false, "count any number of crashes, stalls, illegal moves and flag falls as losses")
	return f
}

// read checks the flags, and completes the plan with what they and the players' texts name.
func (f *matchFlags) read(cmd *cobra.Command, players []string) (err error) {
	if err := cmp.Or(f.readRules(cmd), f.readTest(cmd)); err != nil {
		return err
	}
	if f.Players, err = f.readPlayers(cmd, players); err != nil {
		return err
	}
	if f.Book, err = loadBook(cmd, f.book); err != nil {
		return err
	}
	recipe := player.Recipe{Build: f.build.command, Copies: f.Threads, Omit: []string{f.PGN, f.Log}}
	if f.releaseBuilds, err = player.BuildRevisions(cmd.Context(), recipe, f.Players); err != nil {
		return err
	}
	return f.SettleLimits(cmd.Context())
}

func (f *matchFlags) close() {
	if f.releaseBuilds != nil {
		f.releaseBuilds()
	}
}

func (f *matchFlags) readRules(cmd *cobra.Command) error {
	rules := &f.Rules
	rules.WinScore, rules.DrawScore = eval.Score(f.winScore), eval.Score(f.drawScore)
	if !f.adjudicate {
		rules.WinPlies, rules.DrawPlies = 0, 0
		if !cmd.Flags().Changed("max-plies") {
			rules.MaxPlies = 0
		}
	}
	switch {
	case rules.TimeMargin < 0:
		return usagef("--time-margin is negative")
	case f.Log == "-":
		return usagef("--log needs a file, since the result goes to standard output")
	case f.PGN == "-":
		return usagef("--pgn needs a file, since the result goes to standard output")
	}
	return nil
}

func (f *matchFlags) readTest(cmd *cobra.Command) error {
	games, changed := f.usualGames, cmd.Flags().Changed
	if changed("sprt") {
		if err := f.parseTest(); err != nil {
			return err
		}
		games, f.SPRT = defaultSPRTGames, &f.test
	} else if changed("sprt-model") || changed("alpha") || changed("beta") {
		return usagef("--sprt-model, --alpha and --beta need --sprt")
	}
	if !changed("games") {
		f.Games = games
	} else if f.Games%2 == 1 {
		f.Games++
		warnf(cmd, "games come in pairs, so %d will be played", f.Games)
	}
	return nil
}

func (f *matchFlags) parseTest() error {
	low, high, _ := strings.Cut(strings.Trim(f.bounds, "[] "), ",")
	var badLow, badHigh error
	f.test.Elo0, badLow = strconv.ParseFloat(strings.TrimSpace(low), 64)
	f.test.Elo1, badHigh = strconv.ParseFloat(strings.TrimSpace(high), 64)
	f.test.Model = match.Model(strings.Replace(f.model, "ized", "ised", 1))
	err := f.test.Validate()
	switch {
	case badLow != nil || badHigh != nil:
		return usagef("--sprt is %q, want two numbers such as 0,15", f.bounds)
	case f.test.Alpha == 0 || f.test.Beta == 0:
		return usagef("--alpha and --beta must be above 0")
	case err != nil:
		return usageError{err}
	}
	return nil
}

// readPlayers parses players, and gives the limit of the flags to those without their own.
func (f *matchFlags) readPlayers(cmd *cobra.Command, texts []string) (players []player.Player, err error) {
	var shared player.Player
	if err := applyFlags(cmd, &shared, "nodes", "depth", "movetime", "tc"); err != nil {
		return nil, err
	}
	if f.build.areGiven() && !slices.ContainsFunc(texts, player.IsRevision) {
		return nil, usagef("--build and --engine are for players such as git: and git:HEAD")
	}
	for _, text := range texts {
		spec, err := f.build.parsePlayer(cmd, text)
		if err != nil {
			return nil, err
		}
		if !spec.HasLimit() {
			spec.Limit, spec.TimeControl = shared.Limit, shared.TimeControl
		}
		players = append(players, spec)
	}
	return players, nil
}
