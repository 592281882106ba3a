package train

import (
	"context"
	"slices"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/horizon"
	"github.com/farsight/farsight/internal/stats"
	"github.com/farsight/farsight/selfplay/match"
)

// Summary is what a run achieved. An interrupted run lacks the closing measurements.
type Summary struct {
	Run         int64   `json:"run"`
	Seed        uint64  `json:"seed,string"`
	From        string  `json:"from"`
	Generations int     `json:"generations"`
	Games       int     `json:"games"`
	Seconds     float64 `json:"seconds"`
	// Proof is the closing match, of the last weights that were promoted against the
	// starting ones. Unless they are kept, Weights are the starting ones. Estimate repeats it.
	Proof *match.Proof `json:"proof"`
	*match.Estimate
	EloGames int `json:"elo_games"`
	Blunders

	History     []Generation `json:"history"`
	PieceValues []PieceValue `json:"piece_values"`

	Weights   *eval.Weights `json:"-"`
	WeightsID int64         `json:"weights_id"`
	// Out is the file that got the weights, if any did.
	Out string `json:"out,omitempty"`
}

// Blunders compares a player before and after training. What was not measured is nil.
type Blunders struct {
	// Rates are per 1,000 positions of games that no fit saw.
	Before           *float64 `json:"blunder_rate_before"`
	BeforeError      *float64 `json:"blunder_rate_before_error"`
	After            *float64 `json:"blunder_rate_after"`
	AfterError       *float64 `json:"blunder_rate_after_error"`
	BlunderPositions int      `json:"blunder_positions"`
}

// NewBlunders takes the two from a result of [horizon.Rate] on some positions.
func NewBlunders(positions int, before, after horizon.SubjectRate) (b Blunders) {
	b.Before, b.BeforeError = rateOf(before)
	b.After, b.AfterError = rateOf(after)
	b.BlunderPositions = positions
	return b
}

// Generation is one row of the history. Elo is the candidate's against the
// weights that played the games.
type Generation struct {
	Generation  int      `json:"generation"`
	Games       int      `json:"games"`
	Positions   int      `json:"positions"`
	TrainLoss   float64  `json:"train_loss"`
	HoldoutLoss *float64 `json:"holdout_loss"` // nil if no game was held out
	match.Estimate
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
	s.From, s.Generations, s.Seconds = t.StartName, t.run.State.Done, t.run.State.Elapsed.Seconds()
	s.Weights, s.WeightsID, s.History = t.best, t.run.State.Best, []Generation{}
	if s.Proof != nil && !s.Proof.Kept {
		s.Weights, s.WeightsID = t.Start, t.startID
	}
	for i, value := range s.Weights.Term("material") {
		s.PieceValues = append(s.PieceValues, PieceValue{(board.Pawn + board.Kind(i)).String(), value.MG, value.EG})
	}
	generations, err := t.DB.Generations(ctx, t.run.ID)
	if err != nil {
		return err
	}
	matches, err := t.DB.Matches(ctx, t.run.ID)
	if err != nil {
		return err
	}
	estimates := map[int64]match.Estimate{}
	for _, m := range slices.Backward(matches) { // a candidate's first match is that against its parent
		estimates[m.AWeights] = match.Pentanomial(m.Pairs).Elo()
	}
	for _, g := range generations {
		s.History = append(s.History, Generation{
			Generation: g.Number, Games: g.Games, Positions: g.Positions, TrainLoss: g.TrainLoss, HoldoutLoss: stats.FiniteOrNil(g.HoldoutLoss),
			Estimate: estimates[g.Weights], Promoted: g.Promoted, BlunderRate: g.BlunderRate, Seconds: g.Seconds,
		})
	}
	s.Games, err = t.DB.CountGames(ctx, store.Filter{Run: t.run.ID})
	return err
}

const (
	// The closing match has one game for this many of the run's.
	gamesPerRatingGame = 25
	// Gains on trained weights are small, so proving one takes more.
	gamesPerProofGame, mostProofGames = 8, 4000
)

// confirm compares the final weights with those that the run began with. Trained ones
// stay unless a gain is proved; others have nothing to lose, and stay only if they win.
func (t *trainer) confirm(ctx context.Context, summary *Summary) error {
	games := min(t.run.State.Played/gamesPerRatingGame, mostMatch)
	if t.isTrained() {
		games = min(t.run.State.Played/gamesPerProofGame, mostProofGames)
	}
	gate := match.Gate{Games: max(games, fewestMatchGames), Threads: t.Threads, DB: t.DB, Row: t.matchRow(t.run.State.Done, t.run.State.Best, t.startID)}
	proof, _, err := gate.Confirm(ctx, t.player(t.Start), t.player(t.best), t.openings(forRating, 0))
	if err != nil {
		return err
	}
	proof.Kept = proof.Kept || !t.isTrained() && t.run.State.Best != t.startID && proof.Holds()
	summary.Proof, summary.Estimate, summary.EloGames = &proof, &proof.Estimate, proof.Games
	return nil
}
