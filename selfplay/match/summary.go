// This file shows and keeps what a match produces: the summary, the PGN
// file and the rows in the database.

package match

import (
	"cmp"
	"fmt"
	"io"
	"time"
)

// FewPairs is where the normal approximation behind the interval begins to hold.
const FewPairs = 30

// Summary is the standing of a match, for A, as --json prints it.
type Summary struct {
	A           SideSummary `json:"a"`
	B           SideSummary `json:"b"`
	Games       int         `json:"games"`
	Wins        int         `json:"wins"`
	Draws       int         `json:"draws"`
	Losses      int         `json:"losses"`
	Pentanomial Pentanomial `json:"pentanomial"`
	Elo         float64     `json:"elo"`
	EloError    float64     `json:"elo_error"`
	EloLow      float64     `json:"elo_low"`
	EloHigh     float64     `json:"elo_high"`
	LLR         *float64    `json:"llr"`  // null without an SPRT
	SPRT        *Test       `json:"sprt"` // likewise
	Seed        uint64      `json:"seed,string"`
	Seconds     float64     `json:"seconds"`
	// Complete is false if an error or Ctrl-C cut the match short.
	Complete bool `json:"complete"`
}

// SideSummary is what one player spent, and the games that it lost by faults.
type SideSummary struct {
	Name    string  `json:"name"`
	Nodes   int64   `json:"nodes"`
	Seconds float64 `json:"seconds"`
	Faults
}

// Faults counts the games that a player lost other than at the board.
type Faults struct {
	Crashes      int `json:"crashes"`
	Stalls       int `json:"stalls"`
	IllegalMoves int `json:"illegal_moves"`
	TimeForfeits int `json:"time_forfeits"`
}

// FaultsOf picks them out of a tally.
func FaultsOf(t Tally) Faults {
	return Faults{t.Crashes, t.Stalls, t.IllegalMoves, t.TimeForfeits}
}

// PrintFor writes a line about the player with a name, if it has any faults.
func (f Faults) PrintFor(w io.Writer, name string) {
	if f != (Faults{}) {
		fmt.Fprintf(w, "Faults  %s: crashes %d, stalls %d, illegal moves %d, time forfeits %d\n",
			name, f.Crashes, f.Stalls, f.IllegalMoves, f.TimeForfeits)
	}
}

// Test is an SPRT and its state.
type Test struct {
	Elo0    float64 `json:"elo0"`
	Elo1    float64 `json:"elo1"`
	Model   Model   `json:"model"`
	Lower   float64 `json:"lower"`
	Upper   float64 `json:"upper"`
	Verdict Verdict `json:"verdict"`
}

// Summarise works out the statistics of a result.
func Summarise(config Config, r Result, took time.Duration) Summary {
	side := func(name string, t Tally) SideSummary {
		return SideSummary{name, t.Nodes, t.Time.Seconds(), FaultsOf(t)}
	}
	e := r.Pentanomial.Elo()
	s := Summary{
		A: side(config.A.Name, r.A), B: side(config.B.Name, r.B),
		Games: r.Games(), Wins: r.Wins, Draws: r.Draws, Losses: r.Losses, Pentanomial: r.Pentanomial,
		Elo: e.Elo, EloError: e.Error, EloLow: e.Low, EloHigh: e.High, Seconds: took.Seconds(),
	}
	if test := config.SPRT; test != nil {
		lower, upper := test.Bounds()
		s.LLR = new(test.LLR(r.Pentanomial))
		s.SPRT = &Test{test.Elo0, test.Elo1, cmp.Or(test.Model, Logistic), lower, upper, test.Verdict(r.Pentanomial)}
	}
	return s
}

// Line returns the standing in one line, for progress.
func (s Summary) Line() string {
	line := fmt.Sprintf("%d games  +%d =%d -%d  Elo %+.1f ± %.1f", s.Games, s.Wins, s.Draws, s.Losses, s.Elo, s.EloError)
	if s.SPRT != nil {
		line += fmt.Sprintf("  LLR %.2f (%.2f, %.2f)", *s.LLR, s.SPRT.Lower, s.SPRT.Upper)
	}
	return line
}

// Print writes the summary for people.
func (s Summary) Print(w io.Writer) {
	fmt.Fprintf(w, "%s against %s\n", s.A.Name, s.B.Name)
	fmt.Fprintf(w, "Games   %d in %.1f s, seed %d\n", s.Games, s.Seconds, s.Seed)
	fmt.Fprintf(w, "Result  %d won, %d drawn, %d lost (%.1f%%)\n", s.Wins, s.Draws, s.Losses, 100*s.Pentanomial.Score())
	fmt.Fprintf(w, "Pairs   %v with 0, ½, 1, 1½ and 2 points\n", s.Pentanomial)
	fmt.Fprintf(w, "Elo     %+.1f ± %.1f (95%%: %+.1f to %+.1f)\n", s.Elo, s.EloError, s.EloLow, s.EloHigh)
	if max(s.Wins, s.Losses) == s.Games {
		fmt.Fprintln(w, "        One side won every game, so the true difference may be far larger.")
	} else if s.Pentanomial.Pairs() < FewPairs {
		fmt.Fprintln(w, "        With so few games, the interval itself is only a rough guide.")
	}
	if t := s.SPRT; t != nil {
		verdict := map[Verdict]string{Undecided: "undecided", AcceptH0: "H0 accepted", AcceptH1: "H1 accepted"}
		fmt.Fprintf(w, "SPRT    %s: LLR %.2f (%.2f, %.2f) for [%g, %g] in %s Elo\n", verdict[t.Verdict], *s.LLR, t.Lower, t.Upper, t.Elo0, t.Elo1, t.Model)
	}
	for _, side := range []SideSummary{s.A, s.B} {
		side.PrintFor(w, side.Name)
	}
}
