package export

import (
	"errors"
	"fmt"
	"math"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

// Read returns the numbers that an engine's source files have in the arrays of
// a profile. They stay in the engine's units, through refits too. Patching them
// back changes no byte, and tells whether the profile is in doubt.
func Read(profile *Profile, files ...File) (*Export, error) {
	if profile == nil {
		return nil, errors.New("reading an engine's source takes a profile")
	}
	start := eval.Material()
	start.Provenance = eval.Provenance{Source: fmt.Sprintf("the tables in %s, by the profile %s", pathsOf(files), profile.name)}
	e, err := New(start, profile)
	if err != nil {
		return nil, err
	}
	_, old, err := e.find(files)
	if err != nil {
		return nil, err
	}
	e.read, e.units, e.origin = true, e.unitsOf(old), []string{"Read from " + start.Provenance.Source + "."}
	e = e.withDecimalsOf(old, e.units)
	numbers := e.numbersIn(old)
	e.keepPhase(numbers)
	for s, first := range e.leader {
		*e.at(slot(s)) = numbers[first]
	}
	e.separateMaterial(numbers)
	e.multiply(1 / e.units)
	e.excess = rounded{e, e.units}.excessOf(old)
	return e, nil
}

// eachNumber visits the slots of every entry, with the number as the file has it.
func eachNumber(old []found, visit func(c cell, s slot, n float64)) {
	for _, f := range old {
		for i, c := range f.cells {
			for _, s := range c.slots() {
				visit(c, s, f.entries[i].Values[min(s.half(), len(f.entries[i].Values)-1)])
			}
		}
	}
}

// numbersIn returns the files' number for each leading slot, or the mean if they have several.
func (e *Export) numbersIn(old []found) map[slot]float64 {
	numbers, counts := map[slot]float64{}, map[slot]float64{}
	eachNumber(old, func(c cell, s slot, n float64) {
		numbers[e.leader[s]] += float64(c.sign) * n
		counts[e.leader[s]]++
	})
	for s, count := range counts {
		numbers[s] = e.round(s.index(), numbers[s]/count)
	}
	return numbers
}

// unitsOf returns the engine's units to a centipawn. Unless the profile gives
// them, they are taken for centipawns if its pawn is anywhere near 100.
func (e *Export) unitsOf(old []found) float64 {
	const near = 2
	usual := float64(board.Pawn.Value())
	if p := e.profile; p.Pawn != 0 || p.Scale != 0 || p.Material == fixed {
		return e.Scale() // the export still has a usual pawn
	}
	if pawn, _ := e.pawns(old); pawn > 0 && (pawn < usual/near || pawn > usual*near) {
		return pawn / usual
	}
	return 1
}

// separateMaterial takes out of the tables what the engine's entries include.
func (e *Export) separateMaterial(numbers map[slot]float64) {
	for half := range halves {
		e.shift(board.King, half, -float64(e.profile.King))
		for kind := board.Pawn; kind <= board.Queen; kind++ {
			s := slotOf(e.materialIndex(kind), half)
			switch _, held := numbers[e.leader[s]]; {
			case e.profile.Material == fixed:
				*e.at(s) = float64(e.profile.Values[kind-board.Pawn])
			case e.profile.Material == folded && !held:
				*e.at(s) = e.foldedValue(kind, half)
				fallthrough
			case e.profile.Material == folded:
				e.shift(kind, half, -*e.at(s))
			}
		}
	}
}

// foldedValue returns the mean of a table, which for a pawn ends at the middle of the board.
func (e *Export) foldedValue(kind board.Kind, half int) float64 {
	first, end := 0, squares
	if kind == board.Pawn {
		first, end = files, squares/2
	}
	sum := 0.0
	for s := first; s < end; s++ {
		sum += e.values[e.tableIndex(kind, board.Square(s))][half]
	}
	return e.round(e.tableIndex(kind, board.Square(first)), sum/float64(end-first))
}

// excessOf returns what the files' entries have beyond their weights.
func (r rounded) excessOf(old []found) map[int]value {
	excess := map[int]value{}
	eachNumber(old, func(c cell, s slot, n float64) {
		if p := c.partOf(s); n != r.number(c, p) {
			rest := excess[c.id]
			rest[p.half()] = n - r.number(c, p)
			excess[c.id] = rest
		}
	})
	return excess
}

// Weights returns the export as Farsight's weights, in centipawns, with zero for
// the terms that the profile does not name. Farsight blends the middlegame and
// the endgame by its own phase, whatever the engine's is.
func (e *Export) Weights() (*eval.Weights, error) {
	if e.weights == nil {
		return nil, errors.New("a fitted trace has its engine's terms, and not Farsight's")
	}
	w := e.weights.Clone()
	for _, t := range e.terms {
		for i := t.Offset; i < t.Offset+t.Size; i++ {
			v := e.values[i]
			if e.isTable(i) {
				v = e.values[e.tableIndex(e.placeOf(i))]
			}
			if size := max(math.Abs(v[0]), math.Abs(v[1])); size > eval.MaxWeight {
				return nil, fmt.Errorf("%w: %s, in %s, is %.0f centipawns in size, and a weight can be %d; check the profile's `king` and `scale`",
					ErrValue, t.Label(i-t.Offset), e.holderOf(i), size, eval.MaxWeight)
			}
			w.Values[i] = eval.Weight{MG: int(math.Round(v[0])), EG: int(math.Round(v[1]))}
		}
	}
	return w, nil
}
