package export_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/export"
)

func randomPositions(count int) (positions []board.Position) {
	rng := rand.New(rand.NewPCG(1, 2))
	for len(positions) < count {
		p := board.Start()
		for ply, moves := 0, p.Moves(); ply < 200 && len(moves) > 0; ply, moves = ply+1, p.Moves() {
			p = p.Play(moves[rng.IntN(len(moves))])
			if ply%10 == 9 {
				positions = append(positions, p)
			}
		}
	}
	return positions
}

// The labels come from an engine of the target's own kind. Only a fit of exactly
// that model can match them, and only a faithful export keeps the match.
func TestRefitFindsTheTargetsOwnModel(t *testing.T) {
	const k = 0.5
	expected := func(score int) float64 { return 1 / (1 + math.Exp(-k*float64(score)/400)) }
	positions := randomPositions(4000)
	for _, target := range []string{"tscp", "packed"} {
		engine, layout := engines[target], profile(target)
		truth, _ := arrays(testkit.Must(export.New(tables(2), layout)))
		feed := func(add func(*board.Position, tuning.Label) error) error {
			for i := range positions {
				testkit.Must(0, add(&positions[i], tuning.Label{Result: expected(engine.score(truth, &positions[i])), Group: int64(i)}))
			}
			return nil
		}
		cut := testkit.Must(export.New(eval.Material(), layout))
		fitted, result, err := cut.RefitWith(t.Context(), feed, export.Refitting{Options: tuning.Options{K: k, Ridge: 1e-6}, Threads: 1})
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range []struct {
			*export.Export
			reported float64
		}{{cut, result.StartLoss}, {fitted, result.TrainLoss}} {
			a, _ := arrays(c.Export)
			loss := 0.0
			for i := range positions {
				loss += math.Pow(expected(engine.score(a, &positions[i]))-expected(engine.score(truth, &positions[i])), 2) / float64(len(positions))
			}
			const rounding = 2e-7 // about a centipawn and a half
			if math.Abs(loss-c.reported) > rounding+loss/50 {
				t.Errorf("%s: the engine has the loss %g, and %g was reported", target, loss, c.reported)
			}
		}
		if result.TrainLoss > result.StartLoss/200 {
			t.Errorf("%s: the loss went from %g to %g", target, result.StartLoss, result.TrainLoss)
		}
	}
}

// taught labels positions by a score.
func taught(score func(*board.Position) float64) export.Feed {
	positions := randomPositions(2000)
	return func(add func(*board.Position, tuning.Label) error) error {
		for i := range positions {
			p := &positions[i]
			testkit.Must(0, add(p, tuning.Label{Result: math.NaN(), Score: score(p), HasScore: true, Group: int64(i)}))
		}
		return nil
	}
}

func TestRefitOfWhatWasRead(t *testing.T) {
	layout := profile(`array = [{name = "v", holds = "material"}]`)
	read := func(numbers string) *export.Export { return testkit.Must(export.Read(layout, values(numbers))) }
	start, teacher := read("100, 300, 300, 500, 900"), read("100, 340, 300, 500, 900").Scorer()
	free := tuning.Options{K: 0.5}
	for name, c := range map[string]struct {
		feed export.Feed
		how  export.Refitting
		want string
	}{
		"the teacher's values": {taught(teacher), export.Refitting{Options: free}, "100, 340, 300, 500, 900"},
		"a firm pull":          {taught(teacher), export.Refitting{Options: tuning.Options{K: 0.5, Ridge: 1e9}}, "100, 300, 300, 500, 900"},
		"labels of another scale": {
			taught(func(p *board.Position) float64 { return 1.5 * start.Scorer()(p) }),
			export.Refitting{Options: tuning.Options{K: 0.5, KeepScale: true}}, "100, 300, 300, 500, 900",
		},
	} {
		fitted, _, err := start.RefitWith(t.Context(), c.feed, c.how)
		if err != nil {
			t.Fatal(err)
		}
		got, want := testkit.Must(fitted.Weights()).Term("material"), testkit.Must(read(c.want).Weights()).Term("material")
		if !slices.EqualFunc(got, want, func(a, b eval.Weight) bool { return math.Abs(float64(a.MG-b.MG)) <= 1 }) {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}
