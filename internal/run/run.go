package run

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/farsight/farsight/data/store"
)

// Options say where a run is kept, and which stored one it may take up.
type Options struct {
	// DB keeps the run. If it is nil, nothing is stored and nothing resumes.
	DB   *store.DB
	Kind store.RunKind
	// Seed is the one that the user gave. If it is nil, a new run gets a fresh one.
	Seed *uint64
	// Reopen takes up a finished run too, for a job that can go further than it first meant to.
	Reopen bool
}

// NoState is the state of a job that resumes from its stored games or steps alone.
type NoState struct{}

// Run is a job under way. Its caller has it to itself until [Run.Finish], [Run.Close]
// or the end of the process.
type Run[State any] struct {
	ID      int64 // 0 without a database
	Seed    uint64
	Resumed bool
	// State is as it was last saved, or zero. [Run.Save] stores it as JSON.
	State State

	db *store.DB
}

// Begin resumes the latest unfinished run of the same kind and settings, or else starts one.
// A seed that the user gave must match too, and then a run that another process holds gives
// [store.ErrRunBusy]. Without a seed, such a run is left alone.
//
// Stored settings are read as a Settings and then compared, so the order of their keys does not
// matter, and a key that an older version did not write counts as zero. A run with a key that
// Settings lacks is not the same. Settings with a method Resumes(stored Settings) bool decide
// for themselves.
func Begin[State, Settings any](ctx context.Context, o Options, settings Settings) (*Run[State], error) {
	seed := SeedOrFresh(o.Seed)
	if o.DB == nil {
		return &Run[State]{Seed: seed}, nil
	}
	stored, err := o.DB.ClaimRun(ctx, store.RunRequest{
		Kind: o.Kind, Seed: seed, Settings: settings, SkipBusy: o.Seed == nil,
		Resumes: func(earlier store.Run) bool {
			return (o.Reopen || earlier.Finished.IsZero()) && (o.Seed == nil || earlier.Seed == seed) && resumes(settings, earlier)
		},
	})
	if err != nil {
		return nil, err
	}
	r := &Run[State]{ID: stored.ID, Seed: stored.Seed, Resumed: stored.Resumed, db: o.DB}
	if r.State, err = StateOf[State](stored); err != nil {
		r.Close()
		return nil, fmt.Errorf("%w; another seed starts a new run", err)
	}
	return r, nil
}

// SeedOrFresh returns the seed that the user gave, or else a random one that is short enough to type again.
func SeedOrFresh(given *uint64) uint64 {
	if given != nil {
		return *given
	}
	return rand.Uint64N(math.MaxInt32)
}

func resumes[Settings any](settings Settings, earlier store.Run) bool {
	if judge, ok := any(settings).(interface{ Resumes(Settings) bool }); ok {
		stored, err := SettingsOf[Settings](earlier)
		return err == nil && judge.Resumes(stored)
	}
	var stored Settings
	decoder := json.NewDecoder(bytes.NewReader(earlier.Settings))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&stored) != nil {
		return false
	}
	// Both are written by today's type, which leaves out the fields that are not stored.
	ours, ourErr := json.Marshal(settings)
	theirs, theirErr := json.Marshal(stored)
	return ourErr == nil && theirErr == nil && bytes.Equal(ours, theirs)
}

// String gives "Run 3, with seed 7" or "Resuming run 3, with seed 7", to begin a job's first note.
func (r *Run[State]) String() string {
	switch {
	case r.db == nil:
		return fmt.Sprintf("Seed %d", r.Seed)
	case r.Resumed:
		return fmt.Sprintf("Resuming run %d, with seed %d", r.ID, r.Seed)
	}
	return fmt.Sprintf("Run %d, with seed %d", r.ID, r.Seed)
}

// Save stores the state durably, even if the context has ended.
func (r *Run[State]) Save(ctx context.Context) error {
	if _, none := any(r.State).(NoState); none || r.db == nil {
		return nil
	}
	return r.db.SaveState(ctx, r.ID, r.State)
}

// Finish saves the state and ends the run, even if the context has ended. Call it last,
// when the games are flushed and the result is written: until then, the run resumes.
func (r *Run[State]) Finish(ctx context.Context) error {
	if err := r.Save(ctx); err != nil || r.db == nil {
		return err
	}
	return r.db.FinishRun(ctx, r.ID)
}

// Close lets another job resume the run. It does nothing after [Run.Finish], so defer it.
func (r *Run[State]) Close() {
	if r.db != nil {
		r.db.ReleaseRun(r.ID)
	}
}

// SettingsOf reads the settings of a stored run as the type that its job wrote.
func SettingsOf[Settings any](stored store.Run) (settings Settings, err error) {
	if err := json.Unmarshal(stored.Settings, &settings); err != nil {
		return settings, fmt.Errorf("the settings of run %d are damaged: %w", stored.ID, err)
	}
	return settings, nil
}

// StateOf reads the saved state of a stored run. It is zero if none was saved.
func StateOf[State any](stored store.Run) (state State, err error) {
	if stored.State == nil {
		return state, nil
	}
	if err := json.Unmarshal(stored.State, &state); err != nil {
		return state, fmt.Errorf("the saved state of run %d is damaged: %w", stored.ID, err)
	}
	return state, nil
}

// Interrupted returns the error of a job that was stopped, which says what is saved and how to go on.
// It wraps [context.Canceled].
func Interrupted(format string, args ...any) error {
	return Interruption("interrupted; " + fmt.Sprintf(format, args...))
}

// Interruption is the error that [Interrupted] returns.
type Interruption string

func (i Interruption) Error() string { return string(i) }
func (i Interruption) Unwrap() error { return context.Canceled }
