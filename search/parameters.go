package search

import (
	"fmt"
	"iter"
	"slices"
)

// Parameter describes one number of the search that can be set.
type Parameter struct {
	Name              string
	Default, Min, Max int
	// Step is a change that play can just feel: where a tuner should probe.
	Step    int
	Meaning string
}

// ParameterTable returns every parameter.
func ParameterTable() []Parameter { return slices.Clone(parameterTable[:]) }

// QuietTraits returns the parameters that, added to its history, give a quiet move its place in the order.
func QuietTraits() []Parameter { return slices.Clone(parameterTable[checkBonus : defenceBonus+1]) }

// Parameters gives each [Parameter] a value. The zero value holds the defaults.
type Parameters struct{ offsets [parameterCount]int32 }

// Set gives the parameter with that name a value within its range.
func (p *Parameters) Set(name string, value int) error {
	for i, row := range parameterTable {
		if row.Name != name {
			continue
		}
		if value < row.Min || value > row.Max {
			return fmt.Errorf("got %d, want a whole number from %d to %d", value, row.Min, row.Max)
		}
		p.offsets[i] = int32(value - row.Default)
		return nil
	}
	return fmt.Errorf("the search has no parameter called %q", name)
}

// All yields each parameter with its value, in the table's order.
func (p Parameters) All() iter.Seq2[Parameter, int] {
	return func(yield func(Parameter, int) bool) {
		for i, value := range p.values() {
			if !yield(parameterTable[i], value) {
				return
			}
		}
	}
}

// parameterValues holds the values as the search reads them.
type parameterValues [parameterCount]int

func (p *Parameters) values() (values parameterValues) {
	for i, offset := range p.offsets {
		values[i] = parameterTable[i].Default + int(offset)
	}
	return values
}

// wholeShare is the value at which a parameter that is a share counts in full.
const wholeShare = 128

// share returns the part of n that a parameter gives, in 128ths.
func (t *parameterValues) share(p parameter, n int) int { return n * t[p] / wholeShare }

func (t *parameterValues) hundredths(p parameter) float64  { return float64(t[p]) / 100 }
func (t *parameterValues) thousandths(p parameter) float64 { return float64(t[p]) / 1000 }
