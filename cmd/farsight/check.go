package main

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/analysis"
	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/uci"
)

const checkTime = 30 * time.Second

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check PLAYER",
		Short: "Look for bugs in an engine",
		Long: `Look for the bugs that are slow to find in play: an evaluation that differs with the colours swapped,
illegal moves, crashes on long games or many moves, limits that are ignored, scores with the wrong view
or scale, and losses on time. Each fault comes with the commands of the smallest case found that shows it.
The exit status is 1 if there is a fault.

With --replay, the engine is taken through one game instead, under the limit in PLAYER. A match prints
that command for each game that an engine loses by a fault.`,
		Example: "  farsight check uci:./my-engine\n  farsight check git: --build make --engine ./mine --time 10s",
		Args:    cobra.ExactArgs(1),
	}
	var options analysis.CheckOptions
	budget := timeFlag(cmd, "time", checkTime, "how long to look; the fixed tests may take a few seconds more")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1, "the `SEED` of the random positions")
	replay := cmd.Flags().String("replay", "", "replay this `GAME`, written as after UCI's \"position\", to the side that is to move at its end")
	var openingPlies int
	intFlag(cmd, &openingPlies, "opening-plies", 0, 0, math.MaxInt, "how many of the replayed game's moves were given, and not searched")
	build := addBuildFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var game *board.Game
		var err error
		if cmd.Flags().Changed("replay") {
			if game, err = uci.ParseGame(*replay); err != nil {
				return usagef("--replay: %w", err)
			}
			if name := firstChanged(cmd, "time", "seed"); name != "" {
				return usagef("--%s does not apply to --replay", name)
			}
		} else if cmd.Flags().Changed("opening-plies") {
			return usagef("--opening-plies needs --replay")
		}
		if build.areGiven() && !player.IsRevision(args[0]) {
			return usagef("--build and --engine need a player such as git: or git:HEAD")
		}
		players := make([]player.Player, 1)
		if players[0], err = build.parsePlayer(cmd, args[0]); err != nil {
			return err
		}
		release, err := player.BuildRevisions(cmd.Context(), player.Recipe{Build: build.command, Copies: 1}, players)
		if err != nil {
			return err
		}
		defer release()

		var result *analysis.CheckResult
		if game != nil {
			result, err = analysis.Replay(cmd.Context(), players[0], game, openingPlies)
		} else {
			options.Time = *budget
			result, err = analysis.Check(cmd.Context(), players[0], options)
		}
		if err != nil && len(result.Faults) == 0 {
			return err
		}
		if err == nil && len(result.Faults) > 0 {
			err = fmt.Errorf("found %s", report.Counted(len(result.Faults), "fault"))
		}
		return errors.Join(err, printResult(cmd, result, result.Print))
	}
	return cmd
}
