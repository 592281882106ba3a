package uci

import (
	"context"
	"math"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/search"
)

// ScoresFEN is a quiet position in which White, to move, has an extra knight.
// It and its mirror images show an engine's view and scale.
const ScoresFEN = "r1bq1rk1/ppp1bppp/3p1n2/8/8/2NP1N2/PPP1BPPP/R1BQ1RK1 w - - 0 12"

// odds are two positions with White to move: one with something extra, one with as much less.
type odds [2]string

var (
	knightOdds = odds{ScoresFEN, "r1bq1rk1/ppp1bppp/2np1n2/8/8/3P1N2/PPP1BPPP/R1BQ1RK1 w - - 0 12"}
	pawnOdds   = odds{ // of three pawns
		"r1bq1rk1/4bppp/2np1n2/8/8/2NP1N2/PPP1BPPP/R1BQ1RK1 w - - 0 12",
		"r1bq1rk1/ppp1bppp/2np1n2/8/8/2NP1N2/4BPPP/R1BQ1RK1 w - - 0 12",
	}
)

// Scores says how to read an engine's scores. UCI asks for centipawns, for the side to move.
type Scores struct {
	// Given is false if the engine printed none, or failed.
	Given bool
	// Negated says, by the colour of the side to move, whether a score is for the other side.
	// It is {false, true} for an engine that scores for White.
	Negated [2]bool
	// Knight is what the engine prints for an extra knight.
	Knight float64
	// Unit is the centipawns in one of the engine's units. It is 0 if the scores are of no use.
	Unit float64
}

// trustedScores reads scores as they are printed.
var trustedScores = Scores{Given: true, Unit: 1}

// Usable reports whether the scores can be turned into centipawns for the side to move.
func (s Scores) Usable() bool { return s.Unit > 0 }

func (s Scores) correct(raw rawScore, mover board.Color) eval.Score {
	if !raw.given || !s.Usable() {
		return eval.NoScore
	}
	if s.Negated[mover] {
		raw.value = -raw.value
	}
	if raw.isMate {
		return mateScore(int64(raw.value))
	}
	const most = float64(eval.MaxCentipawns)
	return eval.Score(math.Round(min(max(raw.value*s.Unit, -most), most)))
}

// Scores finds the view and the scale of the engine's scores.
func (e *Examination) Scores(ctx context.Context) (Scores, error) {
	return examine(ctx, e, func(s *sitting) Scores {
		return remember(s, "scores", func() Scores {
			// Some engines print nothing in their first iterations, and some know no depth.
			for _, limit := range []search.Limit{{Depth: 1}, {Time: shortMoveTime}, {Depth: 6}} {
				if scores := s.scoresAt(limit, knightOdds); scores.Given {
					if !scores.Usable() { // an untuned engine may only be wrong about knights
						second := s.scoresAt(limit, pawnOdds)
						scores.Negated, scores.Unit = second.Negated, second.Unit
					}
					return scores
				}
				if s.silent && limit.Time > 0 {
					break
				}
			}
			return Scores{}
		})
	})
}

func (s *sitting) scoresAt(limit search.Limit, positions odds) Scores {
	var knight [2]float64 // by the side to move
	hasFraction := false
	for _, mover := range []board.Color{board.White, board.Black} {
		for i, fen := range positions {
			p := mustParse(fen)
			if mover == board.Black {
				p = p.Flip()
			}
			t := s.try(p, limit)
			score := t.score
			if !score.given || score.isMate || t.cut && limit.Depth == 1 {
				return Scores{}
			}
			knight[mover] += score.value * [2]float64{0.5, -0.5}[i]
			hasFraction = hasFraction || score.value != math.Trunc(score.value)
		}
	}
	white, black := math.Abs(knight[board.White]), math.Abs(knight[board.Black])
	scores := Scores{Given: true, Knight: (white + black) / 2}
	if min(white, black) > max(white, black)/3 {
		scores.Negated = [2]bool{knight[board.White] < 0, knight[board.Black] < 0}
		scores.Unit = unitOf(scores.Knight, hasFraction)
	}
	return scores
}

// unitOf tells the unit from the worth of a knight. Sound engines give it 250 to 900
// centipawns, so only a power of ten that is beyond doubt is corrected.
func unitOf(knight float64, hasFraction bool) float64 {
	const least, most, leastSure, mostSure = 100, 1600, 200, 800
	if knight >= least && knight <= most {
		return 1
	}
	units := []float64{0.1, 0.01}
	if hasFraction { // whole pawns would call any small lead a draw
		units = append(units, 100)
	}
	for _, unit := range units {
		if centipawns := knight * unit; centipawns >= leastSure && centipawns <= mostSure {
			return unit
		}
	}
	return 0
}
