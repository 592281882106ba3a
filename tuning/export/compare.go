package export

import (
	"cmp"
	"fmt"
	"slices"
)

// Toward returns the export that lies a share of the way from e, at 0, to
// another of the same profile, at 1.
func (e *Export) Toward(other *Export, share float64) (*Export, error) {
	if !(share >= 0 && share <= 1) {
		return nil, fmt.Errorf("the share is %g, want 0 to 1", share)
	}
	goal, err := e.alike(other)
	if err != nil {
		return nil, err
	}
	between := goal.clone(fmt.Sprintf("Taken %.0f%% of the way there from earlier values.", 100*share))
	between.units, between.read, between.excess = e.units, e.read, map[int]value{}
	mix := func(from, to value) value {
		return value{(1-share)*from[0] + share*to[0], (1-share)*from[1] + share*to[1]}
	}
	for i, v := range e.values {
		between.values[i] = mix(v, goal.values[i])
	}
	for _, excess := range []map[int]value{e.excess, goal.excess} {
		for id := range excess {
			if rest := mix(e.excess[id], goal.excess[id]); rest != (value{}) {
				between.excess[id] = rest
			}
		}
	}
	between.snap()
	return between, nil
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

// Change is a number that differs between two exports, in the target's units.
type Change struct {
	Name string `json:"name"` // such as "psqt[knight,e4].mg"
	Old  int    `json:"old"`
	New  int    `json:"new"`
}

// Changes lists what differs in another export of the same profile, the largest
// difference first. A weight that several entries hold is listed once.
func (e *Export) Changes(to *Export) ([]Change, error) {
	if _, err := e.alike(to); err != nil {
		return nil, err
	}
	before, err := e.inUnits()
	if err != nil {
		return nil, err
	}
	after, err := to.inUnits()
	if err != nil {
		return nil, err
	}
	changes, listed := []Change{}, map[slot]bool{}
	for _, a := range e.arrays {
		for _, c := range a.cells {
			for _, s := range c.slots() {
				p := c.partOf(s)
				change := Change{c.label + map[part]string{mg: ".mg", eg: ".eg"}[p], int(before.number(c, p)), int(after.number(c, p))}
				if change.Old != change.New && !listed[e.leader[s]] {
					changes, listed[e.leader[s]] = append(changes, change), true
				}
			}
		}
	}
	size := func(c Change) int { return max(c.New-c.Old, c.Old-c.New) }
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(size(b), size(a)) })
	return changes, nil
}
