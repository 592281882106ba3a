package suggest

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/tuning/terms"
)

const examplesPerTerm = 3

// Report is what a search has found.
type Report struct {
	Terms        []Suggestion `json:"terms"`
	Positions    int          `json:"positions"`
	HeldOut      int          `json:"held_out"`
	HeldOutGames int          `json:"held_out_games"`
	HoldoutLoss  float64      `json:"holdout_loss"` // of the known terms alone
	Rounds       int          `json:"rounds"`
	OutOfTime    bool         `json:"out_of_time"`
	Seconds      float64      `json:"seconds"`
	Out          string       `json:"out"` // "" if nothing was found
}

// Suggestion is a term, with what speaks for it.
type Suggestion struct {
	formula.Term
	// MG and EG are its weights if all terms are fitted together.
	MG int `json:"mg"`
	EG int `json:"eg"`
	// Gain is the fall of the held-out loss when it joins the known terms and those before it.
	Gain      float64   `json:"holdout_gain"`
	GainError float64   `json:"holdout_gain_error"`
	Examples  []Example `json:"examples"`
}

// Example is a held-out position that a term helps to judge, with White's count and Black's.
type Example struct {
	FEN    string `json:"fen"`
	Counts [2]int `json:"counts"`
}

func (r *Report) describe(known *eval.Weights, ideas []idea, weights []float64, trials []trial) {
	r.Terms = nil
	for i, d := range ideas {
		s := Suggestion{
			Term: d.term(), MG: int(math.Round(weights[halves*i])), EG: int(math.Round(weights[halves*i+1])),
			Gain: trials[i].gain, GainError: trials[i].margin, Examples: []Example{},
		}
		for n, name := 2, s.Name; r.isTaken(known, s.Term); n++ {
			s.Name = fmt.Sprint(name, "_", n)
		}
		for _, e := range trials[i].examples(examplesPerTerm) {
			s.Examples = append(s.Examples, Example{e.position.FEN(), terms.Inspect(d.rule(), &e.position).Counts})
		}
		r.Terms = append(r.Terms, s)
	}
}

func (r *Report) isTaken(known *eval.Weights, t formula.Term) bool {
	_, builtIn := eval.Zero().With(t)
	return builtIn != nil || known.Term(t.Name) != nil || slices.ContainsFunc(r.Terms, func(s Suggestion) bool { return s.Name == t.Name })
}

func (r *Report) gainText(s Suggestion) string {
	return fmt.Sprintf("%.2f%% ± %.2f%%", 100*s.Gain/r.HoldoutLoss, 100*s.GainError/r.HoldoutLoss)
}

// write writes the terms file.
func (r *Report) write(w io.Writer) error {
	var all []formula.Term
	var notes []string
	for _, s := range r.Terms {
		note := fmt.Sprintf("It lowers the held-out loss by %s, with %+d in the middlegame and %+d in the endgame.\n", r.gainText(s), s.MG, s.EG)
		for _, e := range s.Examples {
			note += fmt.Sprintf("White %d, Black %d in %s\n", e.Counts[board.White], e.Counts[board.Black], e.FEN)
		}
		all, notes = append(all, s.Term), append(notes, note)
	}
	return formula.Write(w, all, notes)
}

// Print writes the report for a reader.
func (r *Report) Print(w io.Writer) {
	for i, s := range r.Terms {
		fmt.Fprintf(w, "%d. %s\n   %s", i+1, s.Meaning, s.Count)
		if s.When != "" {
			fmt.Fprint(w, ", when ", s.When)
		}
		fmt.Fprintf(w, "\n   middlegame %+d, endgame %+d; held-out loss lower by %s\n\n", s.MG, s.EG, r.gainText(s))
	}
	fmt.Fprintf(w, "Searched %d positions in %s and %.0f s, and tested on %d positions of %d other games.\n",
		r.Positions-r.HeldOut, report.Counted(r.Rounds, "round"), r.Seconds, r.HeldOut, r.HeldOutGames)
	if r.OutOfTime {
		fmt.Fprintln(w, "A longer --time may find more.")
	}
	if r.Out == "" {
		fmt.Fprintln(w, "No formula lowers the loss on those games by more than chance could, so nothing is written.")
		return
	}
	fmt.Fprintf(w, "± is one standard error. The terms are in %s, and unproved: 'farsight tune --with %[1]s --prove' lets games decide.\n", r.Out)
}
