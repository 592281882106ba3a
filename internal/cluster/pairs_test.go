package cluster

import (
	"context"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/spsa"
)

func TestWorkersTuneToTheSameValuesAsOneMachine(t *testing.T) {
	server := jetStream(t)
	c, _ := coordinator(t, server)
	liar := startWorker(t, server, testEngine, 1, func() playFunc {
		return func(ctx context.Context, b *batch, fetch fetchFunc) (delivery, error) {
			d, err := honestly()(ctx, b, fetch)
			if err == nil {
				d.Outcomes[0].Wins = 3
			}
			return d, err
		}
	})
	go func() {
		wantError(t, liar(), "no outcome of a step")
		startWorker(t, server, testEngine, 2, honestly)
	}()
	for _, objective := range []spsa.Objective{spsa.Games, spsa.Blunders} {
		db := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "t.db"), store.Create))
		defer db.Close()
		config := spsa.Config{
			DB: db, Player: testkit.Must(player.Parse("default,nodes=40,factor.all=80")), Objective: objective, Games: 20, ProofGames: new(0), Seed: new(uint64(1)), Threads: 1,
			Parameters: []player.Parameter{{Name: "delta_margin", Value: -50}, {Name: "tempo.mg", Value: 40}},
		}
		want := testkit.Must(spsa.Run(t.Context(), config))
		config.Workers = c
		if got := testkit.Must(spsa.Run(t.Context(), config)); !reflect.DeepEqual(got.Paths, want.Paths) || !reflect.DeepEqual(got.HeldOut, want.HeldOut) {
			t.Errorf("by %s, workers give %+v, want %+v", objective, got.Paths, want.Paths)
		}
	}
}
