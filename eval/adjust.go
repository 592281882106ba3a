package eval

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Adjustments change weights by name, as a tuner by play does: "tempo.mg" sets half of a weight,
// and "factor.mobility" or "factor.all" stretches the linear weights of a group, in percent.
type Adjustments map[string]int

// Adjustable is a name that [Adjustments] may hold, with its value and its range.
type Adjustable struct {
	Name            string
	Value, Min, Max int
}

// IsFactor reports whether it is a factor, and not half of a weight.
func (a Adjustable) IsFactor() bool { return strings.HasPrefix(a.Name, factorPrefix) }

const (
	factorPrefix           = "factor."
	allGroups              = "all"
	formulaGroups          = "formulas" // all that are not built in
	neutralFactor          = 100
	leastFactor, topFactor = 0, 400
)

// A weightHalf is the middlegame or the endgame value of one weight.
type weightHalf struct {
	name    string
	index   int
	endgame bool
}

func (h weightHalf) in(w *Weights) *int {
	if h.endgame {
		return &w.Values[h.index].EG
	}
	return &w.Values[h.index].MG
}

// weightHalves names each half by its weight's label, with nothing that a player's text or
// a parameters file would have to quote: "psqt[knight,e4]" gives "psqt.knight.e4.mg".
var weightHalves = sync.OnceValue(func() (halves []weightHalf) {
	dots, others := strings.NewReplacer("[", ".", ",", ".", "]", ""), regexp.MustCompile(`[^\w.-]`)
	for _, term := range Terms() {
		for i := range term.Size {
			name := others.ReplaceAllString(dots.Replace(strings.ToLower(term.Label(i))), "_")
			if term.Kind != Scale {
				halves = append(halves, weightHalf{name + ".mg", term.Offset + i, false})
			}
			halves = append(halves, weightHalf{name + ".eg", term.Offset + i, true})
		}
	}
	return halves
})

var halvesByName = sync.OnceValue(func() map[string]weightHalf {
	byName := map[string]weightHalf{}
	for _, half := range weightHalves() {
		byName[half.name] = half
	}
	return byName
})

var factorNames = sync.OnceValue(func() []string {
	names := []string{factorPrefix + allGroups}
	for _, term := range Terms() {
		if name := factorPrefix + term.Group; term.Kind == Linear && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
})

// factorGroup returns the name of the factor that applies to a term.
func factorGroup(term Term) string {
	if term.Group == allGroups || !slices.Contains(factorNames(), factorPrefix+term.Group) {
		return formulaGroups
	}
	return term.Group
}

// AdjustmentRange returns the values that a name of [Adjustments] may have, or false if there is no such name.
func AdjustmentRange(name string) (least, most int, ok bool) {
	if _, isWeight := halvesByName()[name]; isWeight {
		return -MaxWeight, MaxWeight, true
	}
	return leastFactor, topFactor, slices.Contains(factorNames(), name) || name == factorPrefix+formulaGroups
}

// Adjustables lists the factors and then the halves of the built-in weights, each with
// its value in the adjustments, or else the one that changes nothing.
func (w *Weights) Adjustables(a Adjustments) (all []Adjustable) {
	factors := factorNames()
	if slices.ContainsFunc(w.Terms()[len(Terms()):], func(t Term) bool { return factorGroup(t) == formulaGroups }) {
		factors = append(slices.Clip(factors), factorPrefix+formulaGroups)
	}
	for _, name := range factors {
		all = append(all, Adjustable{name, a.factor(strings.TrimPrefix(name, factorPrefix)), leastFactor, topFactor})
	}
	for _, half := range weightHalves() {
		value, isSet := a[half.name]
		if !isSet {
			value = *half.in(w)
		}
		all = append(all, Adjustable{half.name, value, -MaxWeight, MaxWeight})
	}
	return all
}

// Adjusted returns a copy of the weights with the adjustments: single weights first, then the factors.
func (w *Weights) Adjusted(a Adjustments) *Weights {
	made := w.Clone()
	for name, value := range a {
		if half, ok := halvesByName()[name]; ok {
			*half.in(made) = value
		}
	}
	for _, term := range made.Terms() {
		if term.Kind == Linear {
			percents := a.factor(allGroups) * a.factor(factorGroup(term))
			for i, weight := range made.Values[term.Offset : term.Offset+term.Size] {
				made.Values[term.Offset+i] = Weight{MG: stretch(weight.MG, percents), EG: stretch(weight.EG, percents)}
			}
		}
	}
	if all := a.factor(allGroups); all != neutralFactor && all > 0 { // so that a position promises what it did
		made.K *= neutralFactor / float64(all)
	}
	return made
}

// stretch multiplies a weight by the product of two factors.
func stretch(weight, percents int) int {
	stretched := int(math.Round(float64(weight) * float64(percents) / (neutralFactor * neutralFactor)))
	return min(max(stretched, -MaxWeight), MaxWeight)
}

func (a Adjustments) factor(group string) int {
	if percent, ok := a[factorPrefix+group]; ok {
		return percent
	}
	return neutralFactor
}
