package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
)

// Method is a way to label the positions of games. It serves as a flag's value.
type Method string

// The methods.
const (
	// Texel labels a position with the game's result and its own search's score.
	Texel Method = "texel"
	// Horizon corrects each score by the scores that followed it.
	Horizon Method = "horizon"
	// Ranking is found only in stored runs and fits. Its labels were those of Horizon.
	Ranking Method = "ranking"
)

// Rescores reports whether the method replaces the searches' scores.
func (m Method) Rescores() bool { return m == Horizon || m == Ranking }

// Blend returns the WDL lambda, the score's share of the label, that suits the method in self-play.
func (m Method) Blend() float64 {
	if m.Rescores() {
		return 1 // the result is in the score already
	}
	return 0.8
}

func (m Method) String() string { return string(m) }

// Type names the flag's value in help texts.
func (m Method) Type() string { return "METHOD" }

// Set reads the flag's value.
func (m *Method) Set(text string) error {
	switch Method(text) {
	case Texel, Horizon:
		*m = Method(text)
		return nil
	case Ranking:
		return fmt.Errorf("want %s or %s; ranking was removed, as it gave weaker weights, so a run that used it cannot resume", Texel, Horizon)
	}
	return fmt.Errorf("want %s or %s", Texel, Horizon)
}

// tdLambda is the λ of TD(λ): the share of a position's label that comes from the next position's.
// A label thus looks about ten plies past the search that scored it.
const tdLambda = 0.9

// surest keeps an expected score off 0 and 1, which have no centipawns.
const surest = 1e-6

// rescore replaces each score of a finished game by one that knows what came
// next: an average of the later searches' expected scores, each counting less
// than the one before, that ends in the result. Where a search was fooled, the
// collapse that followed corrects it. Moves without a score stay so.
func rescore(g *data.Game, k float64) {
	if g.Result == board.Unfinished {
		return
	}
	expected := g.Result.Points()
	for ply, score := range slices.Backward(g.Scores) {
		if score == eval.NoScore {
			continue
		}
		expected = min(max(tdLambda*expected+(1-tdLambda)*score.Expected(k), surest), 1-surest)
		centipawns := math.Round(400 / k * math.Log(expected/(1-expected)))
		g.Scores[ply] = eval.Score(min(max(centipawns, -float64(eval.MaxCentipawns)), float64(eval.MaxCentipawns)))
	}
}
