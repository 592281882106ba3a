package export

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/tuning/export/internal/tables"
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

// withDecimalsOf returns the export with the precision of the files' arrays. One
// that has fractions gets the decimals that they have, or that a centipawn needs.
func (e *Export) withDecimalsOf(old []found, scale float64) *Export {
	e = e.clone()
	e.decimals = map[int]int{}
	for _, f := range old {
		decimals, fractions := tables.Decimals(f.entries)
		if fractions {
			decimals = max(decimals, int(math.Round(-math.Log10(scale))))
		}
		for _, c := range f.cells {
			for _, one := range c.members() {
				if earlier, held := e.decimals[one.index]; !held || decimals < earlier {
					e.decimals[one.index] = decimals
				}
			}
		}
	}
	return e
}

// round returns the nearest number that the target can hold for a weight.
func (e *Export) round(index int, number float64) float64 {
	steps := math.Pow10(e.decimals[index])
	return math.Round(number*steps)/steps + 0 // never -0
}

// snap rounds the values to what the target can hold, if its units are settled.
func (e *Export) snap() {
	for s := range slot(len(e.kept)) {
		if e.units != 0 {
			*e.at(s) = e.round(s.index(), *e.at(s)*e.units) / e.units
		}
	}
}

// ErrValue marks the refusal of a weight's value, such as one that overflows.
var ErrValue = errors.New("the weights do not suit the target")

var errWorthlessPawn = fmt.Errorf("%w: they give a pawn no value, so they cannot be scaled to its pawn", ErrValue)

// weight returns the middlegame, endgame or whole-game value of a weight.
func (r rounded) weight(index int, p part) float64 { return r.round(index, r.exact(index, p)) }

func (r rounded) exact(index int, p part) float64 {
	v := r.values[index]
	switch p {
	case mg:
		return r.scale * v[0]
	case eg:
		return r.scale * v[1]
	}
	return r.scale * v.mean()
}

// numbers returns what the target holds in a cell: one number, or a pair.
func (r rounded) numbers(c cell, pairs bool) []float64 {
	if pairs {
		return []float64{r.number(c, mg), r.number(c, eg)}
	}
	return []float64{r.number(c, c.part)}
}

func (r rounded) number(c cell, p part) float64 {
	if c.part == 0 {
		return float64(c.constant)
	}
	n := r.weight(c.index, p)
	if r.isMaterial(c.index) && r.profile.Material == fixed {
		n = float64(r.profile.Values[c.index-r.material])
	}
	if r.isTable(c.index) {
		switch kind, _ := r.placeOf(c.index); {
		case kind == board.King:
			n += float64(r.profile.King)
		case r.profile.Material == folded:
			n += r.round(c.index, r.exact(r.materialIndex(kind), p))
		case r.profile.Material == fixed:
			n += r.round(c.index, r.exact(r.materialIndex(kind), p)) - float64(r.profile.Values[kind-board.Pawn])
		}
	}
	return r.round(c.index, float64(c.sign)*n+r.round(c.index, r.excess[c.id][p.half()]))
}

// limits are the values that an array can hold, and who says so.
type limits struct {
	low, high int
	of        string
}

func (l limits) check(a *array, c cell, numbers []float64) error {
	for _, n := range numbers {
		if n < float64(l.low) || n > float64(l.high) {
			return fmt.Errorf("%w: overflow in %s: %s is %.0f, and %s holds %d to %d; lower the profile's pawn or scale, or use a wider type",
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
