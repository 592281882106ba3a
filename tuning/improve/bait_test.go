package improve

import (
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search/classic"
)

func TestABaitDrawsTheStaticScoreFromASearch(t *testing.T) {
	t.Parallel()
	evaluator := eval.NewEvaluator(eval.Default())
	a := asker{engine: player.Player{Weights: eval.Default(), Algo: string(classic.AlphaBeta)}}
	defer a.close()
	var baits, exact int
	for _, p := range testkit.Played(6) {
		b, ok := newBait(&p)
		if result, _ := board.NewGame(p).Outcome(); !ok || result != board.Unfinished {
			continue
		}
		flipped := b.flipped()
		if got, other := b.quiet(), flipped.quiet(); got.Occupied() != p.Occupied() || got.Turn() != p.Turn() || got.CastlingRooks() != p.CastlingRooks() || new(other.Flip()).Hash() != got.Hash() {
			t.Fatalf("the bait %s for %s leads to %s, and its mirror image to %s", b.position.FEN(), p.FEN(), got.FEN(), other.FEN())
		}
		baits++
		if testkit.Must(a.ask(t.Context(), &b)) == float32(evaluator.Evaluate(new(b.quiet())).ForWhite(p.Turn())) {
			exact++
		}
	}
	if baits < 200 || exact < baits*8/10 {
		t.Errorf("%d of %d baits gave the static score", exact, baits)
	}
}
