package store

import (
	"slices"
	"strings"
	"testing"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/testkit"
)

func TestAGameIsFoundByItsOpeningAndNotStoredTwice(t *testing.T) {
	db, games := openWithRun(t), sampleGames(15)
	w := db.NewWriter()
	check(t, w.Import(testkit.Must(db.AddRun(t.Context(), ImportRun, 0, nil)).ID, &games[1].Game))
	for round := range 2 {
		for _, g := range games {
			g.Generation = round
			check(t, w.AddNew(g))
		}
	}
	check(t, w.Close())
	if added, duplicates := w.Counts(); added != 16 || duplicates != 15 {
		t.Errorf("%d games were added, and %d dropped", added, duplicates)
	}
	for _, g := range games {
		var got, want []int
		for _, played := range testkit.Must(db.PlayedFrom(t.Context(), g.Start, g.Moves[:g.Opening])) {
			got = append(got, played.Index)
		}
		for _, other := range games {
			if other.Start == g.Start && slices.Equal(other.Moves[:other.Opening], g.Moves[:g.Opening]) {
				want = append(want, other.Index)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("the opening of game %d is that of %v, want %v", g.Index, got, want)
		}
	}
	for query, index := range map[string]string{selectPlayedFrom: "games_by_opening", selectRepeat: "games_by_last_moves"} {
		plan := testkit.Must(queryAll(t.Context(), db, func(row scanner) (step string, err error) {
			err = row.Scan(new(int), new(int), new(int), &step)
			return step, err
		}, "EXPLAIN QUERY PLAN "+query, []byte{}, nil))
		if text := strings.Join(plan, "; "); !strings.Contains(text, "USING INDEX "+index+" (<expr>=?") {
			t.Errorf("the plan is %s", text)
		}
	}
}

func TestEachSideHasItsWeights(t *testing.T) {
	db, games := openWithRun(t), sampleGames(4)
	for _, name := range []string{"one", "two"} {
		testkit.Must(db.SaveWeights(t.Context(), Weights{WeightsInfo: WeightsInfo{Name: name}, Weights: eval.Material()}))
	}
	games[0].Weights = 2
	games[1].WhiteWeights, games[1].BlackWeights = 2, 1
	games[2].BlackWeights = 1
	check(t, addGames(db, games...))
	var got [][3]int64
	for _, g := range readGames(t, db, Filter{}) {
		got = append(got, [3]int64{g.Weights, g.WhiteWeights, g.BlackWeights})
	}
	if want := [][3]int64{{2, 2, 2}, {0, 2, 1}, {0, 0, 1}, {}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
