package improve

import (
	"cmp"
	"slices"
)

// Role is what a number turned out to be.
type Role string

// A Weight may have changed. An Unused number changed no score, and all others are Fixed.
const (
	Weight Role = "weight"
	Fixed  Role = "fixed"
	Unused Role = "unused"
)

// Number is a number of the source, with what became of it.
type Number struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Reason says why it is Fixed.
	Reason string  `json:"reason,omitempty"`
	Old    float64 `json:"old"`
	New    float64 `json:"new"`
}

const notMeasured = "not measured yet"

func (r *improvement) describeNumbers(e *experiment, m *model, values []float64) []Number {
	described := make([]Number, len(r.set.Numbers))
	for i, n := range r.set.Numbers {
		reason := cmp.Or(string(n.Structure), convention(n), notMeasured)
		if !r.chosen[i] && n.Structure == "" {
			reason = "frozen"
		}
		described[i] = Number{n.File, n.Line, n.Name, Fixed, reason, n.Value, values[i]}
	}
	set := func(place int, role Role, reason string) {
		if place >= 0 {
			described[place].Role, described[place].Reason = role, reason
		}
	}
	for _, u := range e.squares {
		for _, place := range u.grid.entries {
			set(place, Unused, "")
		}
	}
	for _, p := range e.measured { // a part comes after its whole, and knows better
		role, reason := e.outcome(p)
		if p.parent != nil && !p.parent.isSound() {
			continue
		}
		for _, move := range p.all() {
			set(move.number, role, reason)
		}
		if p.parent == nil { // whose zeros have not moved
			for _, place := range slices.Concat(p.cells...) {
				set(place, role, reason)
			}
		}
	}
	for _, d := range m.directions {
		for _, move := range d.moves {
			if described[move.number].Role != Unused || d.change == nil || values[move.number] != r.set.Numbers[move.number].Value {
				set(move.number, Weight, "")
			}
		}
	}
	for i, n := range described {
		if n.New != n.Old {
			set(i, Weight, "")
		}
	}
	return described
}

// outcome says what a probe's numbers are, unless the fit moves them.
func (e *experiment) outcome(p *probe) (Role, string) {
	switch {
	case p.Broke != "":
		return Fixed, p.Broke
	case p.moved() == 0:
		return Unused, ""
	case p.moved() < leastMoved:
		return Fixed, "too rare to judge"
	case slices.Contains(p.Checks[:], disproportional):
		return Fixed, "scores do not follow it in proportion"
	case e.scalesAll(p):
		return Fixed, "scales the whole score"
	case e.isTempo(p):
		return Fixed, "a tempo, which only games can tune"
	case p.Flipped != nil && !p.isCoarse:
		return Fixed, "counts for one colour only"
	}
	return Fixed, notMeasured
}
