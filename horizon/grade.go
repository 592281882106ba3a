package horizon

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/farsight/farsight/data/pgn"
	"github.com/farsight/farsight/eval"
)

// Grade is what Lichess would call a move. It is "" for a sound one. These thresholds
// are for players: a [Verdict] is a blunder from [BlunderLoss] on, where Lichess sees a mistake.
type Grade string

// The grades.
const (
	GradeInaccuracy Grade = "inaccuracy" // ?!
	GradeMistake    Grade = "mistake"    // ?
	GradeBlunder    Grade = "blunder"    // ??
)

// Mark returns "?!", "?", "??" or "".
func (g Grade) Mark() string {
	return map[Grade]string{GradeInaccuracy: "?!", GradeMistake: "?", GradeBlunder: "??"}[g]
}

func (g Grade) glyph() pgn.Glyph {
	return map[Grade]pgn.Glyph{GradeInaccuracy: pgn.Dubious, GradeMistake: pgn.Mistake, GradeBlunder: pgn.Blunder}[g]
}

const (
	// lichessK turns Stockfish's centipawns into Lichess's chances of winning.
	lichessK = 0.00368208 * 400
	// A move that gives up so much of those chances gets a grade.
	inaccuracyLoss, mistakeLoss, blunderLoss = 0.05, 0.10, 0.15
	// To allow or to miss a mate is less grave if the game is decided by so many centipawns anyway.
	decided, hopeless = 700, 1000
)

// lichessScale reads the scores of a referee that has this K as Lichess reads Stockfish's.
type lichessScale float64

func (k lichessScale) centipawns(s eval.Score) float64 { return float64(s) * float64(k) / stockfishK }

// chances returns the mover's, from 0 to 1.
func (k lichessScale) chances(s eval.Score) float64 {
	return eval.Score(1).Expected(lichessK * min(max(k.centipawns(s), -hopeless), hopeless))
}

// grade compares the scores of the best move and of the one that was played.
func (k lichessScale) grade(best, played eval.Score) Grade {
	ofMate := func(lead float64) Grade {
		switch {
		case lead >= hopeless:
			return GradeInaccuracy
		case lead > decided:
			return GradeMistake
		}
		return GradeBlunder
	}
	loss := k.chances(best) - k.chances(played)
	switch {
	case played >= best:
		return ""
	case played.IsMate() && played < 0: // even if another move is mated later
		return ofMate(-k.centipawns(best))
	case best.IsMate() && best > 0 && !played.IsMate():
		return ofMate(k.centipawns(played))
	case loss >= blunderLoss:
		return GradeBlunder
	case loss >= mistakeLoss:
		return GradeMistake
	case loss >= inaccuracyLoss:
		return GradeInaccuracy
	}
	return ""
}

// moveAccuracy is Lichess's curve from the chances that a move gives up to a percentage.
func moveAccuracy(loss float64) float64 {
	const scale, decay, offset, allowance = 103.1668, 4.354, 3.1669, 1
	return min(max(scale*math.Exp(-decay*loss)-offset+allowance, 0), 100)
}

// gameAccuracy follows Lichess: it is halfway between the harmonic mean of the moves' accuracies,
// and a mean in which a move counts more where the game swings. Each has a weight from [swings].
func gameAccuracy(accuracies, weights []float64) float64 {
	bounded := make([]float64, len(accuracies))
	for i, accuracy := range accuracies {
		bounded[i] = max(accuracy, 1)
	}
	return (stat.Mean(accuracies, weights) + stat.HarmonicMean(bounded, nil)) / 2
}

// swings returns, for each move between positions in which White has these chances, how much they vary around it.
func swings(chances []float64) []float64 {
	const least, most = 0.005, 0.12
	weights := make([]float64, len(chances)-1)
	window := min(max(len(weights)/10, 2), 8, len(chances))
	for i := range weights {
		start := max(i+2-window, 0)
		weights[i] = min(max(stat.PopStdDev(chances[start:start+window], nil), least), most)
	}
	return weights
}
