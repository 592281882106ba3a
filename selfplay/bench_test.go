package selfplay_test

import (
	"testing"

	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/selfplay"
)

func BenchmarkSelfplay(b *testing.B) {
	config := series(0, 1)
	config.Player.Limit.SoftNodes = 1000
	indexes := func(yield func(int) bool) {
		for i := 0; i < b.N && yield(i); i++ {
		}
	}
	var nodes, plies int64
	err := selfplay.Run(b.Context(), config, indexes, func(_ int, game data.Game, n int64) error {
		nodes, plies = nodes+n, plies+int64(len(game.Moves))
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(nodes)/b.Elapsed().Seconds(), "nodes/s")
	b.ReportMetric(float64(nodes)/float64(plies), "nodes/ply")
}
