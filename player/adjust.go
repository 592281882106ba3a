package player

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/farsight/farsight/eval"
)

// A factor, in percent, stretches the linear weights of a group, or of all groups.
const (
	factorPrefix           = "factor."
	allGroups              = "all"
	formulaGroups          = "formulas" // all that are not built in
	neutralFactor          = 100
	leastFactor, topFactor = 0, 400
)

// adjustments are the single weights and the factors that a player's text has set. They
// are kept beside the weights that they apply to, so that setting one twice does not compound.
type adjustments struct {
	values     map[string]int // never changed in place, since copies of a Player share it
	base, made *eval.Weights
}

// A weightHalf is the middlegame or the endgame value of one weight.
type weightHalf struct {
	name    string
	index   int
	endgame bool
}

func (h weightHalf) in(w *eval.Weights) *int {
	if h.endgame {
		return &w.Values[h.index].EG
	}
	return &w.Values[h.index].MG
}

// weightHalves names each half by its weight's label, with nothing that a player's text or
// a parameters file would have to quote: "psqt[knight,e4]" gives "psqt.knight.e4.mg".
var weightHalves = sync.OnceValue(func() (halves []weightHalf) {
	dots, others := strings.NewReplacer("[", ".", ",", ".", "]", ""), regexp.MustCompile(`[^\w.-]`)
	for _, term := range eval.Terms() {
		for i := range term.Size {
			name := others.ReplaceAllString(dots.Replace(strings.ToLower(term.Label(i))), "_")
			if term.Kind != eval.Scale {
				halves = append(halves, weightHalf{name + ".mg", term.Offset + i, false})
			}
			halves = append(halves, weightHalf{name + ".eg", term.Offset + i, true})
		}
	}
	return halves
})

func halfNamed(name string) (weightHalf, bool) {
	for _, half := range weightHalves() {
		if half.name == name {
			return half, true
		}
	}
	return weightHalf{}, false
}

var factorNames = sync.OnceValue(func() []string {
	names := []string{factorPrefix + allGroups}
	for _, term := range eval.Terms() {
		if name := factorPrefix + term.Group; term.Kind == eval.Linear && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
})

// factorGroup returns the name of the factor that applies to a term.
func factorGroup(term eval.Term) string {
	if term.Group == allGroups || !slices.Contains(factorNames(), factorPrefix+term.Group) {
		return formulaGroups
	}
	return term.Group
}

// current returns the adjustments, which lapse if the player is given other weights.
func (p Player) current() adjustments {
	if p.adjusted.made != p.Weights {
		return adjustments{base: p.Weights, made: p.Weights}
	}
	return p.adjusted
}

func (p *Player) adjust(name string, value int) error {
	least, most := leastFactor, topFactor
	if _, isWeight := halfNamed(name); isWeight {
		least, most = -eval.MaxWeight, eval.MaxWeight
	} else if !slices.Contains(factorNames(), name) && name != factorPrefix+formulaGroups {
		return errNoParameter
	}
	if value < least || value > most {
		return fmt.Errorf("got %d, want a whole number from %d to %d", value, least, most)
	}
	before := p.current()
	p.adjusted = adjustments{values: map[string]int{}}
	maps.Copy(p.adjusted.values, before.values)
	p.adjusted.values[name] = value
	if before.base != nil { // Parse loads the weights last
		p.setWeights(before.base)
	}
	return nil
}

// WithWeights returns the player with other weights, to which the single weights and
// the factors among its settings apply in turn.
func (p Player) WithWeights(weights *eval.Weights) Player {
	p.adjusted = p.current()
	p.setWeights(weights)
	return p
}

// setWeights applies the adjustments: single weights first, then the factors.
func (p *Player) setWeights(base *eval.Weights) {
	if len(p.adjusted.values) == 0 {
		p.Weights, p.adjusted = base, adjustments{}
		return
	}
	made := base.Clone()
	for name, value := range p.adjusted.values {
		if half, ok := halfNamed(name); ok {
			*half.in(made) = value
		}
	}
	for _, term := range made.Terms() {
		if percents := p.adjusted.factor(allGroups) * p.adjusted.factor(factorGroup(term)); term.Kind == eval.Linear {
			for i, weight := range made.Values[term.Offset : term.Offset+term.Size] {
				made.Values[term.Offset+i] = eval.Weight{MG: stretch(weight.MG, percents), EG: stretch(weight.EG, percents)}
			}
		}
	}
	if all := p.adjusted.factor(allGroups); all != neutralFactor && all > 0 { // so that a position promises what it did
		made.K *= neutralFactor / float64(all)
	}
	p.Weights, p.adjusted.base, p.adjusted.made = made, base, made
}

// stretch multiplies a weight by the product of two factors.
func stretch(weight, percents int) int {
	stretched := int(math.Round(float64(weight) * float64(percents) / (neutralFactor * neutralFactor)))
	return min(max(stretched, -eval.MaxWeight), eval.MaxWeight)
}

func (a adjustments) factor(group string) int {
	if percent, ok := a.values[factorPrefix+group]; ok {
		return percent
	}
	return neutralFactor
}

// adjustmentFields gives the settings that make the player's weights from those of its source.
func (p Player) adjustmentFields() (fields []string) {
	values := p.current().values
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fields = append(fields, fmt.Sprintf("%s=%d", name, values[name]))
	}
	return fields
}

// AdjustsWeights reports whether any of the player's settings is a weight or a factor.
func (p Player) AdjustsWeights() bool { return len(p.current().values) > 0 }
