package export

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/farsight/farsight/board"
)

// rounded is an export in the target's units.
type rounded struct {
	*Export
	scale float64 // units to a centipawn
}

// inUnits scales the export as its profile asks.
func (e *Export) inUnits() (rounded, error) {
	if e.units != 0 {
		return rounded{e, e.units}, nil
	}
	pawn := e.profile.Pawn
	if pawn == 0 && e.profile.Scale == 0 && e.profile.Material == fixed {
		pawn = float64(e.profile.Values[0])
	}
	if pawn == 0 {
		return rounded{e, cmp.Or(e.profile.Scale, 1)}, nil
	}
	own := e.values[e.materialIndex(board.Pawn)].mean()
	if own < 1 {
		return rounded{}, errWorthlessPawn
	}
	return rounded{e, pawn / own}, nil
}

// Scale returns how many of the target's units make a centipawn, or 0 if the
// weights cannot be scaled to its pawn.
func (e *Export) Scale() float64 {
	r, _ := e.inUnits()
	return r.scale
}

// snap rounds the values to what the target can hold, if its units are settled.
func (e *Export) snap() {
	for s := range slot(len(e.kept)) {
		if e.units != 0 {
			*e.at(s) = math.Round(*e.at(s)*e.units) / e.units
		}
	}
}

// ErrValue marks the refusal of a weight's value, such as one that overflows.
var ErrValue = errors.New("the weights do not suit the target")

var errWorthlessPawn = fmt.Errorf("%w: they give a pawn no value, so they cannot be scaled to its pawn", ErrValue)

// weight returns the middlegame, endgame or whole-game value of a weight.
func (r rounded) weight(index int, p part) int {
	v := r.values[index]
	switch p {
	case mg:
		return int(math.Round(r.scale * v[0]))
	case eg:
		return int(math.Round(r.scale * v[1]))
	}
	return int(math.Round(r.scale * v.mean()))
}

// numbers returns what the target holds in a cell: one number, or a pair.
func (r rounded) numbers(c cell, pairs bool) []int {
	if pairs {
		return []int{r.number(c, mg), r.number(c, eg)}
	}
	return []int{r.number(c, c.part)}
}

func (r rounded) number(c cell, p part) int {
	if c.part == 0 {
		return c.constant
	}
	n := r.weight(c.index, p)
	if r.isMaterial(c.index) && r.profile.Material == fixed {
		n = r.profile.Values[c.index-r.material]
	}
	if r.isTable(c.index) {
		switch kind, _ := r.placeOf(c.index); {
		case kind == board.King:
			n += r.profile.King
		case r.profile.Material == folded:
			n += r.weight(r.materialIndex(kind), p)
		case r.profile.Material == fixed:
			n += r.weight(r.materialIndex(kind), p) - r.profile.Values[kind-board.Pawn]
		}
	}
	return c.sign*n + int(math.Round(r.excess[c.id][p.half()]))
}

// limits are the values that an array can hold, and who says so.
type limits struct {
	low, high int
	of        string
}

func (l limits) check(a *array, c cell, numbers []int) error {
	for _, n := range numbers {
		if n < l.low || n > l.high {
			return fmt.Errorf("%w: overflow in %s: %s is %d, and %s holds %d to %d; lower the profile's pawn or scale, or use a wider type",
				ErrValue, a.name, c.label, n, l.of, l.low, l.high)
		}
	}
	return nil
}

// limitsOf returns the profile's range, narrowed to half an integer if pairs are packed.
func (e *Export) limitsOf(a *array, pack string) limits {
	l := limits{e.profile.Range[0], e.profile.Range[1], "the profile's range"}
	if pack != "" && a.holdsPairs() && (l.low < -math.MaxInt16 || l.high > math.MaxInt16) {
		return limits{max(l.low, -math.MaxInt16), min(l.high, math.MaxInt16), "a packed half"}
	}
	return l
}
