// Package status sums up a database.
package status

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/stats"

	"github.com/farsight/farsight/internal/report"
)

// Status is what the status command reports.
type Status struct {
	Database  string `json:"database"`
	Games     int    `json:"games"`
	Plies     int    `json:"plies"`
	WhiteWins int    `json:"white_wins"`
	Draws     int    `json:"draws"`
	BlackWins int    `json:"black_wins"`
	Weights   int    `json:"weights"`
	Fits      int    `json:"fits"`
	Matches   int    `json:"matches"`
	Runs      []run  `json:"runs"`

	matches []store.Match
}

type run struct {
	ID          int64           `json:"id"`
	Kind        store.RunKind   `json:"kind"`
	Seed        uint64          `json:"seed,string"`
	Settings    json.RawMessage `json:"settings"`
	Started     time.Time       `json:"started"`
	Finished    bool            `json:"finished"`
	Games       int             `json:"games"`
	Generations []generation    `json:"generations,omitempty"`
}

// generation has nil for each figure that was not measured.
type generation struct {
	Number       int      `json:"generation"`
	Games        int      `json:"games"`
	Positions    int      `json:"positions"`
	TrainLoss    *float64 `json:"train_loss"`
	HoldoutLoss  *float64 `json:"holdout_loss"`
	Elo          *float64 `json:"elo"`
	EloError     *float64 `json:"elo_error"`
	Promoted     bool     `json:"promoted"`
	Weights      int64    `json:"weights_id"`
	BlunderRate  *float64 `json:"blunder_rate"`
	BlunderError *float64 `json:"blunder_rate_error"`
	Seconds      float64  `json:"seconds"`
}

func newGeneration(g store.Generation) generation {
	return generation{
		Number: g.Number, Games: g.Games, Positions: g.Positions, TrainLoss: stats.FiniteOrNil(g.TrainLoss), HoldoutLoss: stats.FiniteOrNil(g.HoldoutLoss),
		Elo: stats.FiniteOrNil(g.Elo), EloError: stats.FiniteOrNil(g.EloError), Promoted: g.Promoted, Weights: g.Weights,
		BlunderRate: g.BlunderRate, BlunderError: g.BlunderError, Seconds: g.Seconds,
	}
}

// Figures are a generation's measurements as text, for the terminal and the page alike.
type Figures struct{ TrainLoss, HoldoutLoss, Elo, Blunders, Seconds string }

// FiguresOf writes out a generation's measurements.
func FiguresOf(g store.Generation) Figures { return newGeneration(g).figures() }

func (g generation) figures() Figures {
	blunders := figure("%.0f", g.BlunderRate, nil)
	if g.BlunderRate != nil && g.BlunderError != nil {
		blunders = stats.FormatRate(*g.BlunderRate, *g.BlunderError)
	}
	return Figures{figure("%.5f", g.TrainLoss, nil), figure("%.5f", g.HoldoutLoss, nil), figure("%+.0f", g.Elo, g.EloError), blunders, fmt.Sprintf("%.1f", g.Seconds)}
}

// Read sums up a database without reading its games.
func Read(ctx context.Context, db *store.DB, name string) (*Status, error) {
	totals, totalsErr := db.Totals(ctx)
	generations, generationsErr := db.Generations(ctx, 0)
	runs, runsErr := db.Runs(ctx)
	weights, weightsErr := db.ListWeights(ctx)
	fits, fitsErr := db.Fits(ctx, 0)
	matches, matchesErr := db.Matches(ctx, 0)
	if err := cmp.Or(totalsErr, generationsErr, runsErr, weightsErr, fitsErr, matchesErr); err != nil {
		return nil, err
	}
	s := &Status{Database: name, Weights: len(weights), Fits: len(fits), Matches: len(matches), Runs: []run{}, matches: matches}
	gamesOf := map[int64]int{}
	for _, t := range totals {
		gamesOf[t.Run] = t.Games
		s.Games += t.Games
		s.Plies += t.Plies
		s.WhiteWins += t.WhiteWins
		s.Draws += t.Draws
		s.BlackWins += t.BlackWins
	}
	generationsOf := map[int64][]generation{}
	for _, g := range generations {
		generationsOf[g.Run] = append(generationsOf[g.Run], newGeneration(g))
	}
	for _, r := range runs {
		s.Runs = append(s.Runs, run{
			ID: r.ID, Kind: r.Kind, Seed: r.Seed, Settings: r.Settings, Started: r.Started, Finished: !r.Finished.IsZero(),
			Games: gamesOf[r.ID], Generations: generationsOf[r.ID],
		})
	}
	return s, nil
}

