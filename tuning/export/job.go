package export

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/sheet"
)

// The defaults of a refit.
const (
	DefaultBlend   = 0.5
	DefaultHoldout = 0.1
	// CutRidge pulls toward weights that were made for another model, which deserve less trust than in tune.
	CutRidge = tuning.DefaultRidge / 10
	// OwnRidge pulls toward an engine's own tables. They suit its search and its other terms, which the fit does not see.
	OwnRidge = tuning.DefaultRidge * 10
)

// Job says what to export, and where to.
type Job struct {
	Weights *sheet.Subject // nil for the tables in the files to patch
	Profile *Profile       // nil for every term
	Style   Style
	Out     string // "" leaves new source in the report, and patches in place

	Data    *dataset.Source // nil for no refit
	Options tuning.Options
	Threads int

	Patch         []string
	DryRun, Force bool
	// Engine, if not nil, is what the files to patch build. It checks the Profile, and a patch must win against it.
	Engine Engine
}

// Run does the job. Whatever can be refused is refused before a fit begins.
func (j *Job) Run(ctx context.Context) (*Report, error) {
	files, err := j.read()
	if err != nil {
		return nil, err
	}
	e, err := j.load(files)
	if err != nil {
		return nil, err
	}
	if j.Engine != nil && j.Profile != nil && (j.Weights == nil || j.Weights.Model == nil) {
		if err := checkProfile(ctx, j.Engine, j.Profile, j.Force); err != nil {
			return nil, err
		}
	}
	r := &Report{Written: []string{}, dryRun: j.DryRun}
	if j.Data != nil {
		if err := j.rehearse(e, files); err != nil {
			return nil, err
		}
		if e, r.Losses, err = j.refit(ctx, e); err != nil {
			return nil, err
		}
	}
	if len(j.Patch) > 0 {
		return r, j.patch(ctx, e, r)
	}
	var text strings.Builder
	if r.Summary, err = e.Write(&text, j.Style); err != nil {
		return nil, err
	}
	return r, r.deliver(j.Out, text.String(), atomicfile.WriteBytes)
}

func (j *Job) load(files []File) (*Export, error) {
	switch {
	case j.Weights == nil:
		return Read(j.Profile, files...)
	case j.Weights.Model != nil && j.Data != nil:
		return nil, errors.New("a model was fitted to its own engine's terms, so there is nothing to refit")
	case j.Weights.Model != nil:
		return FromModel(j.Weights.Model, j.Profile)
	}
	w := j.Weights.Weights.Weights
	if j.Profile != nil && j.Data == nil {
		if with, err := w.With(j.Profile.Formulas()...); err == nil && with.Hash() != w.Hash() {
			return nil, errors.New("the weights have no values for the formulas in the profile's terms file; add --refit, or fit them with 'farsight tune --with'")
		}
	}
	return New(w, j.Profile)
}

// refit keeps the scale of tables that were read. It refuses a result that the held-out games speak against.
func (j *Job) refit(ctx context.Context, start *Export) (*Export, *Losses, error) {
	how := Refitting{Options: j.Options, Threads: j.Threads}
	how.KeepScale = start.read
	e, result, err := start.RefitWith(ctx, func(add func(*board.Position, tuning.Label) error) error {
		return j.Data.Load(ctx, &dataset.Loader{Threads: j.Threads, Add: add})
	}, how)
	if err != nil {
		return nil, nil, err
	}
	switch {
	case result.HeldOut == 0 && j.Options.Holdout > 0:
		return nil, nil, fmt.Errorf("nothing was written: %d positions are too few to hold any out and check the refit; give it more games", result.Positions)
	case result.HoldoutRose():
		return nil, nil, fmt.Errorf("nothing was written: the refit raised the held-out loss from %.6f to %.6f, on %d positions; give it more games, or a larger --ridge",
			result.StartHoldoutLoss, result.HoldoutLoss, result.HeldOut)
	}
	w, err := e.Weights()
	if err != nil {
		return nil, nil, err
	}
	warn(ctx, result.Warnings(), dataset.PieceWarnings(w.Term("material")))
	return e, lossesOf(result, start.read), nil
}

func warn(ctx context.Context, warnings ...[]string) {
	for _, warning := range slices.Concat(warnings...) {
		run.ReporterOf(ctx).Warnf("%s", warning)
	}
}

// read returns the files to patch, and makes sure that the results can be saved.
func (j *Job) read() ([]File, error) {
	files, err := ReadSources(j.Patch)
	if err != nil || j.DryRun {
		return files, err
	}
	outputs := j.Patch
	if j.Out != "" {
		outputs = []string{j.Out}
	}
	for _, path := range outputs {
		err = errors.Join(err, atomicfile.Check(path))
	}
	return files, err
}

// rehearse tries the patch with the weights as they are. Their sizes and units
// are about to change, so only a mismatch with the files counts.
func (j *Job) rehearse(e *Export, files []File) error {
	if len(files) == 0 {
		return nil
	}
	_, err := j.try(e, files)
	if errors.Is(err, ErrValue) {
		return nil
	}
	return err
}

func (j *Job) try(e *Export, files []File) (*Patched, error) {
	p, err := e.Patch(files...)
	if err != nil && j.Profile == nil && !errors.Is(err, ErrValue) {
		return nil, fmt.Errorf("%w\nWithout a profile, every term is sought under its own name. "+
			"Give one with --target, such as pesto; 'farsight weights read FILE...' lists the tables in your files and drafts one", err)
	}
	if err == nil && j.Engine != nil { // which knows better than the look of the tables
		p.Doubts = nil
	}
	if err == nil && len(p.Doubts) > 0 && !j.Force {
		err = doubted(p)
	}
	return p, err
}

// prove plays a patch, and makes sure that the files still are those that it was made for.
func (j *Job) prove(ctx context.Context, files []File, p *Patched, r *Report) error {
	proof, err := j.Engine.Prove(ctx, p.Files)
	if err != nil {
		return err
	}
	r.Proof = &proof
	if r.Losses != nil {
		r.Unproved = ""
	}
	now, err := ReadSources(j.Patch)
	if err == nil && !slices.EqualFunc(files, now, func(a, b File) bool { return bytes.Equal(a.Content, b.Content) }) {
		return fmt.Errorf("nothing was written: %s was edited during the proof", pathsOf(files))
	}
	return err
}

// patch reads the files afresh, since their author may have saved them during a fit.
func (j *Job) patch(ctx context.Context, e *Export, r *Report) error {
	files, err := j.read()
	if err != nil {
		return err
	}
	p, err := j.try(e, files)
	if err != nil {
		return err
	}
	warn(ctx, p.Doubts, p.Warnings)
	r.Summary, r.Diff = p.Summary, &p.Diff
	if j.Engine != nil && p.Diff != "" {
		if err := j.prove(ctx, files, p, r); err != nil || !r.Proof.Kept {
			return err
		}
	}
	if j.DryRun {
		return nil
	}
	var changed []File
	for i, file := range p.Files {
		if j.Out != "" || !bytes.Equal(file.Content, files[i].Content) {
			changed = append(changed, File{cmp.Or(j.Out, file.Path), file.Content})
		}
	}
	return r.replace(changed)
}
