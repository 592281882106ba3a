// Package improve is the work of the improve command: training for someone else's
// engine. Each round labels the positions that the engine reaches, fits its tables,
// patches and builds a copy of it, and puts that through the gate.
package improve

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/report"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/search"
	"github.com/farsight/farsight/selfplay"
	"github.com/farsight/farsight/selfplay/match"
	"github.com/farsight/farsight/tuning/export"
)

// Job says which engine to improve. Its paths are those of the current folder.
type Job struct {
	Profile *export.Profile
	Patch   []string
	// Build is a shell command, or "" for an engine that needs none.
	Build string
	// Engine has the limit of the matches, if the user chose one.
	Engine, Teacher player.Player
	Time            time.Duration
	Openings        selfplay.Openings
	Resume          store.Resume
	Threads         int
	DryRun, Force   bool
	DBPath          string
}

// settings are what makes two runs the same, for resuming.
type settings struct {
	Source   string        `json:"source"` // a hash of the profile, its formulas and the files to patch
	Patch    []string      `json:"patch"`
	Build    string        `json:"build"`
	Engine   string        `json:"engine"`
	Teacher  string        `json:"teacher"`
	Time     time.Duration `json:"time_ns"`
	Openings string        `json:"openings,omitempty"` // the hash of the book
}

// state is what a run has finished.
type state struct {
	Rounds []Round `json:"rounds"`
	// Best is the patched files that have won so far. Last is those that were tried
	// last, which the closing match gets if none has won.
	Best []export.File `json:"best"`
	Last []export.File `json:"last"`
	// Depth is that of the games for which the user gave no limit.
	Depth   int           `json:"depth"`
	Closing bool          `json:"closing"`
	Proof   *match.Proof  `json:"proof"`
	Elapsed time.Duration `json:"elapsed_ns"`
}

// A version is the engine with some tables, built in a folder of its own.
type version struct {
	tables *export.Export
	files  []export.File
	folder string
}

// improvement is a job under way.
type improvement struct {
	Job
	state
	db     *store.DB
	id     int64
	meter  *run.Reporter
	origin time.Time // when the run would have begun, had it never paused

	shop           *workshop
	original, best *version
	journal
	touched bool // a patch of the author's files could not be undone
}

// Run improves the engine, or resumes that. The author's files change only if it succeeds.
func (j Job) Run(ctx context.Context, meter *run.Reporter) (*Report, error) {
	r := &improvement{Job: j, meter: meter}
	report, err := r.run(ctx)
	if ctx.Err() != nil && err != nil && !r.touched {
		err = errors.New("interrupted")
	}
	switch {
	case err == nil, r.id == 0, r.touched:
	case r.isEdited():
		err = fmt.Errorf("%w\nYour source is as you left it. The same command resumes once all edits to %s are undone, and else starts anew",
			err, strings.Join(r.Patch, " and "))
	default:
		err = fmt.Errorf("%w\nYour source is untouched, and the same command resumes", err)
	}
	return report, err
}

// isEdited reports whether the files to patch differ from those by which the run is known.
func (r *improvement) isEdited() bool {
	current, _ := export.ReadSources(r.Patch)
	return !slices.EqualFunc(current, r.original.files, func(a, b export.File) bool { return bytes.Equal(a.Content, b.Content) })
}

func (r *improvement) run(ctx context.Context) (_ *Report, err error) {
	if r.shop, err = newWorkshop(r.Patch, r.Build, r.DBPath); err != nil {
		return nil, err
	}
	if err := r.readOriginal(); err != nil {
		return nil, err
	}
	if r.db, err = store.Open(ctx, r.DBPath, store.Create); err != nil {
		return nil, err
	}
	defer r.db.Close()
	if err := r.begin(ctx); err != nil {
		return nil, err
	}
	defer r.shop.close()
	if err := r.setUp(ctx); err != nil {
		return nil, err
	}
	for !r.Closing {
		if err := r.round(ctx); err != nil {
			return nil, err
		}
	}
	return r.close(ctx)
}

