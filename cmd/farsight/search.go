package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

func init() { commands = append(commands, searchCommand) }

const searchNodes = 1_000_000

func searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "search FEN",
		Short:   "Find the best move in a position",
		Long:    "Find the best move in a position. Scores are for White. Ctrl-C gives the best move so far.",
		Example: "  farsight search startpos --depth 12\n" + `  farsight search "4k3/8/2p5/3p4/8/8/8/3QK3 w - -" --weights material --depth 1 --quiescence=false`,
		Args:    cobra.MinimumNArgs(1),
	}
	readPlayer := playerFlags(cmd, search.Limit{Nodes: searchNodes})
	moveTime := cmd.Flags().Duration("time", 0, "how long to search, such as 500ms or 10s")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := parsePosition(args)
		if err != nil {
			return err
		}
		spec, err := readPlayer()
		if err != nil {
			return err
		}
		if spec.TimeControl != (selfplay.TimeControl{}) {
			return usagef("search has no clock; give --time, --nodes or --depth")
		}
		if cmd.Flags().Changed("time") {
			if *moveTime <= 0 {
				return usagef("--time is %v, want a positive time such as 500ms", *moveTime)
			}
			if spec.Limit.Time = *moveTime; spec.Limit.Nodes == searchNodes && !cmd.Flags().Changed("nodes") {
				spec.Limit.Nodes = 0
			}
		}
		return runSearch(cmd, spec, p)
	}
	return cmd
}

func runSearch(cmd *cobra.Command, spec player.Spec, p board.Position) error {
	searcher, err := spec.New(cmd.Context())
	if err != nil {
		return err
	}
	defer player.Close(searcher)
	forWhite := func(s eval.Score) eval.Score {
		if s == eval.NoScore {
			return s
		}
		return s * eval.Score(p.Turn().Sign())
	}
	request := search.Request{Limit: spec.Limit}
	if !wantsJSON(cmd) {
		request.Progress = func(r search.Result) {
			notef(cmd, "depth %2d %7v %10d nodes  %s", r.Depth, forWhite(r.Score), r.Nodes, p.LineSAN(r.PV))
		}
	}
	game := board.NewGame(p)
	found, err := searcher.Search(cmd.Context(), game, request)
	if err != nil {
		return err
	}
	result := struct {
		Move board.Move `json:"move"`
		jsonScore
		PV      []board.Move `json:"pv"`
		Depth   int          `json:"depth"`
		Nodes   int64        `json:"nodes"`
		Seconds float64      `json:"seconds"`
	}{found.Move, newJSONScore(forWhite(found.Score)), append([]board.Move{}, found.PV...), found.Depth, found.Nodes, found.Time.Seconds()}
	return report(cmd, result, func(w io.Writer) {
		if found.Move == board.NoMove {
			outcome, ending := game.Outcome()
			fmt.Fprintf(w, "No move: %s, %v\n", ending, outcome)
			return
		}
		fmt.Fprintf(w, "move   %s (%v)\nscore  %v for White\nline   %s\n", p.SAN(found.Move), found.Move, forWhite(found.Score), p.LineSAN(found.PV))
		fmt.Fprintf(w, "depth  %d, %d nodes in %v\n", found.Depth, found.Nodes, found.Time.Round(time.Millisecond))
	})
}
