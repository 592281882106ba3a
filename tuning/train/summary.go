package train

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/view/texttable"
)

// Summary is what a run achieved. An interrupted run lacks the closing measurements.
type Summary struct {
	Run         int64   `json:"run"`
	Seed        uint64  `json:"seed,string"`
	From        string  `json:"from"`
	Generations int     `json:"generations"`
	Games       int     `json:"games"`
	Seconds     float64 `json:"seconds"`
	// Elo is that of the final weights against the starting ones.
	Elo      *float64 `json:"elo"`
	EloError *float64 `json:"elo_error"`
	EloGames int      `json:"elo_games"`
	// Blunder rates are per 1,000 positions of games that no fit saw.
	Before           *float64 `json:"blunder_rate_before"`
	BeforeError      *float64 `json:"blunder_rate_before_error"`
	After            *float64 `json:"blunder_rate_after"`
	AfterError       *float64 `json:"blunder_rate_after_error"`
	BlunderPositions int      `json:"blunder_positions"`

	History     []Generation `json:"history"`
	PieceValues []PieceValue `json:"piece_values"`

	Weights   *eval.Weights `json:"-"`
	WeightsID int64         `json:"weights_id"`
	Out       string        `json:"out,omitempty"` // for the caller to fill in
}

// Generation is one row of the history. Elo is the candidate's against the
// weights that played the games.
type Generation struct {
	Generation  int      `json:"generation"`
	Games       int      `json:"games"`
	Positions   int      `json:"positions"`
	TrainLoss   float64  `json:"train_loss"`
	HoldoutLoss *float64 `json:"holdout_loss"` // nil if no game was held out
	Elo         float64  `json:"elo"`
	EloError    float64  `json:"elo_error"`
	Promoted    bool     `json:"promoted"`
	BlunderRate *float64 `json:"blunder_rate"`
	Seconds     float64  `json:"seconds"`
}

// PieceValue is what a piece is worth, in centipawns.
type PieceValue struct {
	Piece string `json:"piece"`
	MG    int    `json:"mg"`
	EG    int    `json:"eg"`
}

func (t *trainer) summarise(ctx context.Context, s *Summary) error {
	s.From, s.Generations, s.Seconds = t.StartName, t.Done, t.Elapsed.Seconds()
	s.Weights, s.WeightsID, s.History = t.best, t.Best, []Generation{}
	terms := eval.Terms()
	material := terms[slices.IndexFunc(terms, func(t eval.Term) bool { return t.Name == "material" })]
	for i, piece := range material.Axes[0].Labels {
		value := t.best.Values[material.Offset+i]
		s.PieceValues = append(s.PieceValues, PieceValue{piece, value.MG, value.EG})
	}
	generations, err := t.DB.Generations(ctx, t.run)
	if err != nil {
		return err
	}
	for _, g := range generations {
		s.History = append(s.History, Generation{g.Number, g.Games, g.Positions, g.TrainLoss, measured(g.HoldoutLoss), g.Elo, g.EloError, g.Promoted, g.BlunderRate, g.Seconds})
	}
	s.Games, err = t.DB.CountGames(ctx, store.Filter{Run: t.run})
	return err
}

// measured returns nil for the NaN that stands for no measurement in the database.
func measured(loss float64) *float64 {
	if math.IsNaN(loss) {
		return nil
	}
	return &loss
}

func lossText(loss *float64) string {
	if loss == nil {
		return "none"
	}
	return fmt.Sprintf("%.5f", *loss)
}

// WriteText prints the summary for a reader.
func (s *Summary) WriteText(w io.Writer) {
	if len(s.History) > 0 {
		history := texttable.New("generation", "games", "positions", "loss", "held out", "Elo gain", "<promoted", "blunders/1000", "seconds")
		for _, g := range s.History {
			blunders := ""
			if g.BlunderRate != nil {
				blunders = fmt.Sprintf("%.0f", *g.BlunderRate)
			}
			history.Add(g.Generation, g.Games, g.Positions, lossText(&g.TrainLoss), lossText(g.HoldoutLoss),
				fmt.Sprintf("%+.0f ± %3.0f", g.Elo, g.EloError), map[bool]string{true: "yes", false: "no"}[g.Promoted],
				blunders, fmt.Sprintf("%.0f", g.Seconds))
		}
		history.Write(w, "")
		fmt.Fprintln(w)
		values := texttable.New("<piece", "middlegame", "endgame")
		for _, v := range s.PieceValues {
			values.Add(v.Piece, v.MG, v.EG)
		}
		values.Write(w, "")
		fmt.Fprintln(w)
	}
	fmt.Fprintf(w, "%d games in %.0f s.\n", s.Games, s.Seconds)
	if s.Elo != nil {
		fmt.Fprintf(w, "Against %s: %+.0f ± %.0f Elo over %d games.\n", s.From, *s.Elo, *s.EloError, s.EloGames)
	}
	if s.After != nil {
		fmt.Fprintf(w, "Blunders per 1,000 positions: %.0f ± %.0f before, %.0f ± %.0f after, on %d positions of fresh games.\n",
			*s.Before, *s.BeforeError, *s.After, *s.AfterError, s.BlunderPositions)
	}
	if s.Out != "" {
		fmt.Fprintf(w, "The weights are in %s, and in the database as number %d.\n", s.Out, s.WeightsID)
	} else if s.Generations > 0 {
		fmt.Fprintf(w, "The best weights so far are in the database as number %d.\n", s.WeightsID)
	}
}
