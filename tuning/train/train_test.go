package train

import (
	"database/sql"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/testkit"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/selfplay/match"
)

// Which seed gives candidates of both kinds changes with the search, so several are tried.
func TestOnlyACandidateThatWinsPlaysOn(t *testing.T) {
	for seed := uint64(2); seed < 12; seed++ {
		if verdicts := checkVerdicts(t, seed); len(verdicts) == 2 {
			return
		}
	}
	t.Error("no run both promoted and refused a candidate")
}

// checkVerdicts checks each verdict of a run by a match of its own between the stored weights.
func checkVerdicts(t *testing.T, seed uint64) map[bool]int {
	ctx := t.Context()
	db := testkit.Must(store.Open(ctx, filepath.Join(t.TempDir(), "t.db"), store.Create))
	defer db.Close()
	config := Config{DB: db, Generations: 4, Games: 4, Nodes: 5, Window: 4, Seed: &seed, Threads: 2}
	summary := testkit.Must(Run(ctx, config))
	if summary.Games != 16 || summary.Before == nil || summary.After == nil || testkit.Must(db.Run(ctx, summary.Run)).Finished.IsZero() {
		t.Fatalf("%+v", summary)
	}
	best, verdicts := eval.Material(), map[bool]int{}
	for _, g := range testkit.Must(db.Generations(ctx, summary.Run)) {
		for game := range db.Games(ctx, store.Filter{MinGeneration: g.Number, MaxGeneration: &g.Number}) {
			if testkit.Must(db.Weights(ctx, game.Weights)).Hash != best.Hash() {
				t.Fatalf("generation %d was not played by the best weights", g.Number)
			}
		}
		candidate := testkit.Must(db.Weights(ctx, g.Weights)).Weights
		openings := (&trainer{run: &run.Run[state]{Seed: seed}}).openings(forMatch, g.Number)
		again := testkit.Must(match.Run(ctx, match.NewConfig(player.ForTraining(candidate, 5), player.ForTraining(best, 5), fewestMatchGames, openings)))
		holds := again.Pentanomial.Score() > 0.5
		verdicts[holds]++
		if g.Promoted != holds {
			t.Errorf("generation %+v after the match %+v", g, again)
		}
		if holds {
			best = candidate
		}
	}
	if !summary.Proof.Holds() { // the closing match has the last word
		best = eval.Material()
	}
	if summary.Weights.Hash() != best.Hash() {
		t.Errorf("after the verdicts %v the run ends with %s, want %s", verdicts, summary.Weights.Hash(), best.Hash())
	}
	return verdicts
}

func TestASaveThatIsCutShortDoublesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.db")
	db := testkit.Must(store.Open(t.Context(), path, store.Create))
	defer db.Close()
	raw := testkit.Must(sql.Open("sqlite3", path))
	defer raw.Close()
	run := testkit.Must(begin(t.Context(), Config{DB: db, Generations: 1, Games: 4, Nodes: 5, Seed: new(uint64(1)), Threads: 1}))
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
		testkit.Check(t, run.confirm(t.Context(), &Summary{}))
	}
	if matches := testkit.Must(db.Matches(t.Context(), 0)); len(matches) != 2 {
		t.Errorf("with the closing one played twice, the run has %d matches", len(matches))
	}
}

func TestTrainedWeightsStayUnlessAGainIsProved(t *testing.T) {
	db := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "t.db"), store.Create))
	defer db.Close()
	out := filepath.Join(t.TempDir(), "w.json")
	start := eval.Default()
	start.Provenance.Positions = 4000 // few enough for four games to move them, and too many to lose by it
	// Whether four games give a candidate that wins changes with the search, so several seeds are tried.
	for seed := range uint64(20) {
		summary := testkit.Must(Run(t.Context(), Config{DB: db, Start: start, Generations: 1, Games: 4, Nodes: 5, Seed: &seed, Out: out}))
		if !summary.History[0].Promoted || summary.Proof.Kept {
			continue
		}
		if saved := testkit.Must(eval.Load(out)); saved.Hash() != start.Hash() || testkit.Must(db.Weights(t.Context(), summary.WeightsID)).Hash != start.Hash() {
			t.Errorf("%+v with %+v saved %s", summary, summary.Proof, saved.Hash())
		}
		return
	}
	t.Error("no run had a promoted candidate without a proof")
}

// The settings are as release 0.1.0 and 0.2.0 stored them.
func TestAnUnfinishedRunOfAnEarlierReleaseResumesOrSaysWhyNot(t *testing.T) {
	const usual = `{"from":"41fff91e18583f0d","time_ns":0,"generations":1,"games":22,"nodes":10,"window":100000,"method":"horizon","blend":1}`
	for stored, want := range map[string]string{
		usual: "Resuming run 1, with seed 7",
		strings.Replace(usual, "horizon", "ranking", 1):      "run 1 cannot resume, since it used --method ranking",
		strings.Replace(usual, "}", `,"polish_ns":1000}`, 1): "run 1 cannot resume, since it used --polish",
	} {
		db := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "t.db"), store.Create))
		defer db.Close()
		db.ReleaseRun(testkit.Must(db.AddRun(t.Context(), store.TrainRun, 7, json.RawMessage(stored))).ID)
		var told strings.Builder
		testkit.Must(begin(run.WithReporter(t.Context(), run.NewReporter(&told)), Config{DB: db, Generations: 1, Games: 22, Nodes: 10}))
		if !strings.Contains(told.String(), want) {
			t.Errorf("got %q, want %q", &told, want)
		}
	}
}
