package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/tuning/internal/source"
)

// ReadSources returns an engine's source files as they are.
func ReadSources(paths []string) (files []File, err error) {
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(io.LimitReader(file, source.MaxBytes+1))
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		files = append(files, File{Path: path, Content: content})
	}
	return files, nil
}

func doubted(p *Patched) error {
	return fmt.Errorf("%s\nNothing was changed. If the profile is right all the same, add --force", strings.Join(p.Doubts, "\n"))
}

// Reading says which source files to take weights from.
type Reading struct {
	Sources []string
	Profile *Profile // nil to draft one instead
	Out     string   // "" leaves the text in the report
	Force   bool
	// Engine, if not nil, is what the sources build. It measures a draft, or checks the Profile.
	Engine Engine
}

// Run writes the weights, or the draft of a profile. A draft replaces no file.
func (j *Reading) Run(ctx context.Context) (*Report, error) {
	files, err := ReadSources(j.Sources)
	if err != nil {
		return nil, err
	}
	r := &Report{Summary: Summary{Notes: []string{}, Checks: []Check{}}, Written: []string{}, read: true}
	if j.Profile != nil {
		return r, j.weights(ctx, files, r)
	}
	text, err := draft(ctx, j.Engine, files)
	if err != nil {
		return nil, err
	}
	r.Notes = append(r.Notes, "There is no --target, so this is the draft of a profile. Check its guesses, then give it as --target.")
	return r, r.deliver(j.Out, text, atomicfile.WriteDraft)
}

func (j *Reading) weights(ctx context.Context, files []File, r *Report) error {
	e, err := Read(j.Profile, files...)
	if err != nil {
		return err
	}
	p, err := e.Patch(files...) // which changes nothing, and inspects the tables
	if err != nil {
		return err
	}
	if j.Engine != nil { // which knows better than the look of the tables
		p.Doubts, err = nil, checkProfile(ctx, j.Engine, j.Profile, j.Force)
	} else if len(p.Doubts) > 0 && !j.Force {
		err = doubted(p)
	}
	if err != nil {
		return err
	}
	warn(ctx, p.Doubts, p.Warnings)
	r.Summary = p.Summary
	w, err := e.Weights()
	if err != nil {
		return err
	}
	var text strings.Builder
	if err := w.Write(&text); err != nil {
		return err
	}
	return r.deliver(j.Out, text.String(), atomicfile.WriteBytes)
}
