package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
)

const (
	defaultPairingGames = 100
	maxPlayers          = 256
)

func tournamentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tournament PLAYER PLAYER...",
		Short: "Play a round robin or a gauntlet, and rate the players",
		Long: `Let every two players play a match, and fit one rating for each to all the games together.

Players and limits are those of 'farsight match'. With --pgn or --db, the same command takes the tournament
up where it stopped, and a higher --games makes it longer. With --sprt, each pairing stops at its own verdict.`,
		Example: `  farsight tournament default material default,quiescence=false --nodes 500 --games 40 --anchor material=1000
  farsight tournament uci:./mine uci:glaurung uci:ethereal-chess --gauntlet --tc 10+0.1 --pgn games.pgn`,
		Args: cobra.RangeArgs(2, maxPlayers),
	}
	var f tournamentFlags
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&f.gauntlet, "gauntlet", false, "only the first player meets the others")
	intFlag(cmd, &f.neighbours, "neighbours", 0, 1, maxPlayers, "players meet only if at most this far apart in the list")
	cmd.Flags().StringArrayVar(&f.anchors, "anchor", nil, "fix the scale by a `PLAYER=ELO`; several fix their mean (default: the mean of all is 0)")
	f.matchFlags = addMatchFlags(cmd, defaultPairingGames, "the most games for each pairing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		plan, err := f.plan(cmd, args)
		if err != nil {
			return err
		}
		summary, err := plan.Play(cmd.Context(), newMeter(cmd))
		if summary.Standings == nil {
			return err
		}
		return errors.Join(err, printResult(cmd, summary, summary.Print))
	}
	return cmd
}

type tournamentFlags struct {
	*matchFlags
	gauntlet   bool
	neighbours int
	anchors    []string
}

// plan checks the flags and loads what they name.
func (f *tournamentFlags) plan(cmd *cobra.Command, texts []string) (plan match.TournamentPlan, err error) {
	if err := cmp.Or(f.readRules(cmd), f.readTest(cmd)); err != nil {
		return plan, err
	}
	plan = match.TournamentPlan{
		Games: f.Config.Games, Rules: f.Config.Rules, SPRT: f.Config.SPRT, Threads: f.Config.Threads,
		Pairings: match.Neighbours(len(texts), cmp.Or(f.neighbours, len(texts))),
		PGN:      f.PGN, DatabasePath: f.DatabasePath, SeedGiven: cmd.Flags().Changed("seed"),
	}
	if f.gauntlet && f.neighbours > 0 {
		return plan, usagef("--gauntlet and --neighbours cannot go together")
	} else if f.gauntlet {
		plan.Pairings = match.Gauntlet(len(texts))
	}
	if plan.Players, err = readPlayers(cmd, texts); err != nil {
		return plan, err
	}
	if plan.Anchors, err = match.ParseAnchors(f.anchors, plan.Players, texts); err != nil {
		return plan, usagef("--anchor %w", err)
	}
	err = f.readOpenings(cmd, plan.Games*len(plan.Pairings))
	plan.Openings = selfplay.Openings{Book: f.book, Seed: f.Seed}
	return plan, err
}
