package tuning

import (
	"fmt"
	"math"
	"strconv"
)

// positionsPerNumber is about the least data at which a fit stops following chance.
const positionsPerNumber = 50

// Warnings says, in sentences, what speaks against the fit.
func (r *Result) Warnings() (warnings []string) {
	const visible = 1e-6 // as losses are printed
	if r.HeldOut > 0 && r.HoldoutLoss > r.StartHoldoutLoss+visible {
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
