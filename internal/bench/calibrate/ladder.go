package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/uci"
)

// eloStep is what ratings are rounded to. They are known far less well.
const eloStep = 10

// readLadder takes the players named "N nodes" from a tournament's standings.
func readLadder(path string, w io.Writer) (ladder uci.Ladder, err error) {
	var tournament struct {
		Standings []struct {
			Name     string
			Elo      float64
			EloError float64 `json:"elo_error"`
			Games    int
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &tournament); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	round := func(elo float64) int { return eloStep * int(math.Round(elo/eloStep)) }
	table := report.NewTable("<Player", "Elo", "±", "Games")
	for _, line := range tournament.Standings {
		rung := uci.Rung{Elo: round(line.Elo), EloError: round(line.EloError)}
		table.Add(line.Name, rung.Elo, rung.EloError, line.Games)
		if _, err := fmt.Sscanf(line.Name, "%d nodes", &rung.Nodes); err == nil {
			ladder = append(ladder, rung)
		}
	}
	table.WriteMarkdown(w)
	if len(ladder) < 2 {
		return nil, fmt.Errorf(`%s: want at least two players named like "100 nodes"`, path)
	}
	slices.SortFunc(ladder, func(a, b uci.Rung) int { return cmp.Compare(a.Nodes, b.Nodes) })
	for i, above := range ladder[1:] {
		if above.Elo <= ladder[i].Elo {
			return nil, fmt.Errorf("%s: %d nodes did no better than %d; play more games, or drop a rung", path, above.Nodes, ladder[i].Nodes)
		}
	}
	return ladder, nil
}
