package eval

import (
	"math"
	"slices"

	"github.com/farsight/farsight/board"
)

// The parts of an explanation that are no single term's.
const dangerPart, scalePart, roundingPart = "king_danger", "endgame_scale", "rounding"

// Part is one line of an explanation.
type Part struct {
	Group string `json:"group"`
	// Term is a term's name, or one of "king_danger", "endgame_scale" and
	// "rounding" for the three parts that are no single term's.
	Term    string `json:"term"`
	Meaning string `json:"meaning"`
	// Centipawns is the part's share of the score, for White.
	Centipawns int `json:"centipawns"`
}

// Explanation is a static score taken apart.
type Explanation struct {
	Score Score // for White
	Phase int
	// Parts add up to Score exactly. Terms that contribute nothing are left out.
	Parts []Part
}

// Explain takes a position's score apart by term.
func Explain(w *Weights, p *board.Position) Explanation { return NewEvaluator(w).Explain(p) }

// Explain takes a position's score apart by term.
func (e *Evaluator) Explain(p *board.Position) Explanation {
	var trace Trace
	e.Trace(p, &trace)
	score, phase := (*pass[plain])(e).evaluate(p)
	result := Explanation{Score: Score(score), Phase: phase}
	rest := score
	share := func(mg, eg float64) int {
		n := int(math.Round((mg*float64(phase) + eg*float64(MaxPhase-phase)) / MaxPhase))
		rest -= n
		return n
	}

	terms := table.terms
	if e.formulas != nil {
		terms = slices.Concat(terms, e.formulas.terms)
	}
	for _, t := range terms {
		sum := e.total(trace.Linear, t.Offset, t.Offset+t.Size)
		if n := share(float64(sum.mg()), float64(sum.eg())); n != 0 {
			result.Parts = append(result.Parts, Part{t.Group, t.Name, t.Meaning, n})
		}
	}

	whiteMG, whiteEG := dangerValue(e.total(trace.Danger[board.White], 0, maxSlots))
	blackMG, blackEG := dangerValue(e.total(trace.Danger[board.Black], 0, maxSlots))
	danger := share(float64(whiteMG-blackMG), float64(whiteEG-blackEG))

	eg := e.total(trace.Linear, 0, math.MaxInt).eg() + whiteEG - blackEG
	stretch := clamp(e.total(trace.Scale[flag(eg <= 0)], 0, maxSlots).eg(), neutralScale)
	scaled := share(0, float64(eg*stretch)/neutralScale)

	result.Parts = append(result.Parts,
		Part{"king", dangerPart, "White's attack on the king less Black's", danger},
		Part{"scale", scalePart, "How much easier or harder than usual this ending is to win", scaled},
		Part{roundingPart, roundingPart, "What rounding each line to whole centipawns left over", rest})
	return result
}

// total adds up the weights with an index from first up to end.
func (e *Evaluator) total(counts []Count, first, end int) (sum packedScore) {
	for _, c := range counts {
		if first <= c.Index && c.Index < end {
			sum += e.weightAt(c.Index) * packedScore(c.N)
		}
	}
	return sum
}

func (e *Evaluator) weightAt(index int) packedScore {
	if index >= Size() {
		return packedScore(e.formulas.weights[index-Size()])
	}
	return e.weights[index]
}
