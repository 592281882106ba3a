package match

import (
	"cmp"
	"fmt"
	"io"
	"strconv"

	"github.com/farsight/farsight/player"
)

// fewPairs is where the normal approximation behind the interval begins to hold.
const fewPairs = 30

// Summary is the standing of a match, for A, as --json prints it.
type Summary struct {
	A SideSummary `json:"a"`
	B SideSummary `json:"b"`
	Outcome
	RunInfo
	// CommitLines is the result for a commit message, if a side is a revision of git.
	CommitLines string `json:"commit_lines,omitempty"`
}

// Outcome is what the games of one pairing show, for A.
type Outcome struct {
	Score
	Pentanomial Pentanomial `json:"pentanomial"`
	// Estimate is nil if there are no games, or too many of them were broken. There is then no test either.
	*Estimate
	LLR  *float64 `json:"llr"`  // null without an SPRT
	SPRT *Test    `json:"sprt"` // likewise
}

// SideSummary is what one player spent, and the games that it ended by faults.
type SideSummary struct {
	Name    string  `json:"name"`
	Nodes   int64   `json:"nodes"`
	Seconds float64 `json:"seconds"`
	Faults
}

func newSideSummary(p player.Player, t Tally) SideSummary {
	return SideSummary{p.Label(), t.Nodes, t.Time.Seconds(), t.Faults}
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

// outcome works out the statistics of the match at a place in Pairings.
func (t *Tournament) outcome(pairing int) Outcome {
	r := t.Result(pairing)
	o := Outcome{Score: Score{r.Games(), r.Wins, r.Draws, r.Losses}, Pentanomial: r.Pentanomial}
	if r.Games() == 0 || t.checkPairing(pairing, 0) != nil {
		return o
	}
	o.Estimate = new(r.Pentanomial.Elo())
	if test := t.SPRT; test != nil {
		lower, upper := test.Bounds()
		o.LLR = new(test.LLR(r.Pentanomial))
		o.SPRT = &Test{test.Elo0, test.Elo1, cmp.Or(test.Model, Logistic), lower, upper, test.Verdict(r.Pentanomial)}
	}
	return o
}

// line returns the standing in one line, for progress.
func (o Outcome) line() string {
	line := fmt.Sprintf("%d games  +%d =%d -%d", o.Games, o.Wins, o.Draws, o.Losses)
	if o.Estimate != nil {
		line += fmt.Sprintf("  Elo %+.1f ± %.1f", o.Elo, o.EloError)
	}
	if o.SPRT != nil {
		line += fmt.Sprintf("  LLR %.2f (%.2f, %.2f)", *o.LLR, o.SPRT.Lower, o.SPRT.Upper)
	}
	return line
}

// Print writes the summary for people.
func (s Summary) Print(w io.Writer) {
	fmt.Fprintf(w, "%s against %s\n", s.A.Name, s.B.Name)
	fmt.Fprintf(w, "Games   %s\n", s.RunInfo.describe(strconv.Itoa(s.Games)))
	fmt.Fprintf(w, "Result  %d won, %d drawn, %d lost (%.1f%%)\n", s.Wins, s.Draws, s.Losses, 100*s.Pentanomial.Score())
	fmt.Fprintf(w, "Pairs   %v with 0, ½, 1, 1½ and 2 points\n", s.Pentanomial)
	s.printElo(w)
	if t := s.SPRT; t != nil {
		fmt.Fprintf(w, "SPRT    %s\n", s.testText())
		if t.Model == Logistic {
			fmt.Fprintln(w, "        The bounds of OpenBench and fastchess are normalised; for those, give --sprt-model normalised.")
		}
	}
	for _, side := range []SideSummary{s.A, s.B} {
		side.printFor(w, side.Name)
	}
	if s.CommitLines != "" {
		fmt.Fprintf(w, "\nFor the commit message:\n\n%s", s.CommitLines)
	}
}

func (o Outcome) testText() string {
	t, verdicts := o.SPRT, map[Verdict]string{Undecided: "undecided", AcceptH0: "H0 accepted", AcceptH1: "H1 accepted"}
	return fmt.Sprintf("%s: LLR %.2f (%.2f, %.2f) for [%g, %g] in %s Elo", verdicts[t.Verdict], *o.LLR, t.Lower, t.Upper, t.Elo0, t.Elo1, t.Model)
}

func (s Summary) printElo(w io.Writer) {
	if s.Estimate == nil {
		fmt.Fprintln(w, "Elo     none: too many games were broken")
		return
	}
	fmt.Fprintf(w, "Elo     %+.1f ± %.1f (95%%: %+.1f to %+.1f)\n", s.Elo, s.EloError, s.EloLow, s.EloHigh)
	if max(s.Wins, s.Losses) == s.Games {
		fmt.Fprintln(w, "        One side won every game, so the true difference may be far larger.")
	} else if s.Pentanomial.Pairs() < fewPairs {
		fmt.Fprintln(w, "        With so few games, the interval itself is only a rough guide.")
	}
}

// describe adds the time, the earlier games and the seed to a count of games.
func (info RunInfo) describe(games string) string {
	text := fmt.Sprintf("%s in %.1f s", games, info.Seconds)
	if info.Earlier > 0 {
		text += fmt.Sprintf(" (%d played earlier)", info.Earlier)
	}
	return fmt.Sprintf("%s, seed %d", text, info.Seed)
}
