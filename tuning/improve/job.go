// Package improve makes another engine stronger by changing the numbers in its source.
//
// It finds out by experiment what each number does: it changes some, builds a copy of the
// engine, and asks that for static scores. It fits the weights to a teacher's labels, checks
// each step of the fit on a real build, and proves the result in play at equal time.
package improve

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/farsight/farsight/data/openings"
	"github.com/farsight/farsight/data/store"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/internal/sys/pool"
	"github.com/farsight/farsight/player"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/export"
	"github.com/farsight/farsight/tuning/numbers"
)

// Job says which engine to improve.
type Job struct {
	// Folder is the engine's, and the current one if empty. Patch is relative to it.
	Folder string
	// Patch names the files with the numbers, as FILE or FILE:FROM-TO.
	Patch []string
	// Only and Freeze choose among the numbers, as in [numbers.Set.Select].
	Only, Freeze []string
	Build        player.BuildCommand
	// Engine has the limit of the matches, if the user chose one.
	Engine player.Player
	// Profile, if not nil, says beforehand what some of the numbers mean.
	Profile *export.Profile

	// Teacher labels positions, unless Data names files that are labelled already. The zero value is the default weights.
	Teacher player.Player
	Data    dataset.Source

	Time time.Duration
	// Positions and Games, if not zero, are how many the fit and the proof get, in place of all that Time allows.
	Positions, Games int
	Book             *openings.Book
	Seed             *uint64
	Threads          int
	DryRun, Force    bool
	DBPath           string
}

// settings are what makes two runs the same, for resuming. The time is not among them.
type settings struct {
	Numbers  string   `json:"numbers"` // a digest of the files to patch, and of any profile
	Patch    []string `json:"patch"`
	Only     []string `json:"only,omitempty"`
	Freeze   []string `json:"freeze,omitempty"`
	Build    string   `json:"build_digest"`
	Engine   string   `json:"engine"`
	Teacher  string   `json:"teacher"`
	Openings string   `json:"openings,omitempty"` // the hash of the book
	// Source is what the release before called its digest.
	Source string `json:"source,omitempty"`
}

// Resumes also takes up a run of the release before, which had a profile and no experiment.
func (s settings) Resumes(stored settings) bool {
	if stored.Numbers == "" {
		return s.Source != "" && stored.Source == s.Source && stored.Engine == s.Engine
	}
	return fmt.Sprintf("%q", s) == fmt.Sprintf("%q", stored)
}

// state is what a run has finished. What it has measured is in its notebook.
type state struct {
	Elapsed time.Duration `json:"elapsed_ns"`
	Builds  int           `json:"builds"`
	Spent   Spent         `json:"spent"`
	// Start has the values from which the fit begins, by name, where they are not the author's.
	Start map[string]float64 `json:"start,omitempty"`
	// Rounds has one for each time that a candidate was fitted.
	Rounds    []Round    `json:"rounds"`
	Candidate *candidate `json:"candidate,omitempty"`
	// Best is the patched files that the release before had proved. They become Start.
	Best []export.File `json:"best,omitempty"`
}

// A candidate is the outcome of a fit, which awaits its proof.
type candidate struct {
	// Time is that of the job that fitted it. A longer one fits again.
	Time     time.Duration `json:"time_ns"`
	Numbers  []Number      `json:"numbers"`
	Faults   []Fault       `json:"faults"`
	IsChosen bool          `json:"chosen"` // how much of it to take is settled
}

// improvement is a job under way.
type improvement struct {
	Job
	*builder
	db       *store.DB
	run      *run.Run[state]
	reporter *run.Reporter
	origin   time.Time // when the run would have begun, had it never paused
	earlier  state     // as it was when this process took it up

	sources []numbers.Source
	chosen  []bool // by number: it may be tuned
}

// Run improves the engine, or resumes that. The author's files change only if a gain is proved.
func (j Job) Run(ctx context.Context) (*Report, error) {
	j.Threads = pool.Size(j.Threads)
	r := &improvement{Job: j, builder: new(builder), reporter: run.ReporterOf(ctx)}
	report, err := r.improve(ctx)
	if err == nil || r.run == nil || errors.Is(err, numbers.ErrPartlyWritten) {
		return report, err
	}
	next := "Your source is untouched, and the same command resumes"
	if r.isEdited() {
		next = "Your source is as you left it, and the same command goes on with what has been measured"
	}
	if _, err := os.Stat(r.candidatePath()); err == nil {
		next += ". The best candidate so far is " + r.candidatePath()
	}
	if ctx.Err() != nil {
		return nil, run.Interrupted("%s", "y"+next[1:])
	}
	return nil, fmt.Errorf("%w\n%s", err, next)
}

