// Package exporting is the work of the export command: it loads weights of
// either kind, fits them again if asked, and writes or patches files.
package exporting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/tuning"
	"github.com/farsight/farsight/tuning/export"
)

// Job says what to export, and where to.
type Job struct {
	Weights string
	Profile *export.Profile // nil for every term
	Style   export.Style
	Out     string // "" leaves new source in the report, and patches in place

	Feed    export.Feed // nil for no refit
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
	if name = cmp.Or(otherNames[name], name); slices.Contains(export.Languages(), name) {
		return name
	}
	return ""
}

// LanguageOf returns the language of a file, or "".
func LanguageOf(path string) string { return Language(strings.TrimPrefix(filepath.Ext(path), ".")) }

// Run does the job. Whatever can be refused is refused before a fit begins.
func (j *Job) Run(ctx context.Context) (*Report, error) {
	e, err := j.load()
	if err != nil {
		return nil, err
	}
	files, err := j.read()
	if err != nil {
		return nil, err
	}
	r := &Report{Written: []string{}, Warnings: []string{}, dryRun: j.DryRun}
	if j.Feed != nil {
		if err := j.rehearse(e, files); err != nil {
			return nil, err
		}
		var result *tuning.Result
		if e, result, err = e.Refit(ctx, j.Feed, j.Options, j.Threads); err != nil {
			return nil, err
		}
		r.Losses = lossesOf(result)
	}
	if len(j.Patch) > 0 {
		return r, j.patch(e, r)
	}
	var text strings.Builder
	if r.Summary, err = e.Write(&text, j.Style); err != nil {
		return nil, err
	}
	if j.Out == "" {
		r.Source = text.String()
		return r, nil
	}
	return r, r.save(j.Out, []byte(text.String()))
}

func (j *Job) load() (*export.Export, error) {
	w, err := eval.Load(j.Weights)
	if err == nil {
		return export.New(w, j.Profile)
	}
	model, modelErr := tuning.LoadModel(j.Weights)
	switch {
	case modelErr == nil && j.Feed != nil:
		return nil, fmt.Errorf("%s was fitted to its own engine's terms, so there is nothing to refit", j.Weights)
	case modelErr == nil:
		return export.FromModel(model, j.Profile)
	case errors.Is(modelErr, tuning.ErrNotModel) || errors.Is(modelErr, os.ErrNotExist):
		return nil, err
	}
	return nil, modelErr
}

// read returns the files to patch, and makes sure that the results can be saved.
func (j *Job) read() (files []export.File, err error) {
	for _, path := range j.Patch {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(io.LimitReader(file, export.MaxSourceBytes+1))
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		files = append(files, export.File{Path: path, Content: content})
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
func (j *Job) rehearse(e *export.Export, files []export.File) error {
	if len(files) == 0 {
		return nil
	}
	_, err := j.try(e, files)
	if errors.Is(err, export.ErrValue) {
		return nil
	}
	return err
}

func (j *Job) try(e *export.Export, files []export.File) (*export.Patched, error) {
	p, err := e.Patch(files...)
	if err != nil && j.Profile == nil && !errors.Is(err, export.ErrValue) {
		return nil, fmt.Errorf("%w\nWithout a profile, every term is sought under its own name. Give one with --target, such as pesto", err)
	}
	if err == nil && len(p.Doubts) > 0 && !j.Force {
		err = fmt.Errorf("%s\nNothing was changed. If the profile is right all the same, add --force", strings.Join(p.Doubts, "\n"))
	}
	return p, err
}

// patch reads the files afresh, since their author may have saved them during a fit.
func (j *Job) patch(e *export.Export, r *Report) error {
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
	err := atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
	if err != nil && len(r.Written) > 0 {
		return fmt.Errorf("%w; %s had been patched already", err, strings.Join(r.Written, " and "))
	}
	r.Written = append(r.Written, path)
	return err
}

// Report is the outcome of a job.
type Report struct {
	export.Summary
	*Losses
	Source   string   `json:"source,omitempty"` // if it went to no file
	Diff     *string  `json:"diff,omitempty"`
	Written  []string `json:"written"`
	Warnings []string `json:"warnings"`

	dryRun bool
}

// Losses compares the weights merely cut down to the target with those fitted for it.
type Losses struct {
	Positions        int      `json:"positions"`
	HeldOut          int      `json:"held_out"`
	Parameters       int      `json:"parameters"`
	CutLoss          float64  `json:"cut_loss"`
	RefitLoss        float64  `json:"refit_loss"`
	CutHoldoutLoss   *float64 `json:"cut_holdout_loss"`
	RefitHoldoutLoss *float64 `json:"refit_holdout_loss"`
}

func lossesOf(r *tuning.Result) *Losses {
	l := &Losses{Positions: r.Positions, HeldOut: r.HeldOut, Parameters: r.Parameters, CutLoss: r.StartLoss, RefitLoss: r.TrainLoss}
	if r.HeldOut > 0 {
		l.CutHoldoutLoss, l.RefitHoldoutLoss = &r.StartHoldoutLoss, &r.HoldoutLoss
	}
	return l
}

// Print writes all but the source and the warnings. A patched file has no room
// for provenance and check positions, so they follow its difference.
func (r *Report) Print(w io.Writer) {
	if r.Diff != nil {
		fmt.Fprintf(w, "%s\n%s\n", *r.Diff, strings.Join(r.Notes, "\n"))
		for _, c := range r.Checks {
			fmt.Fprintf(w, "%7d  %s\n", c.Score, c.FEN)
		}
		fmt.Fprintln(w)
	}
	if l := r.Losses; l != nil {
		fmt.Fprintf(w, "Fitted %d numbers to %d positions, with %d of them held out.\n", l.Parameters, l.Positions, l.HeldOut)
		fmt.Fprintf(w, "Training loss: %.6f cut down, %.6f refitted\n", l.CutLoss, l.RefitLoss)
		if l.HeldOut > 0 {
			fmt.Fprintf(w, "Held-out loss: %.6f cut down, %.6f refitted\n", *l.CutHoldoutLoss, *l.RefitHoldoutLoss)
		}
	}
	switch {
	case r.dryRun:
		fmt.Fprintln(w, "Dry run: nothing was written.")
	case len(r.Written) > 0:
		fmt.Fprintf(w, "Wrote %s.\n", strings.Join(r.Written, " and "))
	case r.Diff != nil:
		fmt.Fprintln(w, "Nothing to change: the tables hold these weights already.")
	}
}
