package tables

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/farsight/farsight/board"
)

// Layout is a guess at a profile.
type Layout struct {
	Settings []Setting
	Arrays   []Array
}

// Setting is a line of a profile, with its value in TOML.
type Setting struct {
	Key, Value, Why string
	IsMeasured      bool
}

// Array is something that looks like a table.
type Array struct {
	Sighting
	Holds      []string // the selectors and constants, in TOML; nil if it is to be left out
	Why        string
	IsMeasured bool

	runs []run
}

// run is a stretch of an array with one meaning.
type run struct {
	term  string     // "psqt" or "material", or "" for a constant
	kind  board.Kind // 0 for all five values
	phase string     // "", mg, eg or pair
	sign  string
	// forBlack says that it is Black's copy, and black that it is also upside down.
	forBlack, black bool
	entries         []Entry
}

const mg, eg, pair = ".mg", ".eg", ".pair"

// guess guesses at the arrays of all of an engine's files.
func guess(files []*File, sightings []Sighting) (l Layout) {
	size := boardSize(sightings)
	for _, s := range sightings {
		if a, ok := asTables(s, size); ok {
			l.Arrays = append(l.Arrays, a)
		} else if a, ok := asValues(s); ok {
			l.Arrays = append(l.Arrays, a)
		}
	}
	l.dropLoneValues()
	l.pairColours()
	l.dropRivals()
	l.guessBoard(size, files)
	if size != squares && l.runs("psqt") != nil {
		l.set("squares", strconv.Itoa(size), "most tables have so many entries")
	}
	l.guessMaterial()
	l.guessPhases()
	l.serveBothColours(files)
	l.spell()
	return l
}

// spell gives each array the selectors of its runs.
func (l *Layout) spell() {
	for i, a := range l.Arrays {
		for _, r := range a.runs {
			l.Arrays[i].Holds = append(l.Arrays[i].Holds, r.String())
		}
	}
}

// weights names what a run holds, without its phase.
func (r run) weights() string {
	if r.kind == 0 {
		return r.term
	}
	return fmt.Sprintf("%s[%v]", r.term, r.kind)
}

func (r run) String() string {
	switch {
	case r.term != "" && r.black:
		return strconv.Quote(r.sign + r.weights() + r.phase + ".black")
	case r.term != "":
		return strconv.Quote(r.sign + r.weights() + r.phase)
	case len(r.entries[0].Values) == 1:
		return strconv.Itoa(int(r.entries[0].Values[0]))
	}
	return "0"
}

func (l *Layout) set(key, value, why string) {
	l.Settings = append(l.Settings, Setting{Key: key, Value: value, Why: why})
}

// runs returns those of a term, or of all terms, in the arrays that are kept.
func (l *Layout) runs(term string) (runs []*run) {
	for _, a := range l.Arrays {
		for i, r := range a.runs {
			if r.term != "" && (term == "" || r.term == term) {
				runs = append(runs, &a.runs[i])
			}
		}
	}
	return runs
}

// dropRivals leaves out each array that would hold what an earlier one does.
func (l *Layout) dropRivals() {
	type claim struct {
		run
		name string
	}
	var claims []claim
	for i, a := range l.Arrays {
		rival := slices.IndexFunc(claims, func(c claim) bool { return slices.ContainsFunc(a.runs, c.clashes) })
		if rival >= 0 {
			l.Arrays[i].runs, l.Arrays[i].Why = nil, "it would hold what "+claims[rival].name+" does"
		}
		for _, r := range l.Arrays[i].runs {
			claims = append(claims, claim{r, a.Name})
		}
	}
}

func (r run) clashes(other run) bool {
	return r.term != "" && r.term == other.term && r.forBlack == other.forBlack && (r.kind == other.kind || r.kind == 0 || other.kind == 0) &&
		(r.phase == other.phase || r.phase == pair || other.phase == pair)
}

// guessPhases completes the halves, and says how they combine.
func (l *Layout) guessPhases() {
	has, all := map[string]bool{}, l.runs("")
	for _, r := range all {
		has[r.weights()+r.phase] = true
	}
	var unnamed []*run
	for _, r := range all {
		if r.phase == "" && has[r.weights()+mg] != has[r.weights()+eg] { // such as king and king_endgame
			unnamed = append(unnamed, r)
		}
	}
	for _, r := range unnamed {
		r.phase = mg
		if has[r.weights()+mg] {
			r.phase = eg
		}
	}
	for _, r := range unnamed {
		has[r.weights()+r.phase] = true
	}
	var zero []string
	kingAlone, phased := true, false
	for _, r := range all {
		if other := map[string]string{mg: eg, eg: mg}[r.phase]; other != "" && !has[r.weights()+other] {
			zero = append(zero, strconv.Quote(r.weights()+other))
		}
		phased, kingAlone = phased || r.phase != "", kingAlone && (r.phase == "" || r.kind == board.King)
	}
	switch {
	case phased && kingAlone:
		l.set("phases", `"queens"`, `only the king has an endgame table; see also "enemy-pieces" and "enemy-material"`)
	case phased:
		l.set("phases", `"tapered"`, "by 1/1/2/4; if the engine sums its piece values for the phase, give them as phase_values")
	}
	if zero != nil {
		l.set("zero", "["+strings.Join(slices.Compact(zero), ", ")+"]", "no array was found for these")
	}
}

var wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// words splits a name at its punctuation and its capitals, and returns them in lower case between spaces.
func words(name string) string {
	return " " + strings.ToLower(strings.Join(wordPattern.FindAllString(name, -1), " ")) + " "
}

var (
	middlegameName = regexp.MustCompile(` (mg\w*|\w*mg|mid|middle|midgame|middlegame|op|opening|early|o) `)
	endgameName    = regexp.MustCompile(` (eg\w*|\w*eg|end|ending|endgame|late|e) `)
)

func phaseOf(s Sighting) string {
	switch name := words(s.Name); {
	case s.Pairs:
		return pair
	case endgameName.MatchString(name):
		return eg
	case middlegameName.MatchString(name):
		return mg
	}
	return ""
}

// kindOf returns the piece that a name or a key speaks of, or 0.
func kindOf(name string) board.Kind {
	for kind := board.Pawn; kind <= board.King; kind++ {
		letter := "pnbrqk"[kind-board.Pawn:][:1]
		if name := strings.ToLower(name); strings.Contains(name, kind.String()) || name == letter || strings.HasSuffix(name, "."+letter) {
			return kind
		}
	}
	return 0
}

// mean returns that of the entries' first numbers.
func mean(entries []Entry) float64 {
	var sum, count float64
	for _, e := range entries {
		if e.Values != nil {
			sum, count = sum+e.Values[0], count+1
		}
	}
	return sum / max(count, 1)
}
