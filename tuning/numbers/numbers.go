// Package numbers finds the numbers in an engine's source, in any language,
// names them as their author would, and writes new values in their place.
//
// Syntax alone shows that many numbers are structure, such as sizes, indexes
// and thresholds. The others may be weights, which only an experiment can tell.
package numbers

import (
	"fmt"
	"math"
	"slices"

	"github.com/farsight/farsight/tuning/internal/source"
)

// Number is one literal in a source file.
type Number struct {
	// Name is unique within its Set, and has no comma: "KnightMobOpening",
	// "passed_bonus[0][5]", "BishopPair.eg", or "eval_pawns: doubled" for a
	// number within a function's code. Numbers that would share a name end in
	// "#2", "#3" and so on. No other line has a part in a name but its function's
	// header and the condition that guards it.
	Name     string
	File     string
	Line     int
	Function string // that holds it, or ""
	// Statement is the start of the code that holds it, with "#" for each
	// number. Values, comments and layout do not change it.
	Statement string

	// Value is as it is written: the number of "a - 5" is 5, and is Subtracted.
	Value float64
	// Decimals is its precision. It is 0 if the number must stay whole.
	Decimals int
	// Min and Max are what its type can hold, as far as the source shows.
	Min, Max float64

	// Table names the list that holds it, if any, and Index is its place
	// there. The two numbers of a pair have the same Index.
	Table string
	Index []int
	Half  Half

	Use Use
	// Structure says why it cannot be a weight. It is "" if it may be one.
	Structure Reason
}

// Half tells the numbers of a pair, such as S(mg, eg), apart.
type Half uint8

// A Second comes right after its First.
const (
	Whole Half = iota
	First
	Second
)

// Use is the set of things that are done with a number, or with the name that it is given.
type Use uint8

// The uses of a number.
const (
	Added Use = 1 << iota
	Subtracted
	Factor
	Divisor
	Compared
)

// Reason is what makes a number structure.
type Reason string

// The kinds of structure.
const (
	Size       Reason = "size"
	Index      Reason = "index"
	Mask       Reason = "mask"
	Shift      Reason = "shift"
	CaseLabel  Reason = "case label"
	LoopBound  Reason = "loop bound"
	Enum       Reason = "enum"
	Threshold  Reason = "threshold"
	Offset     Reason = "offset"     // taken from a count before that is weighed, as in 4 * (moves - 7)
	Counter    Reason = "counter"    // a 0 or 1 that starts, steps or signs a sum
	Directive  Reason = "directive"  // for the compiler
	Incidental Reason = "incidental" // for output, an assertion or memory
)

// Step returns the least change of the number.
func (n Number) Step() float64 { return math.Pow10(-n.Decimals) }

// Round returns the value nearest to v that the number can take.
func (n Number) Round(v float64) float64 {
	if v == n.Value {
		return v
	}
	scale := math.Pow10(n.Decimals)
	return min(max(math.Round(v*scale)/scale, n.Min), n.Max) + 0 // never -0
}

// Set holds the numbers of some files. Its methods are safe for concurrent use.
type Set struct {
	// Numbers are in the order of the files, and of the text within each.
	Numbers []Number

	files []listing
}

// listing is what it takes to rewrite one file.
type listing struct {
	*source.File
	sites []*site
}

// site is a literal with all that is known of it.
type site struct {
	Number
	literal source.Literal
	// variable is what it is assigned to, and list the first token of its outermost list, or 0.
	variable variable
	list     int
	indexed  bool // its target is one place of a table, as in "bonus[3] = 20"
	blank    bool // it is 0, and so is all of its list
	starts   bool // it is all that its variable holds at first
	// fractionSuffix is the "f" that it needs if it becomes a fraction.
	fractionSuffix string
	// place is its index in Set.Numbers, or -1 if it lies outside the chosen lines.
	place int
}

// Find lists the numbers of the sources. The uses of a name count in all of
// them, whatever lines are chosen.
func Find(sources []Source) (*Set, error) {
	set := &Set{}
	var chosen []Source
	uses := newUses()
	for _, s := range sources {
		l, err := scan(s, uses)
		if s.UsesOnly {
			continue // one that cannot be read shows no uses
		}
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(chosen, func(other Source) bool { return other.Path == s.Path }) {
			return nil, fmt.Errorf("%s is given twice", s.Path)
		}
		set.files, chosen = append(set.files, l), append(chosen, s)
	}
	makeNamesUnique(set.files)
	for i, l := range set.files {
		for _, s := range l.sites {
			s.place = -1
			if chosen[i].includes(s.Line) {
				uses.judge(s)
				s.place = len(set.Numbers)
				set.Numbers = append(set.Numbers, s.Number)
			}
		}
	}
	return set, nil
}

func scan(s Source, uses *uses) (listing, error) {
	f, err := source.Parse(s.Path, s.Text)
	if err != nil {
		return listing{}, err
	}
	statements, err := parse(f)
	if err != nil {
		return listing{}, err
	}
	return listing{f, walk(f, statements, uses)}, nil
}

// Values returns the numbers' values as they are written.
func (s *Set) Values() []float64 {
	values := make([]float64, len(s.Numbers))
	for i, n := range s.Numbers {
		values[i] = n.Value
	}
	return values
}
