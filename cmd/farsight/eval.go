package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/view/texttable"
)

func init() { commands = append(commands, evalCommand) }

func evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "eval FEN",
		Short:   "Explain a position's static score by group and term",
		Long:    "Explain a position's static score, in centipawns for White. The parts add up to it exactly.",
		Example: `  farsight eval "r1bqk2r/pppp1ppp/2n2n2/1B2p1B1/1b2P3/2NP1N2/PPP2PPP/R2QK2R b KQkq - 2 6"`,
		Args:    cobra.MinimumNArgs(1),
	}
	name := cmd.Flags().String("weights", "default", "the `WEIGHTS`: a file, default, material or zero")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := parsePosition(args)
		if err != nil {
			return err
		}
		weights, err := eval.Load(*name)
		if err != nil {
			return err
		}
		explanation := eval.Explain(weights, &p)
		var order []string
		groups := map[string]int{}
		for _, term := range eval.Terms() {
			order, groups[term.Group] = append(order, term.Group), 0
		}
		for _, part := range explanation.Parts {
			groups[part.Group] += part.Centipawns
		}
		result := struct {
			Score  eval.Score     `json:"score"`
			Phase  int            `json:"phase"`
			Groups map[string]int `json:"groups"`
			Terms  []eval.Part    `json:"terms"`
		}{explanation.Score, explanation.Phase, groups, explanation.Parts}

		return report(cmd, result, func(w io.Writer) {
			table := texttable.New("<group and term", "group", "term", "<meaning")
			for _, group := range append(slices.Compact(order), "rounding") {
				table.Add(group, fmt.Sprintf("%+d", groups[group]))
				for _, part := range explanation.Parts {
					if part.Group == group && part.Term != group {
						table.Add("  "+part.Term, "", fmt.Sprintf("%+d", part.Centipawns), part.Meaning)
					}
				}
			}
			table.Add("score", fmt.Sprintf("%+d", int(result.Score)), "", fmt.Sprintf("Centipawns for White, at phase %d of %d", result.Phase, eval.MaxPhase))
			fmt.Fprintf(w, "%s%v to move\n\n", p.Diagram(), p.Turn())
			table.Write(w, "")
		})
	}
	return cmd
}