// readOriginal reads the author's tables, and refuses what can be refused before any work.
func (r *improvement) readOriginal() (err error) {
	r.original = new(version)
	if r.original.files, err = export.ReadSources(r.Patch); err != nil {
		return err
	}
	if r.original.tables, err = export.Read(r.Profile, r.original.files...); err != nil {
		return err
	}
	same, err := r.original.tables.Patch(r.original.files...)
	if err != nil {
		return err
	}
	if len(same.Doubts) > 0 && !r.Force {
		return fmt.Errorf("%s\nIf the profile is right all the same, add --force", strings.Join(same.Doubts, "\n"))
	}
	for _, warning := range slices.Concat(same.Doubts, same.Warnings) {
		r.meter.Warnf("%s", warning)
	}
	for _, t := range r.Profile.Formulas() {
		if !strings.Contains(r.Profile.String(), t.Name) {
			r.meter.Warnf("the profile has no array that holds %s, so it is not fitted", t.Name)
		}
	}
	for _, path := range r.Patch {
		if !r.DryRun {
			err = errors.Join(err, atomicfile.Check(path))
		}
	}
	return err
}

func (r *improvement) begin(ctx context.Context) error {
	source := sha256.New()
	fmt.Fprint(source, r.Profile, r.original.files)
	for _, t := range r.Profile.Formulas() {
		fmt.Fprint(source, t)
	}
	s := settings{
		Source: fmt.Sprintf("%.8x", source.Sum(nil)), Patch: r.Patch, Build: r.Build,
		Engine: r.Engine.ID(), Teacher: r.Teacher.ID(), Time: r.Time,
	}
	if r.Openings.Book != nil {
		s.Openings = r.Openings.Book.Hash()
	}
	stored, err := r.db.BeginRun(ctx, store.ImproveRun, r.Openings.Seed, s, r.Resume)
	if err != nil {
		return err
	}
	r.id, r.Openings.Seed = stored.ID, stored.Seed
	if stored.State != nil {
		if err := json.Unmarshal(stored.State, &r.state); err != nil {
			return fmt.Errorf("run %d has a damaged state: %w", r.id, err)
		}
	}
	if stored.Resumed {
		r.meter.Notef("Resuming run %d, with seed %d, after %s", r.id, stored.Seed, report.Counted(len(r.Rounds), "round"))
	} else {
		r.meter.Notef("Run %d, with seed %d; threads: %d", r.id, stored.Seed, r.Threads)
	}
	return r.shop.open(r.id)
}

// setUp builds the original and the best version so far, and catches up with the stored games.
func (r *improvement) setUp(ctx context.Context) (err error) {
	r.origin = time.Now().Add(-r.Elapsed)
	r.show("Building the original")
	if r.original.folder, err = r.shop.build(ctx, r.shop.home, r.original.files); err != nil {
		return fmt.Errorf("the original: %w", err)
	}
	if r.best = r.original; r.Best != nil {
		if r.best, err = r.rebuild(ctx, r.Best); err != nil {
			return err
		}
	}
	if r.Depth == 0 && r.Engine.Limit == (search.Limit{}) {
		if r.Depth, err = r.chooseDepth(ctx); err != nil {
			return err
		}
	}
	r.meter.Notef("Its matches have %s, and the teacher is %s", r.inMatch(r.original).LimitText(), r.Teacher.Label())
	if err := r.save(ctx); err != nil || r.Closing {
		return err
	}
	return r.catchUp(ctx)
}

func (r *improvement) rebuild(ctx context.Context, files []export.File) (*version, error) {
	tables, err := export.Read(r.Profile, files...)
	if err != nil {
		return nil, err
	}
	return r.build(ctx, tables)
}

// build patches and builds a copy of the original.
func (r *improvement) build(ctx context.Context, tables *export.Export) (*version, error) {
	r.show("Building")
	patched, err := tables.Patch(r.original.files...)
	if err != nil {
		return nil, err
	}
	folder, err := r.shop.build(ctx, r.original.folder, patched.Files)
	if err != nil {
		return nil, fmt.Errorf("with new tables: %w", err)
	}
	return &version{tables, patched.Files, folder}, nil
}

func (r *improvement) now() time.Duration { return time.Since(r.origin) }

func (r *improvement) save(ctx context.Context) error {
	r.Elapsed = r.now()
	return r.db.SaveState(ctx, r.id, r.state)
}

func (r *improvement) show(format string, args ...any) {
	r.meter.Progress(float64(r.now())/float64(r.Time), format, args...)
}
