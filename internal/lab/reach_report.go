package lab

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/report"
)

// ReachReport sets the outcome of A* beside that of breadth-first search.
type ReachReport struct {
	Piece     string `json:"piece"`
	From      string `json:"from"`
	To        string `json:"to"`
	Reachable bool   `json:"reachable"`
	Outcome
	BreadthFirst Outcome `json:"breadth_first"`

	problem *ReachProblem
}

// Outcome is a Route as it is shown.
type Outcome struct {
	Moves    *int     `json:"moves"` // nil if there is no way
	Path     []string `json:"path"`
	Expanded int      `json:"expanded"`
}

func newOutcome(route Route) Outcome {
	o := Outcome{Path: []string{}, Expanded: len(route.Expanded)}
	for i, s := range route.Path {
		o.Moves, o.Path = &i, append(o.Path, s.String())
	}
	return o
}

// Compare runs both searches.
func (p *ReachProblem) Compare(heuristic Heuristic) (*ReachReport, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	guided := p.AStar(heuristic)
	return &ReachReport{
		Piece: p.piece().Kind().String(), From: p.From.String(), To: p.To.String(), Reachable: guided.Path != nil,
		Outcome: newOutcome(guided), BreadthFirst: newOutcome(p.BreadthFirst()), problem: p,
	}, nil
}

// Print prints the board with the path numbered, and both searches' figures.
func (r *ReachReport) Print(w io.Writer) {
	r.writeBoard(w)
	table := report.NewTable("<search", "moves", "expanded", "<path")
	r.Outcome.addTo(table, "A*")
	r.BreadthFirst.addTo(table, "breadth-first")
	fmt.Fprintln(w)
	table.Write(w, "")
	switch {
	case !r.Reachable && r.problem.Safe:
		fmt.Fprintf(w, "\n%s is unreachable for the %s on %s, if it keeps off attacked squares.\n", r.To, r.Piece, r.From)
	case !r.Reachable:
		fmt.Fprintf(w, "\n%s is unreachable for the %s on %s.\n", r.To, r.Piece, r.From)
	case len(r.Path) > len(r.BreadthFirst.Path):
		fmt.Fprintln(w, "\nA* missed the shortest path, because its heuristic guessed too many moves.")
	}
}

func (o Outcome) addTo(table *report.Table, name string) {
	if o.Moves == nil {
		table.Add(name, "-", o.Expanded, "none")
	} else {
		table.Add(name, *o.Moves, o.Expanded, strings.Join(o.Path, " "))
	}
}

func (r *ReachReport) writeBoard(w io.Writer) {
	for rank := 7; rank >= 0; rank-- {
		fmt.Fprint(w, rank+1, " ")
		for file := range 8 {
			s := board.NewSquare(file, rank)
			mark := r.problem.Position.At(s).String()
			if move := slices.Index(r.Path, s.String()); move > 0 {
				mark = strconv.Itoa(move)
			}
			fmt.Fprintf(w, "%3s", mark)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, "    a  b  c  d  e  f  g  h")
}
