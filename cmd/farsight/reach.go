package main

import (
	"github.com/spf13/cobra"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/lab"
)

func reachCommand() *cobra.Command {
	var problem lab.ReachProblem
	var from, to, heuristicName string
	cmd := &cobra.Command{
		Use:   "reach FEN --from SQUARE --to SQUARE",
		Short: "Find a piece's shortest way to a square, by A*",
		Long: "Reach finds the fewest moves that bring one piece to a square while all others stand still, and\n" +
			"counts the squares that A* and breadth-first search expand. Only the last move may capture.",
		Example: "  farsight reach startpos --from b1 --to e5 --safe",
		Args:    cobra.MinimumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&from, "from", "", "the `SQUARE` of the piece")
	flags.StringVar(&to, "to", "", "the `SQUARE` to reach")
	flags.BoolVar(&problem.Safe, "safe", false, "keep off the squares that the enemy attacks")
	flags.StringVar(&heuristicName, "heuristic", "geometry", "the guess of the moves left, by `NAME`: geometry, constant or distance")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		heuristic, err := lab.ParseHeuristic(heuristicName)
		if err != nil {
			return usageError{err}
		}
		if from == "" || to == "" {
			return usagef("name the piece and its goal, as in --from b1 --to e5")
		}
		if problem.From, err = board.ParseSquare(from); err != nil {
			return usagef("--from: %v", err)
		}
		if problem.To, err = board.ParseSquare(to); err != nil {
			return usagef("--to: %v", err)
		}
		if problem.Position, err = parsePosition(args); err != nil {
			return err
		}
		return reporter(cmd)(problem.Compare(heuristic))
	}
	return cmd
}
