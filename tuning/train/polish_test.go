package train

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/spsa"
)

func TestTheGamesLeaveTimeForPolishing(t *testing.T) {
	deadline := func(polish time.Duration) time.Duration {
		return (&settings{Time: time.Hour, Polish: polish}).plan(&state{}).deadline
	}
	if left := deadline(0) - deadline(10*time.Minute); left < 8*time.Minute || left > 10*time.Minute {
		t.Errorf("games end %v sooner for ten minutes of polishing", left)
	}
}

func TestPolishingIsARunOfItsOwn(t *testing.T) {
	db := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "t.db"), store.Create))
	defer db.Close()
	summary := testkit.Must(Run(t.Context(), Config{DB: db, Generations: 1, Games: 4, Nodes: 5, Seed: 1, Threads: 1, Polish: time.Nanosecond}))
	run := testkit.Must(db.Run(t.Context(), summary.Polish.Run))
	if _, hasTempo := summary.Polish.Parameters["tempo.mg"]; run.Kind != store.SPSARun || run.Finished.IsZero() || summary.Polish.Steps == 0 || !hasTempo {
		t.Errorf("%+v in %+v", summary.Polish, run)
	}
}

func TestPolishedWeightsOutliveAStopAndEndTheRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.db")
	config := Config{
		DB: testkit.Must(store.Open(t.Context(), path, store.Create)), Start: eval.Zero(), Resume: store.ResumeSameSeed,
		Generations: 1, Games: 4, Nodes: 5, Seed: 1, Threads: 1, Polish: time.Hour,
	}
	stopped, polished := testkit.Must(newTrainer(config)), eval.Default()
	testkit.Check(t, stopped.begin(t.Context()))
	testkit.Check(t, stopped.generation(t.Context()))
	testkit.Check(t, stopped.savePolish(t.Context(), &spsa.Result{Player: player.Player{Weights: polished}, Proof: &spsa.Proof{Proof: match.Proof{Kept: true}}}))
	testkit.Check(t, config.DB.Close())

	config.DB = testkit.Must(store.Open(t.Context(), path, store.Create))
	defer config.DB.Close()
	summary := testkit.Must(Run(t.Context(), config))
	if summary.Weights.Hash() != polished.Hash() || !summary.Polish.isKept() || *summary.After >= *summary.Before {
		t.Errorf("%+v", summary)
	}
}