func (r *improvement) improve(ctx context.Context) (_ *Report, err error) {
	began := time.Now()
	if err := r.readSource(ctx); err != nil {
		return nil, err
	}
	if err := r.openWorkspace(ctx); err != nil {
		return nil, err
	}
	defer r.workspace.Close()
	r.db, err = store.Open(ctx, r.DBPath, store.Create)
	if err != nil {
		return nil, err
	}
	defer r.db.Close()
	if err := r.begin(ctx, began); err != nil {
		return nil, err
	}
	defer r.run.Close()
	r.show("Building the original")
	if err := r.buildOriginal(ctx); err != nil {
		return nil, err
	}
	if err := r.original.Keeps(ctx); err != nil {
		return nil, err
	}
	if r.run.State.Candidate == nil {
		if err := r.search(ctx); err != nil {
			return nil, err
		}
	}
	report, err := r.conclude(ctx)
	if err != nil {
		return nil, errors.Join(err, r.save(ctx))
	}
	return report, nil
}

func (r *improvement) openWorkspace(ctx context.Context) (err error) {
	recipe := player.Recipe{Folder: r.Folder, Build: r.Build, Engine: r.Engine, Copies: r.Threads}
	if r.DBPath != "" {
		recipe.Omit = append(atomicfile.DatabaseFiles(r.DBPath), r.workFolder())
	}
	r.workspace, err = player.OpenWorkspace(ctx, recipe)
	if err != nil {
		return err
	}
	for _, s := range r.files() {
		if _, err := r.workspace.Original(s.Path); err != nil {
			r.workspace.Close()
			return err
		}
	}
	return nil
}

// readSource finds the numbers, and refuses what can be refused before any work.
func (r *improvement) readSource(ctx context.Context) (err error) {
	r.sources, err = numbers.Load(r.Folder, r.Patch)
	if err != nil {
		return err
	}
	r.set, err = numbers.Find(r.sources)
	if err != nil {
		return err
	}
	r.chosen, err = r.set.Select(r.Only, r.Freeze)
	if err != nil {
		return err
	}
	if len(r.candidates()) == 0 {
		return fmt.Errorf("no weights in %s: each of the %d numbers there is frozen or is structure, such as a size, an index or a threshold. "+
			"Give --patch the files of the evaluation", strings.Join(r.Patch, " and "), len(r.set.Numbers))
	}
	if r.Profile != nil {
		r.profile, err = describe(ctx, r.Profile, r.sources, r.set, r.Force)
	}
	for _, s := range r.files() {
		if !r.DryRun {
			err = errors.Join(err, atomicfile.Check(r.pathOf(s)))
		}
	}
	return err
}

// candidates returns the places of the numbers that the experiment is to judge.
func (r *improvement) candidates() (places []int) {
	for i, n := range r.set.Numbers {
		if r.chosen[i] && convention(n) == "" {
			places = append(places, i)
		}
	}
	return places
}

// files returns the sources that are to be patched.
func (r *improvement) files() []numbers.Source {
	return slices.DeleteFunc(slices.Clone(r.sources), func(s numbers.Source) bool { return s.UsesOnly })
}

func (r *improvement) pathOf(s numbers.Source) string {
	if filepath.IsAbs(s.Path) {
		return s.Path
	}
	return filepath.Join(r.Folder, s.Path)
}

// isEdited reports whether the files to patch differ from those by which the run is known.
func (r *improvement) isEdited() bool {
	return slices.ContainsFunc(r.files(), func(s numbers.Source) bool {
		text, _ := os.ReadFile(r.pathOf(s))
		return string(text) != string(s.Text)
	})
}

// workFolder holds notebooks and candidates, beside the database.
func (r *improvement) workFolder() string {
	return strings.TrimSuffix(r.DBPath, filepath.Ext(r.DBPath)) + "-improve"
}

