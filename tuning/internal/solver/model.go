package solver

import "math"

// The constants of the evaluation's two non-linear parts.
const (
	dangerDivisorMG = 256
	dangerDivisorEG = 16
	scaleUnit       = 128
	maxScale        = 2
)

// centipawnsPerLogit is the score at which the odds of winning are e to 1, when K is 1.
const centipawnsPerLogit = 400

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// scratch is one thread's view of the block that it is working on.
type scratch struct {
	table table
	// gradients holds each part's sums, and then the score's slope in each of them.
	gradients   [parts][BlockRows]Vec
	scores      [BlockRows]float64
	residuals   [BlockRows]float64 // prediction minus label, times the root of the row's weight
	derivatives [BlockRows]float64 // the slope of the error in the score; 0 if held out
	factors     [BlockRows]float64
}

// load fills the table with each entry's count times its weight.
func (s *scratch) load(b *Block, weights []Vec) {
	for code, entry := range b.dictionary {
		w, n := weights[entry.Index], float64(entry.N)
		s.table[code] = Vec{w[MG] * n, w[EG] * n}
	}
}

// score sets the scores and slopes of a block's rows.
func (s *scratch) score(b *Block, weights []Vec) {
	s.load(b, weights)
	linear := true
	for part, rows := range b.parts {
		linear = linear && (part == Linear || rows.codes == nil)
	}
	for part, rows := range b.parts {
		if rows.codes != nil {
			gather(rows.codes, rows.lengths, &s.table, s.gradients[part][:])
		} else if part == Linear || !linear {
			clear(s.gradients[part][:len(b.labels)])
		}
	}
	for i, base := range b.base {
		s.gradients[Linear][i][MG] += float64(base[MG])
		s.gradients[Linear][i][EG] += float64(base[EG])
	}
	for i := range b.labels {
		phase := float64(b.labels[i].Phase)
		if !linear {
			s.combine(i, phase)
			continue
		}
		sum := &s.gradients[Linear][i]
		s.scores[i] = sum[MG]*phase + sum[EG]*(1-phase)
		sum[MG], sum[EG] = phase, 1-phase
	}
}

// relu returns x and its slope of 1 if x is above zero, and else zeros.
// The sign is as good as random, so it avoids a branch.
func relu(x float64) (value, slope float64) {
	slope = float64(math.Float64bits(0-x) >> 63)
	return x * slope, slope
}

// combine turns the five sums of a row into its score and their slopes.
func (s *scratch) combine(i int, phase float64) {
	sum, white, black := &s.gradients[Linear][i], &s.gradients[DangerByWhite][i], &s.gradients[DangerByBlack][i]
	whiteMG, _ := relu(white[MG])
	blackMG, _ := relu(black[MG])
	whiteEG, whiteSlope := relu(white[EG])
	blackEG, blackSlope := relu(black[EG])
	mg := sum[MG] + (whiteMG*whiteMG-blackMG*blackMG)/dangerDivisorMG
	eg := sum[EG] + (whiteEG-blackEG)/dangerDivisorEG

	whiteLeads := int(math.Float64bits(0-eg) >> 63)
	leader, other := &s.gradients[ScaleForBlack-whiteLeads][i], &s.gradients[ScaleForWhite+whiteLeads][i]
	scale, scaleSlope := 1+leader[EG]/scaleUnit, eg*(1-phase)/scaleUnit
	if scale < 0 || scale > maxScale {
		scale, scaleSlope = min(max(scale, 0), maxScale), 0
	}
	share := scale * (1 - phase)
	s.scores[i] = mg*phase + eg*share

	sum[MG], sum[EG] = phase, share
	white[MG], white[EG] = 2*phase*whiteMG/dangerDivisorMG, share*whiteSlope/dangerDivisorEG
	black[MG], black[EG] = -2*phase*blackMG/dangerDivisorMG, -share*blackSlope/dangerDivisorEG
	leader[MG], leader[EG] = 0, scaleSlope
	other[MG], other[EG] = 0, 0
}

// backpropagate adds each row's slopes, times its factor, to the table entries of its codes.
func (s *scratch) backpropagate(b *Block) {
	clear(s.table[:len(b.dictionary)])
	for part, rows := range b.parts {
		scatter(rows.codes, rows.lengths, &s.table, s.gradients[part][:], s.factors[:])
	}
}

// collect adds the table's entries, each times a function of its count, to their weights' totals.
func (s *scratch) collect(b *Block, totals []Vec, of func(count float64) float64) {
	for code := unroll; code < len(b.dictionary); code++ {
		entry := b.dictionary[code]
		n := of(float64(entry.N))
		totals[entry.Index][MG] += n * s.table[code][MG]
		totals[entry.Index][EG] += n * s.table[code][EG]
	}
}

func itself(n float64) float64  { return n }
func squared(n float64) float64 { return n * n }

// Scores returns the score of every row.
func Scores(blocks []*Block, weights []Vec) []float64 {
	var scores []float64
	s := new(scratch)
	for _, b := range blocks {
		s.score(b, weights)
		scores = append(scores, s.scores[:len(b.labels)]...)
	}
	return scores
}
