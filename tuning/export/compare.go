package export

import (
	"fmt"
)

// Following returns another export of the same profile, with the entries that share a weight only as far
// apart as they are in e. So the tables of two colours, of which one has been changed, are alike again.
func (e *Export) Following(other *Export) (*Export, error) {
	goal, err := e.alike(other)
	if err != nil {
		return nil, err
	}
	goal.units, goal.read, goal.excess = e.units, e.read, e.excess
	goal.snap()
	return goal, nil
}

// alike returns another export of the same profile, with its values in e's units.
func (e *Export) alike(other *Export) (*Export, error) {
	if e.weights == nil || other.weights == nil || e.isComplete() || e.profile.text != other.profile.text || len(e.values) != len(other.values) {
		return nil, fmt.Errorf("two exports of Farsight's weights with one profile are wanted, and these have %q and %q", e.profile.name, other.profile.name)
	}
	other = other.clone()
	if e.units != 0 && other.units != 0 {
		other.multiply(other.units / e.units)
		other.units = e.units
	}
	return other, nil
}

func (e *Export) multiply(factor float64) {
	for i, v := range e.values {
		e.values[i] = value{factor * v[0], factor * v[1]}
	}
}
