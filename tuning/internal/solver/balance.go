package solver

// phaseBands is the number of equal ranges of the phase that are balanced against each other.
const phaseBands = 5

// mostBoost keeps the few rows of a nearly empty band from deciding its weights.
const mostBoost = 5

func bandOf(label *Label) int { return min(int(label.Phase*phaseBands), phaseBands-1) }

// weightOf returns how much a row counts.
func (d *Data) weightOf(label *Label) float64 {
	return float64(label.Weight) * d.balance[bandOf(label)]
}

// balanceOf returns the factors that give each band of the phase that occurs
// the same weight in all, and leave the weight of all rows together as it is.
func balanceOf(blocks []*Block) (factors [phaseBands]float64) {
	var totals [phaseBands]float64
	for _, b := range blocks {
		for i := range b.labels {
			totals[bandOf(&b.labels[i])] += float64(b.labels[i].Weight)
		}
	}
	var before, after, occupied float64
	for _, total := range totals {
		if total > 0 {
			before, occupied = before+total, occupied+1
		}
	}
	for band, total := range totals {
		factors[band] = min(before/occupied/total, mostBoost)
		after += factors[band] * total
	}
	for band := range factors {
		factors[band] *= before / after
	}
	return factors
}
