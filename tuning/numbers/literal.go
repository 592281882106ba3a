package numbers

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
)

// largestWeight is more than a packed pair of weights, and less than most hash keys and bitboards.
const largestWeight = 1 << 30

func (w *walker) literal(n *node, s setting) {
	l := *n.number
	if !l.Decimal || math.Abs(l.Value) > largestWeight || strings.Contains(strings.ToLower(l.Suffix), "ul") {
		s = s.because(Mask)
	}
	number := Number{
		Name: s.name(), File: w.Path, Line: l.Line, Function: s.function, Statement: s.statement,
		Value: l.Value, Min: -largestWeight, Max: largestWeight, Half: s.half, Use: s.use, Structure: s.reason,
	}
	if s.isCounter(l.Value) {
		number.Structure = cmp.Or(s.reason, Counter)
	}
	if l.Fraction || strings.ContainsAny(l.Suffix, "fFdD") || s.target.floating && s.use == 0 {
		number.Decimals = decimalsFor(l.Decimals, l.Value)
	}
	switch t := s.target; {
	case t.low < t.high && s.use == 0 && s.half == Whole && float64(t.low) <= l.Value && l.Value <= float64(t.high):
		number.Min, number.Max = float64(t.low), float64(t.high)
	case strings.ContainsAny(l.Suffix, "uU"):
		number.Min = 0
	}
	if s.use == Divisor && l.Value > 0 {
		number.Min = number.Step()
	}
	switch {
	case s.index != nil && s.reason == "":
		number.Table, number.Index = s.tableName(), slices.Concat(s.target.index, s.index)
	case s.target.index != nil && s.reason == "" && s.target.defined:
		number.Table, number.Index = s.tableName(), s.target.index
	}
	w.sites = append(w.sites, &site{Number: number, literal: l, variable: s.target.variable, list: s.list, indexed: s.target.index != nil, starts: s.target.defined && s.use == 0})
}

// scores are the names of variables that weights are added to.
var scores = regexp.MustCompile(`(?i)score|eval|bonus|penalty|result|mg|eg$|^eg|^op$|opening|endgame|midgame`)

// isCounter reports whether a 0, 1 or -1 in a function's code starts, steps or signs a sum.
// It does not if it stands where a weight could have come to that value.
func (s setting) isCounter(value float64) bool {
	t := s.target
	switch {
	case s.function == "" || s.list != 0 || t.constant || math.Abs(value) != 1 && value != 0:
		return false
	case s.use == Factor:
		return value == -1
	case s.use == 0:
		return !t.defined || t.local
	}
	isTerm := s.whole && scores.MatchString(t.variable.name)
	return s.use != Divisor && !isTerm
}

// decimalsFor gives a fraction of some size three to five significant digits:
// 0.5 can become 0.525, and 0.41999999999999993 moves in steps that can be measured.
func decimalsFor(written int, size float64) int {
	const fewest, most = 3, 5
	whole := 1 // the digits before the point, or less the zeros after it
	if size != 0 {
		whole += int(math.Floor(math.Log10(math.Abs(size))))
	}
	return max(min(max(written, fewest-whole), most-whole), 1)
}

// A list that maps squares has at least half a board, and may mark the places off it.
const (
	shortestMap = 32
	offBoard    = -1
)

// judgeLists adds what only the whole of each list shows.
func judgeLists(sites []*site) {
	lists := map[int][]*site{}
	for _, s := range sites {
		s.blank = s.Value == 0
		if s.list != 0 && s.Structure == "" {
			lists[s.list] = append(lists[s.list], s)
		}
	}
	for _, list := range lists {
		blank := !slices.ContainsFunc(list, func(s *site) bool { return s.Value != 0 })
		first := list[0]
		var reason Reason
		switch {
		case blank && first.Function != "" && (first.variable.name == "" || first.variable.function != ""):
			reason = Counter
		case isPermutation(list) || len(list) >= shortestMap && !slices.ContainsFunc(list, func(s *site) bool { return s.Value != offBoard }):
			reason = Index
		}
		for _, s := range list {
			s.blank, s.Structure = blank, reason
		}
		shareDecimals(list)
	}
}

// isPermutation reports whether a long list has each number from 0 once, as one that maps squares does.
func isPermutation(list []*site) bool {
	seen := map[float64]bool{}
	for _, s := range list {
		if s.Value < 0 || s.Value >= float64(len(list)) || s.literal.Fraction {
			return false
		}
		seen[s.Value] = true
	}
	return len(seen) == len(list) && len(list) >= shortestMap
}

// shareDecimals gives a table that is mostly fractions one precision, even where it has a plain 0.
func shareDecimals(list []*site) {
	fractions, written, largest, suffix := 0, 0, 0.0, ""
	for _, s := range list {
		if s.Table != list[0].Table || !strings.HasSuffix(s.Name, "]") { // a struct's fields have types of their own
			return
		}
		if s.literal.Fraction {
			fractions, suffix = fractions+1, s.literal.Suffix
		}
		written, largest = max(written, s.literal.Decimals), max(largest, math.Abs(s.Value))
	}
	if 2*fractions <= len(list) {
		return
	}
	for _, s := range list {
		s.Decimals = decimalsFor(written, largest)
		if !s.literal.Fraction && s.literal.Suffix == "" {
			s.fractionSuffix = suffix
		}
	}
}
