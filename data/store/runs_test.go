package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/farsight/farsight/internal/testkit"
)

func TestWhichRunIsResumed(t *testing.T) {
	path, ctx := tempPath(t), t.Context()
	keepOpen := openAt(t, path, Create)
	for step, c := range []struct {
		kind     RunKind
		seed     uint64
		nodes    int
		resume   Resume
		finish   bool
		wantID   int64
		wantSeed uint64
	}{
		{TrainRun, math.MaxUint64, 100, ResumeAnySeed, false, 1, math.MaxUint64},
		{TrainRun, 5, 100, ResumeAnySeed, false, 1, math.MaxUint64},
		{TrainRun, 5, 100, ResumeSameSeed, false, 2, 5},
		{TrainRun, math.MaxUint64, 100, ResumeSameSeed, false, 1, math.MaxUint64},
		{TrainRun, 5, 200, ResumeAnySeed, false, 3, 5},
		{SelfplayRun, 5, 100, ResumeAnySeed, false, 4, 5},
		{TrainRun, 6, 100, ResumeAnySeed, true, 2, 5},
		{TrainRun, 5, 100, ResumeSameSeed, false, 5, 5},
		{TrainRun, 5, 100, ResumeNever, false, 6, 5},
	} {
		db, known := openAt(t, path, ReadWrite), len(testkit.Must(keepOpen.Runs(ctx)))
		run := testkit.Must(db.BeginRun(ctx, c.kind, c.seed, map[string]int{"nodes": c.nodes}, c.resume))
		if run.ID != c.wantID || run.Seed != c.wantSeed || run.Resumed != (int(run.ID) <= known) || run.Started.IsZero() {
			t.Errorf("step %d began %+v, want run %d with seed %d", step, run, c.wantID, c.wantSeed)
		}
		if c.finish {
			check(t, db.FinishRun(ctx, run.ID))
		}
		if finished := testkit.Must(db.Run(ctx, run.ID)).Finished; finished.IsZero() == c.finish {
			t.Errorf("step %d finished at %v", step, finished)
		}
		check(t, db.Close())
	}
}

func TestGenerationAndStateAreSavedTogether(t *testing.T) {
	db, ctx := openWithRun(t), t.Context()
	want := Generation{1, 2, 3, 4, 0.5, 0.6, 7, 8, true, 0, new(9.0), new(1.5), 11}
	check(t, db.SaveGeneration(ctx, Generation{Run: 1, Number: 2}, "replaced"))
	check(t, db.SaveGeneration(ctx, want, "kept"))
	wantError(t, db.SaveGeneration(ctx, Generation{Run: 1, Number: 3, Weights: 99}, "lost"), "FOREIGN KEY")
	if err := db.SaveState(ctx, 99, nil); !errors.Is(err, ErrNotFound) {
		t.Errorf("saving to no run gave %v", err)
	}
	got, state := testkit.Must(db.Generations(ctx, 1)), testkit.Must(db.Run(ctx, 1)).State
	if !reflect.DeepEqual(got, []Generation{want}) || string(state) != `"kept"` {
		t.Errorf("generations %+v with the state %s", got, state)
	}
}

func TestFitsAndMatchesComeBack(t *testing.T) {
	db, ctx := openWithRun(t), t.Context()
	fit := Fit{1, 0, 2, 0, 0, json.RawMessage(`{"k":2.5}`), 3, 4, 0.08, math.NaN(), 6}
	match := Match{1, 1, 2, ProofMatch, "a", "b", 0, 0, "3000 nodes", 3, 4, 5, [5]int{6, 7, 8, 9, 10}, math.Inf(1), 12}
	testkit.Must(db.SaveFit(ctx, fit))
	testkit.Must(db.SaveMatch(ctx, match))
	got := fmt.Sprint(testkit.Must(db.Fits(ctx, 0)), testkit.Must(db.Fits(ctx, 1)), testkit.Must(db.Matches(ctx, 1)), testkit.Must(db.Matches(ctx, 2)))
	if want := fmt.Sprint([]Fit{fit}, []Fit{}, []Match{match}, []Match{}); got != want {
		t.Errorf("got %s, want %s", ProofMatch, got, want)
	}
}
