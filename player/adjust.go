package player

import (
	"fmt"
	"maps"
	"slices"

	"github.com/farsight/farsight/eval"
)

// adjustments are the single weights and the factors that a player's text has set. They
// are kept beside the weights that they apply to, so that setting one twice does not compound.
type adjustments struct {
	values     eval.Adjustments // never changed in place, since copies of a Player share it
	base, made *eval.Weights
}

// current returns the adjustments, which lapse if the player is given other weights.
func (p Player) current() adjustments {
	if p.adjusted.made != p.Weights {
		return adjustments{base: p.Weights, made: p.Weights}
	}
	return p.adjusted
}

func (p *Player) adjust(changes eval.Adjustments) {
	if len(changes) == 0 {
		return
	}
	before := p.current()
	p.adjusted = adjustments{values: eval.Adjustments{}}
	maps.Copy(p.adjusted.values, before.values)
	maps.Copy(p.adjusted.values, changes)
	if before.base != nil { // Parse loads the weights last
		p.setWeights(before.base)
	}
}

// WithWeights returns the player with other weights, to which the single weights and
// the factors among its settings apply in turn.
func (p Player) WithWeights(weights *eval.Weights) Player {
	p.adjusted = p.current()
	p.setWeights(weights)
	return p
}

// setWeights applies the adjustments.
func (p *Player) setWeights(base *eval.Weights) {
	if len(p.adjusted.values) == 0 {
		p.Weights, p.adjusted = base, adjustments{}
		return
	}
	made := base.Adjusted(p.adjusted.values)
	p.Weights, p.adjusted.base, p.adjusted.made = made, base, made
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
