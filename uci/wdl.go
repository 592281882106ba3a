package uci

import (
	_ "embed"
	"encoding/json"
	"math"
	"sync"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
)

//go:embed wdl.json
var wdlFile []byte

// ShippedWDL returns the model that was fitted to the default weights' own games.
// internal/bench/calibrate fits it again, and rates the shipped ladder too.
var ShippedWDL = shipped[WDL](wdlFile)

func shipped[T any](file []byte) func() *T {
	return sync.OnceValue(func() *T {
		value := new(T)
		if err := json.Unmarshal(file, value); err != nil {
			panic("calibration: a shipped file is damaged: " + err.Error())
		}
		return value
	})
}

// Traits describes a position by what changes the meaning of a score: a constant,
// the material, its square, and the share of the fifty moves that has run out.
type Traits [4]float64

const (
	// fullMaterial is both sides' pieces at the start, by board.Kind.Value.
	fullMaterial   = 7800
	fiftyMovePlies = 100
	pawn           = 100
)

// TraitsOf returns those of a position.
func TraitsOf(p *board.Position) Traits {
	material := 0
	for kind := board.Pawn; kind < board.King; kind++ {
		material += kind.Value() * p.ByKind(kind).Count()
	}
	share := min(float64(material)/fullMaterial, 1) - 0.5
	return Traits{1, share, share * share, min(float64(p.HalfMoveClock())/fiftyMovePlies, 1)}
}

// WDL turns a score into the chances of a win, a draw and a loss. It is an ordered
// logistic model: the mover wins if its lead, with luck added, is above a margin, and
// loses if it is below minus that margin. So for any numbers here the chances are those
// of the opponent reversed, and a higher score never means a worse outlook.
type WDL struct {
	// Player played the Games to which the model was fitted.
	Player string `json:"player"`
	Games  int    `json:"games"`
	// These weigh the traits, for the logarithms of the lead at a score of one pawn, of
	// the power of the score by which the lead grows, and of the margin.
	Lead   Traits `json:"lead"`
	Power  Traits `json:"power"`
	Margin Traits `json:"margin"`
}

func (t Traits) weighed(weights Traits) float64 {
	sum := 0.0
	for i, weight := range weights {
		sum += weight * t[i]
	}
	return math.Exp(sum)
}

// Odds is the model's view of one position.
type Odds struct{ Lead, Power, Margin float64 }

// Odds looks at a score in centipawns, for the mover.
func (m *WDL) Odds(score eval.Score, t Traits) Odds {
	power := t.weighed(m.Power)
	lead := t.weighed(m.Lead) * math.Pow(math.Abs(float64(score))/pawn, power)
	return Odds{math.Copysign(lead, float64(score)), power, t.weighed(m.Margin)}
}

// Chances returns those of a win and a loss. The rest is a draw.
func (o Odds) Chances() (win, loss float64) {
	return 1 / (1 + math.Exp(o.Margin-o.Lead)), 1 / (1 + math.Exp(o.Margin+o.Lead))
}

// PerMille returns the mover's chances as UCI gives them: whole numbers that add up to 1,000.
func (m *WDL) PerMille(p *board.Position, score eval.Score) (win, draw, loss int) {
	const all = 1000
	switch _, ending := board.NewGame(*p).Outcome(); {
	case score.IsMate() && score > 0:
		return all, 0, 0
	case score.IsMate():
		return 0, 0, all
	case ending != "":
		return 0, all, 0
	}
	w, l := m.Odds(score, TraitsOf(p)).Chances()
	win = int(math.Round(all * w))
	loss = min(int(math.Round(all*l)), all-win)
	return win, all - win - loss, loss
}
