package train

import (
	"cmp"
	"context"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/dataset"
)

// Outcome is how a stored run began and ended.
type Outcome struct {
	// Start is zero until the first generation is done.
	Start store.WeightsInfo
	// Proof is the closing match, Final the id of the weights that the run ended with,
	// and Out their file, if that is known. All are zero until the run has finished.
	Proof *match.Proof
	Final int64
	Out   string
}

// OutcomeOf reads what the [Summary] of a run said of its start and its end.
func OutcomeOf(ctx context.Context, db *store.DB, stored store.Run) (o Outcome, err error) {
	saved, stateErr := run.StateOf[state](stored)
	matches, err := db.Matches(ctx, stored.ID)
	if err := cmp.Or(stateErr, err); err != nil || len(matches) == 0 || matches[0].BWeights == 0 {
		return o, err
	}
	start, err := db.Weights(ctx, matches[0].BWeights)
	o.Start = start.WeightsInfo
	if err != nil || stored.Finished.IsZero() {
		return o, err
	}
	// An older version did not store a closing match that ended just as the last generation's had.
	if last := &matches[len(matches)-1]; last.AWeights == saved.Best && last.BWeights == start.ID {
		last.Purpose = store.ProofMatch
	}
	proof, row := match.StoredProof(matches)
	if proof == nil {
		return o, nil
	}
	o.Proof, o.Final, o.Out = proof, saved.Final, saved.Out
	if o.Final == 0 { // an older version did not store it, and chose in this way
		o.Final = start.ID
		if proof.Kept || dataset.Evidence(start.Weights) == 0 && proof.Elo >= 0 {
			o.Final = row.AWeights
		}
	}
	proof.Kept = o.Final != start.ID
	return o, nil
}
