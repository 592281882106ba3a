package match

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/farsight/farsight/internal/report"
)

// Print writes the standings and the cross table for people.
func (s TournamentSummary) Print(w io.Writer) {
	fmt.Fprintf(w, "%s\n\n", s.describe(report.Counted(s.Games, "game")))
	s.standingsTable().Write(w, "")
	fmt.Fprintf(w, "\n%s Ranges are 95%%.\n\nGames won, drawn and lost by the player of each row:\n", s.scale())
	s.crossTable().Write(w, "")
	if s.Pairings[0].SPRT != nil {
		fmt.Fprintln(w)
		s.testTable().Write(w, "")
	}
	printHistory(w, s.History)
	for _, line := range s.Standings {
		line.printFor(w, report.Printable(line.Name))
	}
}

// whole rounds a rating, and never to -0.
func whole(elo float64) int { return int(math.Round(elo)) }

func (s TournamentSummary) standingsTable() *report.Table {
	table := report.NewTable("", "<Player", "Elo", "±", "Games", "Points", "Score", "Draws", "Lead", "±")
	for i, line := range s.Standings {
		share := func(part float64) string { return fmt.Sprintf("%.1f%%", 100*part/float64(line.Games)) }
		row := []any{i + 1, line.Name, whole(line.Elo), whole(line.EloError), line.Games,
			fmt.Sprintf("%.1f", line.Points), share(line.Points), share(float64(line.Draws))}
		if line.LeadError != nil {
			row = append(row, whole(line.Elo-s.Standings[i+1].Elo), whole(*line.LeadError))
		}
		table.Add(row...)
	}
	return table
}

// scale says what the ratings are measured from.
func (s TournamentSummary) scale() string {
	var anchors []string
	for _, line := range s.Standings {
		if line.Anchor != nil {
			anchors = append(anchors, fmt.Sprintf("%s at %g", report.Printable(line.Name), *line.Anchor))
		}
	}
	switch len(anchors) {
	case 0:
		return "The mean rating is 0."
	case 1:
		return "The anchor is " + anchors[0] + "."
	}
	return "The anchor is the mean of " + strings.Join(anchors, " and ") + "."
}

func (s TournamentSummary) crossTable() *report.Table {
	scores := map[[2]string]Score{}
	for _, m := range s.Pairings {
		scores[[2]string{m.A, m.B}], scores[[2]string{m.B, m.A}] = m.Score, m.reversed()
	}
	headings := []string{"", "<Player"}
	for i := range s.Standings {
		headings = append(headings, strconv.Itoa(i+1))
	}
	table := report.NewTable(headings...)
	for i, line := range s.Standings {
		row := []any{i + 1, line.Name}
		for _, opponent := range s.Standings {
			cell := "."
			if score := scores[[2]string{line.Name, opponent.Name}]; score.Games > 0 {
				cell = fmt.Sprintf("%d-%d-%d", score.Wins, score.Draws, score.Losses)
			}
			row = append(row, cell)
		}
		table.Add(row...)
	}
	return table
}

func (s TournamentSummary) testTable() *report.Table {
	table := report.NewTable("<A", "<B", "Games", "Elo", "±", "LLR", "<SPRT")
	for _, m := range s.Pairings {
		if m.SPRT != nil { // it has games
			table.Add(m.A, m.B, m.Games, whole(m.Elo), whole(m.EloError), fmt.Sprintf("%.2f", *m.LLR), m.SPRT.Verdict)
		}
	}
	return table
}
