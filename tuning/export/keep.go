package export

import (
	"errors"

	"github.com/farsight/farsight/board"
)

// includesValue reports whether the target adds something to a weight before it writes it.
func (e *Export) includesValue(index int) bool {
	if kind, _ := e.placeOf(index); e.isTable(index) && kind == board.King {
		return e.profile.King != 0
	}
	return (e.isTable(index) || e.isMaterial(index)) && e.profile.Material != apart
}

// takeZero notes a half that the engine lacks.
func (e *Export) takeZero(c cell) error {
	if held := e.parts[c.index]; (held&c.part != 0 || (held|c.part)&whole != 0 && held != 0) && !e.kept[c.slots()[0]] {
		return errors.New("an array holds it")
	}
	e.parts[c.index] |= c.part
	return e.takeKept(c)
}

// takeKept notes a weight that stays as the engine has it.
func (e *Export) takeKept(c cell) error {
	switch {
	case e.includesValue(c.index):
		return errors.New("its entries include a piece's value")
	case e.parts[c.index] == 0:
		return errors.New("no array holds it")
	}
	for _, s := range c.slots() {
		e.kept[s] = true
	}
	return nil
}

// fixMaterial keeps the profile's value for each piece that has no table to take
// the difference. All else must then stay in proportion, so the units are settled.
func (e *Export) fixMaterial() {
	scale := e.Scale()
	for kind := board.Pawn; kind <= board.Queen && e.profile.Material == fixed && scale != 0; kind++ {
		for half := 0; half < halves && e.tableParts(kind) == 0; half++ {
			s := slotOf(e.materialIndex(kind), half)
			*e.at(s), e.kept[s], e.units = float64(e.profile.Values[kind-board.Pawn])/scale, true, scale
		}
	}
}

// keeping returns the export with the files' numbers in all that is kept.
func (r rounded) keeping(old []found, p *Patched) *Export {
	if r.weights == nil || r.profile.Material != apart && r.profile.Keep == nil {
		return r.Export
	}
	e, numbers := r.clone(), r.numbersIn(old)
	if e.keepPhase(numbers) {
		warning := "the pieces' values equal phase_values, so the engine seems to sum them for its phase: they are kept"
		if e.profile.PhaseRange == nil {
			warning += "; give the limits of that sum as `phase_range`"
		}
		p.Warnings = append(p.Warnings, warning)
	}
	bound := e.bound()
	for s, first := range e.leader {
		if n, ok := numbers[first]; ok && e.kept[s] && !e.includesValue(first.index()) {
			e.hold(slot(s), n/r.scale, bound)
		}
	}
	return e
}

// keepPhase keeps the pieces' values if they are those that the profile counts
// the phase by, since a change would move the phase of every position. It
// reports whether that keeps more than before.
func (e *Export) keepPhase(numbers map[slot]float64) (more bool) {
	for half := 0; half < halves && e.profile.Phases == tapered && e.profile.Material == apart; half++ {
		var counted []slot
		same := true
		for i, want := range e.profile.PhaseValues {
			s := e.leader[slotOf(e.material+i, half)]
			if want != 0 {
				counted, same = append(counted, s), same && numbers[s] == float64(want)
			}
		}
		for i := 0; same && i < len(counted); i++ {
			more, e.kept[counted[i]] = more || !e.kept[counted[i]], true
		}
	}
	e.evenOut()
	return more
}

// hold sets a kept slot. If it is a piece's value, the piece's table takes the
// difference where it can, and then hold reports true, as no score has changed.
func (e *Export) hold(s slot, to float64, bound []bool) bool {
	difference := *e.at(s) - to
	*e.at(s) = to
	if !e.isMaterial(s.index()) {
		return false
	}
	kind := board.Pawn + board.Kind(s.index()-e.material)
	if !e.canShift(kind, s.half(), bound) || e.tableParts(kind) == whole && e.parts[s.index()] != whole {
		return false
	}
	e.shift(kind, s.half(), difference)
	return true
}

// canShift reports whether a piece has a table whose entries can all change alike in one phase.
func (e *Export) canShift(kind board.Kind, half int, bound []bool) bool {
	for i := range squares {
		if bound[slotOf(e.tableStart(kind)+i, half)] {
			return false
		}
	}
	return e.tableParts(kind) != 0
}

func (e *Export) shift(kind board.Kind, half int, by float64) {
	for i := e.tableStart(kind); i < e.tableStart(kind)+squares; i++ {
		if e.parts[i] != 0 {
			e.values[i][half] += by
		}
	}
}
