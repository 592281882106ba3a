package lab

import (
	"fmt"
	"path"
	"slices"

	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/search/classic"
)

// Rung is one step of the ladder: the rung called Base with one more idea.
type Rung struct {
	Name, Base string
	// algorithm is "" for the full engine.
	algorithm   classic.Algorithm
	refinements classic.Refinements
}

const mostReduction = 3

// allRungs returns all rungs, from minimax to the full engine.
func allRungs() []Rung {
	ladder := []Rung{{Name: "minimax", algorithm: classic.Minimax}}
	add := func(name, base string, r classic.Refinements) {
		ladder = append(ladder, Rung{name, base, classic.AlphaBeta, r})
	}
	add("alphabeta", "minimax", classic.Refinements{})
	add("ordering", "alphabeta", classic.Refinements{Ordering: true})
	add("killers", "ordering", classic.Refinements{Ordering: true, Killers: true})
	withTable := func(null classic.NullMove, analogy bool) classic.Refinements {
		return classic.Refinements{Ordering: true, Killers: true, Table: true, NullMove: null, Analogy: analogy}
	}
	add("table", "killers", withTable(classic.NullMove{}, false))
	for r := 1; r <= mostReduction; r++ {
		for _, null := range []classic.NullMove{{}, {Guarded: true}, {Recursive: true}, {Recursive: true, Guarded: true}} {
			null.Reduction = r
			add(nullName(null), "table", withTable(null, false))
		}
	}
	usual := classic.NullMove{Reduction: 2, Recursive: true, Guarded: true}
	add("analogy", "table", withTable(classic.NullMove{}, true))
	add("analogy-with-null", nullName(usual), withTable(usual, true))
	return append(ladder, Rung{Name: "full", Base: "table"})
}

func nullName(null classic.NullMove) string {
	name := fmt.Sprint("null-", null.Reduction)
	if null.Recursive {
		name += "-recursive"
	}
	if null.Guarded {
		name += "-guarded"
	}
	return name
}

// Select returns the rungs that match any of the patterns, such as "table" or
// "null-2*", from the rung called first on. No patterns match all.
func Select(first string, patterns []string) ([]Rung, error) {
	ladder := allRungs()
	matches := func(pattern string, r Rung) bool {
		ok, _ := path.Match(pattern, r.Name) // a malformed pattern matches nothing
		return ok
	}
	for _, pattern := range append([]string{first}, patterns...) {
		if !slices.ContainsFunc(ladder, func(r Rung) bool { return matches(pattern, r) }) {
			return nil, fmt.Errorf("no rung is called %q; choose from %s", pattern, rungNames)
		}
	}
	ladder = ladder[slices.IndexFunc(ladder, func(r Rung) bool { return matches(first, r) }):]
	ladder = slices.DeleteFunc(ladder, func(r Rung) bool {
		return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, r) })
	})
	if len(ladder) == 0 {
		return nil, fmt.Errorf("all the chosen rungs lie below %s", first)
	}
	return ladder, nil
}

// rungNames lists the rungs in short.
const rungNames = "minimax, alphabeta, ordering, killers, table, null-R[-recursive][-guarded] with R from 1 to 3, " +
	"analogy, analogy-with-null and full"

func (c *Config) searcher(r Rung) (search.Searcher, error) {
	if r.algorithm == "" {
		return c.engine(0), nil
	}
	return classic.New(classic.Options{
		Algorithm: r.algorithm, Weights: c.Weights, Quiescence: c.Quiescence, Refinements: r.refinements,
	})
}

// engine returns the full engine without some techniques. Without search.Inexact
// it gives minimax's value, far sooner and by code that the rungs do not share.
func (c *Config) engine(off search.Techniques) search.Searcher {
	if !c.Quiescence {
		off |= search.Quiescence
	}
	return search.New(search.Options{Weights: c.Weights, Off: off})
}
