package main

import (
	"fmt"
	"io"
	"math"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/uci"
)

const (
	tenths = 10
	z95    = 1.96
)

// tenth sums up the positions whose stated chance of a win lies in one tenth of its range.
type tenth struct {
	positions               float64
	statedWins, statedDraws float64
	wins, draws             float64
	// squares adds up each game's squared surplus of wins. A game, not a position, is a trial.
	squares float64
}

func check(model *uci.WDL, games [][]sample) (all [tenths]tenth) {
	for _, game := range games {
		var surplus [tenths]float64
		for _, s := range game {
			win, loss := model.Odds(s.score, s.traits).Chances()
			i := min(int(win*tenths), tenths-1)
			t := &all[i]
			t.positions, t.statedWins, t.statedDraws = t.positions+1, t.statedWins+win, t.statedDraws+1-win-loss
			surplus[i] -= win
			switch s.outcome {
			case won:
				t.wins++
				surplus[i]++
			case drawn:
				t.draws++
			}
		}
		for i, s := range surplus {
			all[i].squares += s * s
		}
	}
	return all
}

// printCheck sets what a model states beside what happened.
func printCheck(w io.Writer, model *uci.WDL, games [][]sample) {
	table := report.NewTable("<Chance of a win", "Positions", "Wins stated", "Wins seen", "±", "Draws stated", "Draws seen")
	var positions, worst float64
	for i, t := range check(model, games) {
		if t.positions == 0 {
			continue
		}
		share := func(count float64) string { return fmt.Sprintf("%.3f", count/t.positions) }
		table.Add(fmt.Sprintf("%.1f to %.1f", float64(i)/tenths, float64(i+1)/tenths), int(t.positions),
			share(t.statedWins), share(t.wins), share(z95*math.Sqrt(t.squares)), share(t.statedDraws), share(t.draws))
		positions, worst = positions+t.positions, max(worst, math.Abs(t.wins-t.statedWins)/t.positions)
	}
	table.WriteMarkdown(w)
	fmt.Fprintf(w, "\n%.0f positions of %d games. The chances of a win are off by %.3f at most.\n", positions, len(games), worst)
}
