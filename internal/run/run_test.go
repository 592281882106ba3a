package run_test

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
)

type settings struct {
	Games int    `json:"games"`
	Book  string `json:"book"`
}

type state struct{ Done int }

func openDB(t *testing.T) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "runs.db"), store.Create)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func begin[Settings any](t *testing.T, o run.Options, s Settings) *run.Run[state] {
	t.Helper()
	r, err := run.Begin[state](t.Context(), o, s)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestWhichRunResumes(t *testing.T) {
	const train = store.TrainRun
	seven, eight := new(uint64(7)), new(uint64(8))
	for name, c := range map[string]struct {
		stored         string
		finished, held bool
		options        run.Options
		resumes        bool
	}{
		"no seed":                 {stored: `{"games":5,"book":""}`, options: run.Options{Kind: train}, resumes: true},
		"the same seed":           {stored: `{"games":5,"book":""}`, options: run.Options{Kind: train, Seed: seven}, resumes: true},
		"keys in another order":   {stored: `{"book": "", "games": 5}`, options: run.Options{Kind: train}, resumes: true},
		"a key added since":       {stored: `{"games":5}`, options: run.Options{Kind: train}, resumes: true},
		"finished, and reopened":  {stored: `{"games":5}`, finished: true, options: run.Options{Kind: train, Reopen: true}, resumes: true},
		"finished":                {stored: `{"games":5}`, finished: true, options: run.Options{Kind: train, Seed: seven}},
		"another seed":            {stored: `{"games":5}`, options: run.Options{Kind: train, Seed: eight}},
		"another kind":            {stored: `{"games":5}`, options: run.Options{Kind: store.SPSARun}},
		"other settings":          {stored: `{"games":6}`, options: run.Options{Kind: train}},
		"a setting that has gone": {stored: `{"games":5,"polish":1}`, options: run.Options{Kind: train}},
		"held by another job":     {stored: `{"games":5}`, held: true, options: run.Options{Kind: train}},
	} {
		t.Run(name, func(t *testing.T) {
			db := openDB(t)
			first := begin(t, run.Options{DB: db, Kind: train, Seed: seven}, json.RawMessage(c.stored))
			first.State.Done = 3
			end := first.Save
			if c.finished {
				end = first.Finish
			}
			if err := end(t.Context()); err != nil {
				t.Fatal(err)
			}
			if !c.held {
				first.Close()
			}
			c.options.DB = db
			second := begin(t, c.options, settings{Games: 5})
			if second.Resumed != c.resumes || (second.ID == first.ID) != c.resumes || (second.State.Done == 3) != c.resumes || c.resumes && second.Seed != 7 {
				t.Errorf("got %+v after %+v", *second, *first)
			}
			if stored, err := db.Run(t.Context(), second.ID); err != nil || !stored.Finished.IsZero() {
				t.Errorf("the run is stored as %+v, %v", stored, err)
			}
		})
	}
}

func TestAHeldRunIsRefusedToItsOwnSeed(t *testing.T) {
	o := run.Options{DB: openDB(t), Kind: store.TrainRun, Seed: new(uint64(7))}
	begin(t, o, settings{})
	if _, err := run.Begin[state](t.Context(), o, settings{}); !errors.Is(err, store.ErrRunBusy) {
		t.Errorf("got %v", err)
	}
}

type growing settings

func (g growing) Resumes(stored growing) bool { return g.Book == stored.Book }

func TestSettingsMayDecideForThemselves(t *testing.T) {
	o := run.Options{DB: openDB(t), Kind: store.TournamentRun}
	begin(t, o, growing{Games: 2}).Close()
	if begin(t, o, growing{Games: 2, Book: "other"}).Resumed || !begin(t, o, growing{Games: 4}).Resumed {
		t.Error("the method was not asked")
	}
}

func TestADamagedStateIsNamed(t *testing.T) {
	o := run.Options{DB: openDB(t), Kind: store.TrainRun}
	first := begin(t, o, settings{})
	if err := o.DB.SaveState(t.Context(), first.ID, "text"); err != nil {
		t.Fatal(err)
	}
	first.Close()
	if _, err := run.Begin[state](t.Context(), o, settings{}); err == nil || !strings.Contains(err.Error(), "state of run 1 is damaged") {
		t.Errorf("got %v", err)
	}
}

func TestARunNeedsNoDatabase(t *testing.T) {
	r := begin(t, run.Options{Kind: store.MatchRun, Seed: new(uint64(7))}, settings{})
	defer r.Close()
	if err := errors.Join(r.Save(t.Context()), r.Finish(t.Context())); err != nil || r.String() != "Seed 7" {
		t.Errorf("got %v, %v", r, err)
	}
}