// shownRows is how many of the latest runs and matches the text has.
const shownRows = 10

// Print writes the status: totals, the latest runs and matches, and the
// generations of the latest run that has any.
func (s *Status) Print(w io.Writer) {
	fmt.Fprintf(w, "%s: games %d, plies %d, weights %d, fits %d, matches %d\n", s.Database, s.Games, s.Plies, s.Weights, s.Fits, s.Matches)
	if s.Games == 0 {
		fmt.Fprintln(w, "No games are stored yet; 'farsight train', 'farsight selfplay' and 'farsight import FILE' add some.")
	} else {
		fmt.Fprintf(w, "White won %d, drew %d and lost %d", s.WhiteWins, s.Draws, s.BlackWins)
		if unknown := s.Games - s.WhiteWins - s.Draws - s.BlackWins; unknown > 0 {
			fmt.Fprintf(w, "; %d without a result", unknown)
		}
		fmt.Fprintln(w)
	}
	writeRuns(w, latest(w, "Runs", s.Runs))
	for _, r := range slices.Backward(s.Runs) {
		if len(r.Generations) > 0 {
			fmt.Fprintf(w, "\nGenerations of run %d\n", r.ID)
			writeGenerations(w, r.Generations)
			break
		}
	}
	// The matches within training are in the table of generations.
	training := map[int64]bool{}
	for _, r := range s.Runs {
		training[r.ID] = r.Kind == store.TrainRun
	}
	apart := slices.DeleteFunc(slices.Clone(s.matches), func(m store.Match) bool { return training[m.Run] })
	writeMatches(w, latest(w, "Matches", apart))
}

// latest prints the title of a list, unless it is empty, and returns its end.
func latest[T any](w io.Writer, title string, all []T) []T {
	if len(all) > shownRows {
		title += fmt.Sprintf(" (the last %d of %d)", shownRows, len(all))
	}
	if len(all) > 0 {
		fmt.Fprintf(w, "\n%s\n", title)
	}
	return all[max(0, len(all)-shownRows):]
}

func writeRuns(w io.Writer, runs []run) {
	if len(runs) == 0 {
		return
	}
	table := report.NewTable("Run", "<Kind", "<Started (UTC)", "Games", "<State", "<Seed")
	for _, r := range runs {
		seed := fmt.Sprint(r.Seed)
		if r.Kind == store.ImportRun {
			seed = ""
		}
		state := "unfinished"
		if r.Finished {
			state = "finished"
		}
		table.Add(r.ID, r.Kind, r.Started.Format(time.DateTime), r.Games, state, seed)
	}
	table.Write(w, "  ")
}

func writeGenerations(w io.Writer, generations []generation) {
	table := report.NewTable("Gen", "Games", "Positions", "Train loss", "Holdout loss", "Elo vs parent", "<Promoted", "Weights", "Blunders/1000", "Seconds")
	for _, g := range generations {
		f := g.figures()
		table.Add(g.Number, g.Games, g.Positions, f.TrainLoss, f.HoldoutLoss, f.Elo, report.YesNo(g.Promoted), g.Weights, f.Blunders, f.Seconds)
	}
	table.Write(w, "  ")
}

func writeMatches(w io.Writer, matches []store.Match) {
	if len(matches) == 0 {
		return
	}
	table := report.NewTable("Match", "<A", "<B", "<Limit", "Wins", "Draws", "Losses", "Elo of A")
	for _, m := range matches {
		table.Add(m.ID, m.A, m.B, m.Limit, m.Wins, m.Draws, m.Losses, figure("%+.0f", stats.FiniteOrNil(m.Elo), stats.FiniteOrNil(m.EloError)))
	}
	table.Write(w, "  ")
}

// figure writes a value with its error, either of which may be missing.
func figure(format string, value, margin *float64) string {
	switch {
	case value == nil:
		return "-"
	case margin == nil:
		return fmt.Sprintf(format, *value)
	}
	return fmt.Sprintf(format+" ± %.0f", *value, *margin)
}
