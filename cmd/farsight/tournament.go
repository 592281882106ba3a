package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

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
up where it stopped, and a higher --games makes it longer. With --sprt, each pairing stops at its own verdict.
Of revisions of git, it also says what each gained over the one before, and names those that lost strength.`,
		Example: `  farsight tournament default material default,quiescence=false --nodes 500 --games 40 --anchor material=1000
  farsight tournament uci:./mine uci:glaurung uci:ethereal-chess --gauntlet --tc 10+0.1 --pgn games.pgn
  farsight tournament git:HEAD~3 git:HEAD~2 git:HEAD~1 git:HEAD --build make --engine ./mine`,
		Args: cobra.RangeArgs(2, maxPlayers),
	}
	var f tournamentFlags
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&f.gauntlet, "gauntlet", false, "only the first player meets the others")
	intFlag(cmd, &f.neighbours, "neighbours", 0, 1, maxPlayers, "players meet only if at most this far apart in the list")
	cmd.Flags().StringArrayVar(&f.anchors, "anchor", nil, "fix the scale by a `PLAYER=ELO`; several fix their mean (default: the mean of all is 0)")
	f.matchFlags = addMatchFlags(cmd, defaultPairingGames, "the most games for each pairing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer f.close()
		if err := f.read(cmd, args); err != nil {
			return err
		}
		summary, err := f.PlayTournament(cmd.Context())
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

func (f *tournamentFlags) read(cmd *cobra.Command, players []string) (err error) {
	switch {
	case f.gauntlet && f.neighbours > 0:
		return usagef("--gauntlet and --neighbours cannot go together")
	case f.gauntlet:
		f.Pairings = match.Gauntlet(len(players))
	default:
		f.Pairings = match.Neighbours(len(players), cmp.Or(f.neighbours, len(players)))
	}
	if err := f.matchFlags.read(cmd, players); err != nil {
		return err
	}
	if f.Anchors, err = match.ParseAnchors(f.anchors, f.Players, players); err != nil {
		return usagef("--anchor %w", err)
	}
	return nil
}