func (r *improvement) candidatePath() string {
	return filepath.Join(r.workFolder(), fmt.Sprintf("run-%d-%d.diff", r.run.ID, r.run.Seed))
}

func digest(parts ...any) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendln(nil, parts...)))
}

// labelsID tells the labels of one job from those of another.
func (r *improvement) labelsID() string {
	if len(r.Data.Files) == 0 {
		return r.Teacher.ID()
	}
	var parts []any
	for _, path := range r.Data.Files {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			parts = append(parts, info.Size(), info.ModTime().UnixNano())
		} else {
			parts = append(parts, time.Now()) // a pipe is never known to be the same
		}
	}
	return "data " + digest(r.Data.Files, r.Data.View, parts)
}

func (r *improvement) settings() settings {
	s := settings{Patch: r.Patch, Only: r.Only, Freeze: r.Freeze, Build: r.Build.String(), Engine: r.Engine.ID(), Teacher: r.labelsID()}
	if r.Book != nil {
		s.Openings = r.Book.Hash()
	}
	if r.Profile != nil {
		var files []export.File
		for i, source := range r.files() {
			files = append(files, export.File{Path: r.Patch[i], Content: source.Text})
		}
		sum := sha256.New()
		fmt.Fprint(sum, r.Profile, files)
		for _, t := range r.Profile.Formulas() {
			fmt.Fprint(sum, t)
		}
		s.Source = fmt.Sprintf("%.8x", sum.Sum(nil))
	}
	s.Numbers = digest(r.files(), s.Source)
	return s
}

func (r *improvement) begin(ctx context.Context, began time.Time) (err error) {
	if len(r.Data.Files) == 0 {
		r.Teacher, err = settleTeacher(ctx, r.Teacher)
		if err != nil {
			return fmt.Errorf("the teacher: %w", err)
		}
	}
	r.run, err = run.Begin[state](ctx, run.Options{DB: r.db, Kind: store.ImproveRun, Seed: r.Seed}, r.settings())
	if err != nil {
		return err
	}
	r.reporter.Notef("%v; threads: %d", r.run, r.Threads)
	s := &r.run.State
	if s.Best != nil {
		best, err := valuesIn(r.sources, r.set, s.Best)
		if err != nil {
			return fmt.Errorf("the best tables of run %d: %w; another --seed starts a new run", r.run.ID, err)
		}
		s.Start, s.Best = map[string]float64{}, nil
		for i, n := range r.set.Numbers {
			if best[i] != n.Value {
				s.Start[n.Name] = best[i]
			}
		}
	}
	if s.Candidate != nil && s.Candidate.Time < r.Time {
		s.Candidate = nil
	}
	// A run that was stopped late keeps enough time for the stages that it has not finished.
	latest := measuredBy
	if s.Candidate != nil {
		latest = fittedBy
	}
	if s.Builds == 0 {
		s.Elapsed = 0 // the release before has left nothing to go on with
	}
	r.earlier = *s
	r.origin = began.Add(-min(s.Elapsed, time.Duration(latest*float64(r.Time))))
	r.end = r.at(1)
	return r.save(ctx)
}

// at returns the moment at which a share of the time is up.
func (r *improvement) at(share float64) time.Time {
	return r.origin.Add(time.Duration(share * float64(r.Time)))
}

func (r *improvement) tally() {
	s := &r.run.State
	builds, building := r.workspace.Builds()
	s.Elapsed, s.Builds = time.Since(r.origin), r.earlier.Builds+builds
	s.Spent.Building = r.earlier.Spent.Building + building.Seconds()
	s.Spent.Asking = r.earlier.Spent.Asking + time.Duration(r.asking.Load()).Seconds()
}

func (r *improvement) save(ctx context.Context) error {
	r.tally()
	return r.run.Save(ctx)
}

// timed adds the time of some work on all threads to an account.
func (r *improvement) timed(account *float64, work func() error) error {
	began := time.Now()
	err := work()
	*account += time.Since(began).Seconds() * float64(r.Threads)
	return err
}

func (r *improvement) show(format string, args ...any) {
	r.reporter.Progress(float64(time.Since(r.origin))/float64(cmp.Or(r.Time, 1)), format, args...)
}
