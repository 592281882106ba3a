// This file is the work of the export command: it loads weights of
// either kind, fits them again if asked, and writes or patches files. It also
// reads weights out of an engine's source.

package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/dataset"
	"github.com/farsight/farsight/tuning/sheet"
)

// Job says what to export, and where to.
type Job struct {
	Weights string        // "" for the tables in the files to patch
	Stored  *eval.Weights // those that Weights names, if it is an id
	Profile *Profile      // nil for every term
	Style   Style
	Out     string // "" leaves new source in the report, and patches in place

	Feed    ExtraFeed // nil for no refit
	Options tuning.Options
	Threads int

	Patch         []string
	DryRun, Force bool
}

var otherNames = map[string]string{
	"h": "c", "c++": "cpp", "cc": "cpp", "cxx": "cpp", "hpp": "cpp", "rs": "rust", "py": "python", "js": "javascript", "cjs": "javascript",
}

// Language returns the language with a name or a file extension, or "".
func Language(name string) string {
	name = strings.ToLower(name)
	if name = cmp.Or(otherNames[name], name); slices.Contains(Languages(), name) {
		return name
	}
	return ""
}

// LanguageOf returns the language of a file, or "".
func LanguageOf(path string) string { return Language(strings.TrimPrefix(filepath.Ext(path), ".")) }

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
	r := &Report{Written: []string{}, Warnings: []string{}, dryRun: j.DryRun}
	if j.Feed != nil {
		if err := j.rehearse(e, files); err != nil {
			return nil, err
		}
		if e, err = j.refit(ctx, e, r); err != nil {
			return nil, err
		}
	}
	if len(j.Patch) > 0 {
		return r, j.patch(e, r)
	}
	var text strings.Builder
	if r.Summary, err = e.Write(&text, j.Style); err != nil {
		return nil, err
	}
	return r, r.deliver(j.Out, text.String())
}

// deliver saves new text, or leaves it in the report if there is no path.
func (r *Report) deliver(path, text string) error {
	if path == "" {
		r.Source = text
		return nil
	}
	return r.save(path, []byte(text))
}

// refit keeps the scale of tables that were read, and notes what speaks against the result.
func (j *Job) refit(ctx context.Context, start *Export, r *Report) (*Export, error) {
	own := j.Weights == ""
	how := Refitting{Options: j.Options, Threads: j.Threads}
	how.KeepScale = own
	e, result, err := start.RefitWith(ctx, j.Feed, how)
	if err != nil {
		return nil, err
	}
	r.Losses = lossesOf(result, map[bool]string{true: "as read", false: "cut down"}[own])
	r.Warnings = append(r.Warnings, result.Warnings()...)
	if w, err := e.Weights(); err != nil {
		r.Warnings = append(r.Warnings, err.Error())
	} else {
		r.Warnings = append(r.Warnings, dataset.PieceWarnings(w.Term("material"))...)
	}
	return e, nil
}

func (j *Job) load(files []File) (*Export, error) {
	if j.Weights == "" {
		return Read(j.Profile, files...)
	}
	if j.Stored != nil {
		return j.layOut(j.Stored)
	}
	w, model, err := sheet.LoadEither(j.Weights)
	switch {
	case err != nil:
		return nil, err
	case model == nil:
		return j.layOut(w.Weights)
	case j.Feed != nil:
		return nil, fmt.Errorf("%s was fitted to its own engine's terms, so there is nothing to refit", j.Weights)
	}
	return FromModel(model, j.Profile)
}

// layOut refuses weights that would only give zeros for the profile's formulas.
func (j *Job) layOut(w *eval.Weights) (*Export, error) {
	if j.Profile != nil && j.Feed == nil {
		if with, err := w.With(j.Profile.Formulas()...); err == nil && with.Hash() != w.Hash() {
			return nil, fmt.Errorf("the weights %s have no values for the formulas in the profile's terms file; add --refit, or fit them with 'farsight tune --with'", j.Weights)
		}
	}
	return New(w, j.Profile)
}

// read returns the files to patch, and makes sure that the results can be saved.
func (j *Job) read() (files []File, err error) {
	if files, err = ReadSources(j.Patch); err != nil {
		return nil, err
	}
	outputs := j.Patch
	if j.Out != "" {
		outputs = []string{j.Out}
	}
	for _, path := range outputs {
		if !j.DryRun {
			err = errors.Join(err, atomicfile.Check(path))
		}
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
	if err == nil && len(p.Doubts) > 0 && !j.Force {
		err = doubted(p)
	}
	return p, err
}

// patch reads the files afresh, since their author may have saved them during a fit.
func (j *Job) patch(e *Export, r *Report) error {
	files, err := j.read()
	if err != nil {
		return err
	}
	p, err := j.try(e, files)
	if err != nil {
		return err
	}
	r.Summary, r.Diff, r.Warnings = p.Summary, &p.Diff, append(append(r.Warnings, p.Doubts...), p.Warnings...)
	for i, file := range p.Files {
		if j.Out == "" && slices.Equal(file.Content, files[i].Content) {
			continue
		}
		if err := r.save(cmp.Or(j.Out, file.Path), file.Content); err != nil {
			return err
		}
	}
	return nil
}

func (r *Report) save(path string, content []byte) error {
	if r.dryRun {
		return nil
	}
	err := atomicfile.WriteBytes(path, content)
	if err != nil && len(r.Written) > 0 {
		return fmt.Errorf("%w; %s had been patched already", err, strings.Join(r.Written, " and "))
	}
	r.Written = append(r.Written, path)
	return err
}
