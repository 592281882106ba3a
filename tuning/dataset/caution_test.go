package dataset

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/data"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
)

func TestTrainedWeightsMoveAsFarAsTheirDataAllows(t *testing.T) {
	start := eval.Material()
	if Share(start, 10) != 1 || SetByPlay(start) != nil {
		t.Error("bare material is treated as trained")
	}
	start.Term("tempo")[0], start.Provenance.Positions = eval.Weight{MG: 10, EG: 10}, 3000
	fitted := start.Clone()
	fitted.Term("tempo")[0], fitted.Term("bishop_pair")[0] = eval.Weight{MG: 50, EG: -30}, eval.Weight{MG: 40, EG: 60}
	got := Step(start, fitted, Share(start, 1000))
	if got.Term("tempo")[0] != (eval.Weight{MG: 20}) || got.Term("bishop_pair")[0] != (eval.Weight{MG: 40, EG: 60}) {
		t.Errorf("tempo is %v, and the new term %v", got.Term("tempo"), got.Term("bishop_pair"))
	}
	held := SetByPlay(eval.Default())
	for name, want := range map[string]bool{"tempo": true, "threat": true, "hanging": true, "psqt": false, "material": false} {
		if slices.Contains(held, name) != want {
			t.Errorf("%s in %v: want %v", name, held, want)
		}
	}
}

func TestPieceWarnings(t *testing.T) {
	for want, mg := range map[string][5]int{
		"":                               {100, 330, 320, 500, 900},
		"negative in the middlegame":     {-993, 300, 300, 500, 900},
		"out of order in the middlegame": {100, 300, 510, 500, 900},
	} {
		values := eval.Material().Term("material")
		for i := range values {
			values[i].MG = mg[i]
		}
		if got := PieceWarnings(values); len(got) != min(len(want), 1) || !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%v: %q", mg, got)
		}
	}
}

// The engine is Farsight with material and a bishop pair, of which only material is named.
func TestALabellerFindsTheEnginesUnnamedTerms(t *testing.T) {
	const pair = 120
	ctx, weights := t.Context(), eval.Material()
	weights.Term("bishop_pair")[0] = eval.Weight{MG: pair, EG: pair}
	engine := player.Player{Weights: weights, HashMB: 1, Off: search.Inexact, Limit: search.Limit{Depth: 1}}
	labeller := Labeller{Engine: engine, Teacher: engine, Tables: eval.Material(), Pool: new(player.Pool)}
	defer labeller.Pool.Close()
	var all Samples
	config := selfplay.NewConfig(player.ForTraining(eval.Default(), 1), selfplay.Openings{Seed: 1})
	config.Threads, config.Rules.MaxPlies = 1, 70
	testkit.Check(t, selfplay.Run(ctx, config, pool.Numbers(16), func(index int, game data.Game, _ int64) error {
		more, err := labeller.Label(ctx, &game, int64(index))
		all.Labelled, all.Probed = append(all.Labelled, more.Labelled...), append(all.Probed, more.Probed...)
		return err
	}))
	static := func(w *eval.Weights) func(*board.Position) float64 {
		evaluator := eval.NewEvaluator(w)
		return func(p *board.Position) float64 { return float64(evaluator.Evaluate(p).ForWhite(p.Turn())) }
	}
	named, whole := static(eval.Material()), static(weights)
	extra, understood, err := all.Unnamed(ctx, named, 1, 1)
	var truth []float64
	for i := range all.Labelled {
		truth = append(truth, whole(&all.Labelled[i].Position)-named(&all.Labelled[i].Position))
	}
	if r := stat.Correlation(truth, extra, nil); err != nil || !understood || !(r > 0.6) {
		t.Errorf("%d samples and %d probes: a correlation of %.2f, %v, %v", len(all.Labelled), len(all.Probed), r, understood, err)
	}
	if _, understood, _ := all.Unnamed(ctx, func(p *board.Position) float64 { return -named(p) }, 1, 1); understood {
		t.Error("scores that contradict the tables are taken to follow them")
	}
}

func TestTermsThatOlderWeightsLackMoveWithTheRest(t *testing.T) {
	older, fitted := eval.Default(), eval.Default()
	clear(older.Term("pawnless_wing"))
	clear(older.Term("threat_on_loose"))
	clear(fitted.Term("threat_on_loose"))
	if held := SetByPlay(older); !slices.Contains(held, "threat_on_loose") {
		t.Errorf("it could undo hanging, but only %q are held", held)
	}
	fitted.Term("pawnless_wing")[0] = eval.Weight{MG: -40, EG: -80}
	if got := Step(older, fitted, 0.25).Term("pawnless_wing")[0]; got != (eval.Weight{MG: -40, EG: -80}) {
		t.Errorf("fitted alone, it is %v", got)
	}
	fitted.Term("isolated")[0].MG += 8
	if got := Step(older, fitted, 0.25).Term("pawnless_wing")[0]; got != (eval.Weight{MG: -10, EG: -20}) {
		t.Errorf("fitted with the rest, it is %v", got)
	}
}
