package suggest

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/farsight/farsight/eval/formula"
)

// thrift is the share of its gain that an idea is credited with for each unit of its words' cost.
const thrift = 0.8

// An idea is a subject, narrowed down by some filters.
type idea struct {
	parts []part
	gain  float64 // as last estimated
}

// part is a word of an idea. Index is its place in the vocabulary.
type part struct {
	*word
	index     int
	isNegated bool
}

// merit is the gain, marked down for length.
func (d idea) merit() float64 {
	cost := 0.0
	for _, p := range d.parts {
		cost += p.cost()
	}
	return d.gain * math.Pow(thrift, cost)
}

func byMerit(a, b idea) int { return cmp.Compare(b.merit(), a.merit()) }

// key is the same for ideas that have the same words in any order.
func (d idea) key() string {
	var words []string
	for _, p := range d.parts {
		words = append(words, fmt.Sprint(p.formula, p.isNegated, p.isCondition))
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

var notLetters = regexp.MustCompile(`[^a-z0-9]+`)

// term writes the idea out, with a name and a sentence made from its words.
func (d idea) term() formula.Term {
	t := formula.Term{Count: d.parts[0].formula}
	name, phrases := []string{t.Count}, []string{d.parts[0].phrase}
	var conditions, provisos []string
	for _, p := range d.parts[1:] {
		phrase := p.phrase
		if p.isNegated {
			phrase = cmp.Or(p.opposite, "not "+p.phrase)
		}
		switch {
		case !p.isCondition && !p.isNegated:
			t.Count, name, phrases = t.Count+" & "+p.formula, append(name, p.formula), append(phrases, phrase)
		case !p.isCondition:
			t.Count, name, phrases = t.Count+" &^ "+p.formula, append(name, "not", p.formula), append(phrases, phrase)
		case !p.isNegated:
			conditions, name, provisos = append(conditions, p.formula), append(name, "if", p.formula), append(provisos, ", "+phrase)
		default:
			conditions, name, provisos = append(conditions, negation(p.formula)), append(name, "unless", p.formula), append(provisos, ", "+phrase)
		}
	}
	t.When, t.Meaning = strings.Join(conditions, " && "), phrases[0]
	if len(phrases) > 1 {
		t.Meaning += ", " + strings.Join(phrases[1:], " and ")
	}
	t.Meaning += strings.Join(provisos, "")
	t.Name = nameFrom(strings.Join(name, " "))
	return t
}

func negation(condition string) string {
	if strings.Contains(condition, ">=") {
		return strings.Replace(condition, ">=", "<", 1)
	}
	return "!" + condition
}

// nameFrom makes a name of some formulas, with room for a number after it.
func nameFrom(formulas string) string {
	const room = 3
	text := strings.NewReplacer("our.", "", "count(", "", ">= 2", "pair").Replace(formulas)
	name := strings.Trim(notLetters.ReplaceAllString(text, "_"), "_")
	for len(name) > formula.MaxName-room {
		name = name[:strings.LastIndexByte(name, '_')]
	}
	return name
}

// rule compiles the idea. The words are constants, and a test compiles them all.
func (d idea) rule() *formula.Rule {
	r, err := formula.Compile(formula.Definition(d.term()))
	if err != nil {
		panic(err)
	}
	return r
}

func rulesOf(ideas []idea) (rules []*formula.Rule) {
	for _, d := range ideas {
		rules = append(rules, d.rule())
	}
	return rules
}
