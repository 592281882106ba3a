// Package terms checks a terms file, on a position or on data, and writes
// it as source. Package suggest proposes new terms.
package terms

import (
	"fmt"
	"io"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval/formula"

	"github.com/farsight/farsight/eval/formula/machine"
)

func compile(terms []formula.Term) (rules []*formula.Rule, err error) {
	for _, t := range terms {
		rule, err := formula.Compile(formula.Definition(t))
		if err != nil {
			return nil, fmt.Errorf("term %s: %w", t.Name, err)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

// Sight is what a term sees in one position, for White and for Black.
type Sight struct {
	Counts [2]int `json:"counts"` // of all entries together
	// Entries has those of a table that count, in order.
	Entries []Entry `json:"entries"`
	// Squares are those that are counted or gone through. A plain number has none.
	Squares [2][]string `json:"squares"`

	marked [2]board.Bitboard
}

// Entry is a count within a table.
type Entry struct {
	Label  string `json:"label"`
	Counts [2]int `json:"counts"`
}

// Inspect applies a rule to a position.
func Inspect(r *formula.Rule, p *board.Position) Sight {
	s := Sight{Entries: []Entry{}, Squares: [2][]string{{}, {}}}
	for i, n := range machine.New([]*formula.Rule{r}, nil, nil).Counts(p) {
		s.Counts = [2]int{s.Counts[board.White] + n[board.White], s.Counts[board.Black] + n[board.Black]}
		if r.Labels != nil && n != [2]int{} {
			s.Entries = append(s.Entries, Entry{r.Labels[i], n})
		}
	}
	if bySquare := r.BySquare(); bySquare != nil {
		for i, n := range machine.New([]*formula.Rule{bySquare}, nil, nil).Counts(p) {
			for side := board.White; side <= board.Black; side++ {
				square := board.Square(i).Relative(side)
				if n[side] != 0 {
					s.Squares[side], s.marked[side] = append(s.Squares[side], square.String()), s.marked[side]|square.Bitboard()
				}
			}
		}
	}
	return s
}

// draw prints the board once for each side, with that side's squares in brackets.
func (s Sight) draw(w io.Writer, p *board.Position) {
	const size, gap = 8, "    "
	for rank := size - 1; rank >= 0; rank-- {
		var line strings.Builder
		for _, marked := range s.marked {
			fmt.Fprintf(&line, "  %d ", rank+1)
			for file := range size {
				square, form := board.NewSquare(file, rank), " %v "
				if marked.Has(square) {
					form = "[%v]"
				}
				fmt.Fprintf(&line, form, p.At(square))
			}
			line.WriteString(gap)
		}
		fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
	}
	const files = "     a  b  c  d  e  f  g  h"
	fmt.Fprintln(w, files+" "+gap+files)
}
