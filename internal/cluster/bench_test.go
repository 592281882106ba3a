package cluster

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/search"
)

// BenchmarkIntake has workers answer at once with recorded games, which go
// through a real server, the checks and a database. An operation is a game.
func BenchmarkIntake(b *testing.B) {
	const recorded, threads = 32, 16
	sample := newJob(b, recorded, 1)
	sample.Config.Player.Weights, sample.Config.Player.Limit = eval.Default(), search.Limit{SoftNodes: 200}
	var replays []played
	plies := 0
	for _, g := range sample.playLocally(b) {
		replays, plies = append(replays, newPlayed(&g, 0)), plies+len(g.Moves)
	}

	// A thread that takes half a second for this many games is given such batches.
	for name, size := range map[string]int{"batches of 1": 1, "batches of 4": 4, "batches of 32": mostGames} {
		b.Run(name, func(b *testing.B) {
			server, job := jetStream(b), newJob(b, b.N, 1)
			startWorker(b, server, testEngine, threads, func() playFunc {
				return func(_ context.Context, batch *batch, _ fetchFunc) (d delivery, _ error) {
					for _, order := range batch.Games {
						d.Games = append(d.Games, replays[order.Index%recorded])
					}
					d.Seconds = float64(len(d.Games)) * batchSeconds / (float64(size) + 0.5)
					return d, nil
				}
			})
			db := testkit.Must(store.Open(b.Context(), filepath.Join(b.TempDir(), "intake.db"), store.Create))
			defer db.Close()
			run, writer := testkit.Must(db.AddRun(b.Context(), store.SelfplayRun, 1, nil)), db.NewWriter()
			defer writer.Close()
			job.Flush = writer.Flush
			job.Keep = func(index int, game data.Game, _ int64) error {
				return writer.Add(&store.Game{Game: game, Run: run.ID, Index: index})
			}
			c, _ := coordinator(b, server)

			b.ResetTimer()
			testkit.Must(0, c.playGames(b.Context(), job.gamesJob))
			b.StopTimer()
			if added, _ := writer.Counts(); added != b.N {
				b.Fatalf("%d of %d games were stored", added, b.N)
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "games/s")
			b.ReportMetric(float64(plies)/recorded, "plies/game")
		})
	}
}
