package export

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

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
}

// Run writes the weights, or the draft of a profile.
func (j *Reading) Run() (*Report, error) {
	files, err := ReadSources(j.Sources)
	if err != nil {
		return nil, err
	}
	r := &Report{Summary: Summary{Notes: []string{}, Checks: []Check{}}, Written: []string{}, Warnings: []string{}, read: true}
	var text string
	if j.Profile == nil {
		text, err = Draft(files...)
		r.Notes = append(r.Notes, "There is no --target, so this is the draft of a profile. Check its guesses, then give it as --target.")
	} else {
		text, err = j.weights(files, r)
	}
	if err != nil {
		return nil, err
	}
	return r, r.deliver(j.Out, text)
}

func (j *Reading) weights(files []File, r *Report) (string, error) {
	e, err := Read(j.Profile, files...)
	if err != nil {
		return "", err
	}
	p, err := e.Patch(files...) // which changes nothing, and inspects the tables
	if err != nil {
		return "", err
	}
	if len(p.Doubts) > 0 && !j.Force {
		return "", doubted(p)
	}
	r.Summary, r.Warnings = p.Summary, append(r.Warnings, slices.Concat(p.Doubts, p.Warnings)...)
	w, err := e.Weights()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = w.Write(&text)
	return text.String(), err
}
