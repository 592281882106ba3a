package train

import (
	"database/sql"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/teach"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/internal/view/progress"
)

func TestOnlyACandidateThatHoldsItsOwnPlaysOn(t *testing.T) {
	db := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "t.db"), store.Create))
	defer db.Close()
	var log strings.Builder
	summary := testkit.Must(Run(t.Context(), Config{
		Settings: Settings{Generations: 2, Games: 6, Nodes: 5, Window: 100, Method: teach.Ranking, Blend: 1},
		DB:       db, Start: eval.Material(), StartName: "material", Seed: 1, Threads: 2, Meter: progress.New(&log),
	}))
	if summary.Games != 12 || summary.Before == nil || summary.After == nil || !strings.Contains(log.String(), "Generation 2") {
		t.Fatalf("%+v\n%s", summary, &log)
	}
	matches := testkit.Must(db.Matches(t.Context(), summary.Run))
	best := matches[0].BWeights
	for i, g := range testkit.Must(db.Generations(t.Context(), summary.Run)) {
		m := matches[i]
		if m.BWeights != best || m.AWeights != g.Weights || g.Promoted != (m.Wins >= m.Losses) {
			t.Errorf("generation %+v after the match %+v, with %d the best", g, m, best)
		}
		if g.Promoted {
			best = g.Weights
		}
	}
	if summary.WeightsID != best {
		t.Errorf("the run ends with weights %d, want %d", summary.WeightsID, best)
	}
}

func TestASaveThatIsCutShortDoublesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.db")
	db := testkit.Must(store.Open(t.Context(), path, store.Create))
	defer db.Close()
	raw := testkit.Must(sql.Open("sqlite3", path))
	defer raw.Close()
	config := Config{
		Settings: Settings{Generations: 1, Games: 4, Nodes: 5, Window: 100, Method: teach.Ranking, Blend: 1},
		DB:       db, Start: eval.Material(), StartName: "material", Seed: 1, Threads: 1, Meter: progress.New(io.Discard),
	}
	run := &trainer{Config: config}
	testkit.Check(t, run.begin(t.Context()))
	for _, table := range []string{"matches", "generations"} {
		testkit.Must(raw.Exec(`CREATE TRIGGER cut BEFORE INSERT ON ` + table + ` BEGIN SELECT RAISE(ABORT, 'cut short'); END`))
		if err := run.generation(t.Context()); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("saving to %s: %v", table, err)
		}
		testkit.Must(raw.Exec(`DROP TRIGGER cut`))
	}
	testkit.Check(t, run.generation(t.Context()))
	if fits, matches := testkit.Must(db.Fits(t.Context(), 0)), testkit.Must(db.Matches(t.Context(), 0)); len(fits) != 1 || len(matches) != 1 {
		t.Errorf("one generation has %d fits and %d matches", len(fits), len(matches))
	}
	for range 2 {
		testkit.Check(t, run.measureElo(t.Context(), &Summary{}))
	}
	if matches := testkit.Must(db.Matches(t.Context(), 0)); len(matches) != 2 {
		t.Errorf("with the closing one played twice, the run has %d matches", len(matches))
	}
}
