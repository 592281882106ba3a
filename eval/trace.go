package eval

import (
	"math/bits"

	"github.com/farsight/farsight/board"
)

// Count says that the weight Weights.Values[Index] applies N times.
type Count struct{ Index, N int }

// Trace lists the weights that a position uses, in rising order. It does not
// depend on their values; with them, the formula in the package comment gives
// the score. [Weights.Terms] says which term an index belongs to.
type Trace struct {
	Phase  int        // from 0 to MaxPhase
	Linear []Count    // White's count less Black's
	Danger [2][]Count // by the attacking side
	Scale  [2][]Count // by the side for whose endgame lead they would apply
}

// tally counts the uses of each slot. It is all zero between traces.
type tally struct {
	counts [maxSlots][2]int16    // by side
	used   [maxSlots / 64]uint64 // a bit for each slot that may have a count
}

// Trace fills t for a position, reusing its slices.
func (e *Evaluator) Trace(p *board.Position, t *Trace) {
	_, phase := (*pass[traced])(e).evaluate(p)
	*t = Trace{phase, t.Linear[:0], [2][]Count{t.Danger[0][:0], t.Danger[1][:0]}, [2][]Count{t.Scale[0][:0], t.Scale[1][:0]}}

	for word, used := range &e.tally.used {
		for ; used != 0; used &= used - 1 {
			index := (64*word + bits.TrailingZeros64(used)) % maxSlots
			counts := &e.tally.counts[index]
			t.add(index, int(counts[board.White]), int(counts[board.Black]))
			*counts = [2]int16{}
		}
	}
	clear(e.tally.used[:])
	if e.formulas != nil {
		e.formulas.trace(p, t)
	}
}

func (t *Trace) add(index, white, black int) {
	lists := &t.Danger
	switch table.kinds[index%maxSlots] {
	case Linear:
		if white != black {
			t.Linear = append(t.Linear, Count{index, white - black})
		}
		return
	case Scale:
		lists = &t.Scale
	}
	if white != 0 {
		lists[board.White] = append(lists[board.White], Count{index, white})
	}
	if black != 0 {
		lists[board.Black] = append(lists[board.Black], Count{index, black})
	}
}
