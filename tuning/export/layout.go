package export

import (
	"errors"
	"fmt"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

func (e *Export) layOut(profile *Profile) (*Export, error) {
	e.parts, e.unwritten = make([]part, len(e.values)), make([]part, len(e.values))
	e.kept = make([]bool, len(e.values)*halves)
	for s := range slot(len(e.kept)) {
		e.leader = append(e.leader, s)
	}
	e.profile = profile
	if profile == nil {
		e.profile = &Profile{settings: defaultSettings()}
		e.takeEveryTerm()
		return e, nil
	}
	if err := e.takeProfile(); err != nil {
		return nil, fmt.Errorf("%s: %w", profile.name, err)
	}
	if e.weights != nil {
		e.cut()
	}
	e.evenOut()
	e.fixMaterial()
	return e, nil
}

// isComplete reports whether every term is exported as it is.
func (e *Export) isComplete() bool { return e.profile.Array == nil }

func (e *Export) takeEveryTerm() {
	for i, t := range e.terms {
		template := cell{sign: 1, part: pair}
		if t.Kind == eval.Scale || e.model != nil && !e.model.Terms[i].Tapered {
			template.part = eg
		}
		a := termCells(t, t.Offset, t.Size, t.Axes, template)
		a.name = t.Name
		if e.weights != nil {
			a.comment = commentOn(t)
		}
		for _, c := range a.cells {
			e.parts[c.index] = pair
		}
		e.arrays = append(e.arrays, a)
	}
}

func (e *Export) takeProfile() error {
	size := 0
	for _, s := range e.profile.Array {
		a, err := e.bind(s)
		if err != nil {
			return fmt.Errorf("array %s: %w", s.Name, err)
		}
		for i := range a.cells {
			a.cells[i].id = size + i
		}
		size += len(a.cells)
		if size > maxCells {
			return fmt.Errorf("the arrays have more than %d entries", maxCells)
		}
		if err := e.addArray(a); err != nil {
			return fmt.Errorf("array %s: %w", s.Name, err)
		}
	}
	if e.model != nil {
		return e.checkModelParts()
	}
	if err := errors.Join(
		e.eachCell("zero", e.profile.Zero, e.takeZero),
		e.eachCell("keep", e.profile.Keep, e.takeKept),
		e.eachCell("unwritten", e.profile.Unwritten, e.takeUnwritten),
	); err != nil {
		return err
	}
	if err := e.includeMaterial(); err != nil {
		return err
	}
	return e.checkParts()
}

// eachCell visits the weights that the selectors of a setting name.
func (e *Export) eachCell(setting string, selectors []string, visit func(cell) error) error {
	for _, text := range selectors {
		a, err := e.selectCells(text)
		for _, c := range a.cells {
			for _, one := range c.members() {
				if err == nil {
					err = visit(one)
				}
			}
		}
		if err != nil {
			return fmt.Errorf("%s: %.60q: %w", setting, text, err)
		}
	}
	return nil
}

func (e *Export) takeUnwritten(c cell) error {
	e.unwritten[c.index] |= c.part &^ e.parts[c.index]
	e.parts[c.index] |= c.part
	return nil
}

// includeMaterial makes sure that the target has a value for every piece.
func (e *Export) includeMaterial() error {
	for kind := board.Pawn; kind <= board.Queen; kind++ {
		i := e.materialIndex(kind)
		if e.profile.Material != apart {
			e.parts[i] = e.tableParts(kind)
		}
		switch {
		case e.parts[i] != 0:
		case e.profile.Material == fixed:
			e.parts[i] = whole
		case e.profile.Material == apart:
			return fmt.Errorf("no array holds material[%v]; add one, or say material = %q or %q", kind, folded, fixed)
		default:
			return fmt.Errorf("material is %s, and no array holds psqt[%v] to carry it", e.profile.Material, kind)
		}
	}
	return nil
}

// checkParts refuses a model that no engine could mean.
func (e *Export) checkParts() error {
	for _, t := range slices.Backward(e.terms) { // a table's fault shows in its piece's value too
		for i := t.Offset; i < t.Offset+t.Size; i++ {
			label := t.Label(i - t.Offset)
			switch p := e.parts[i]; {
			case p == mg || p == eg:
				return fmt.Errorf("%s, in %s, is held for one phase only; add the other, or list it under zero or unwritten", label, e.holderOf(i))
			case p&whole != 0 && p != whole:
				return fmt.Errorf("%s, in %s, is held both for the whole game and by phase", label, e.holderOf(i))
			case p == pair && e.profile.switchesBySide() && !e.isTable(i) && !e.isMaterial(i):
				return fmt.Errorf("%s, in %s, cannot change by phase when phases is %q", label, e.holderOf(i), e.profile.Phases)
			}
		}
	}
	return nil
}

func (e *Export) checkModelParts() error {
	if p := e.profile; p.Pawn != 0 || p.Material != apart || p.First != "" || p.Unwritten != nil || p.Zero != nil || p.Keep != nil {
		return errors.New("first, pawn, material, unwritten, zero and keep are for Farsight's weights; a fitted trace is already in its engine's layout")
	}
	for n, t := range e.terms {
		if e.model.Terms[n].Tapered && slices.ContainsFunc(e.parts[t.Offset:][:t.Size], func(p part) bool { return p&whole != 0 }) {
			return fmt.Errorf("%s is tapered: add .mg, .eg or .pair", t.Name)
		}
	}
	return nil
}

// cut takes the mean where the target has one value for two of ours.
func (e *Export) cut() {
	for kind := board.Pawn; kind <= board.King; kind++ {
		for s := range board.Square(squares) {
			if own := e.tableStart(kind) + int(s); own != e.tableIndex(kind, s) {
				shared := &e.values[e.tableIndex(kind, s)]
				*shared = value{(shared[0] + e.values[own][0]) / 2, (shared[1] + e.values[own][1]) / 2}
			}
		}
	}
	for i, v := range e.values {
		switch e.parts[i] {
		case 0:
			e.values[i] = value{}
		case whole:
			e.values[i] = value{v.mean(), v.mean()}
			e.tie(slotOf(i, 0), slotOf(i, 1))
		}
	}
	_ = e.eachCell("zero", e.profile.Zero, func(c cell) error { // takeProfile has checked them
		for _, s := range c.slots() {
			*e.at(s) = 0
		}
		return nil
	})
}
