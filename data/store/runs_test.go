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

// anyRun asks for the latest unfinished run of a kind, or else a new one.
func anyRun(kind RunKind) RunRequest {
	return RunRequest{Kind: kind, Seed: 1, Resumes: func(r Run) bool { return r.Finished.IsZero() }}
}

func TestAClaimTakesTheLatestUnfinishedRunThatIsFree(t *testing.T) {
	db, ctx := openAt(t, tempPath(t), Create), t.Context()
	for range 3 {
		db.ReleaseRun(testkit.Must(db.AddRun(ctx, TrainRun, math.MaxUint64, nil)).ID)
	}
	check(t, db.FinishRun(ctx, 3))
	request := RunRequest{Kind: TrainRun, Seed: 5, SkipBusy: true, Resumes: func(Run) bool { return true }}
	for _, want := range []int64{2, 1, 3, 4} {
		run := testkit.Must(db.ClaimRun(ctx, request))
		stored := testkit.Must(db.Run(ctx, run.ID))
		if run.ID != want || run.Resumed != (want < 4) || (run.Seed == math.MaxUint64) != run.Resumed || run.Started.IsZero() || !stored.Finished.IsZero() {
			t.Errorf("got %+v, stored as %+v, want run %d", run, stored, want)
		}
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
		t.Errorf("got %s, want %s", got, want)
	}
}
