package tuning

import (
	"fmt"
	"math"
	"strconv"

	"github.com/farsight/farsight/tuning/internal/solver"
)

// positionsPerNumber is about the least data at which a fit stops following chance.
const positionsPerNumber = 50

// HoldoutRose reports whether the start predicts the held-out positions better than the fit does.
func (r *Result) HoldoutRose() bool {
	const visible = 1e-6 // as losses are printed
	return r.HeldOut > 0 && r.HoldoutLoss > r.StartHoldoutLoss+visible
}

// PredictsNothing reports whether the fit is no better than a constant, but for the little
// that chance gives it. It is false if there are too few positions to tell.
func (r *Result) PredictsNothing() bool {
	const fewestPositions, byChance = 200, 0.02
	return r.Positions-r.HeldOut >= fewestPositions && r.ConstantLoss > 0 && r.TrainLoss > (1-byChance)*r.ConstantLoss
}

// Changed returns how many values differ from the start's.
func (r *Result) Changed() (count int) {
	for _, t := range r.layout.tables {
		for i := t.Offset; i < t.Offset+t.Size; i++ {
			from, to := r.layout.start[i], r.weights[i]
			if from[solver.MG] != to[solver.MG] {
				count++
			}
			if from[solver.EG] != to[solver.EG] && !t.untapered {
				count++
			}
		}
	}
	return count
}

// Warnings says, in sentences, what speaks against the fit.
func (r *Result) Warnings() (warnings []string) {
	if r.HoldoutRose() {
		warnings = append(warnings, fmt.Sprintf("the held-out loss got worse, from %.6f to %.6f", r.StartHoldoutLoss, r.HoldoutLoss))
	}
	if fitted, enough := r.Positions-r.HeldOut, r.Parameters*positionsPerNumber; fitted < enough {
		const digits, positionsPerGame = 2, 80
		about := func(n int) int {
			unit := int(math.Pow10(max(len(strconv.Itoa(n))-digits, 0)))
			return (n + unit - 1) / unit * unit
		}
		warnings = append(warnings, fmt.Sprintf("too little data: %d positions for %d numbers; about %d positions (%d games) would do, or fit fewer terms",
			fitted, r.Parameters, about(enough), about(enough/positionsPerGame+1)))
	}
	return warnings
}
