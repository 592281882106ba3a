package numbers

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/farsight/farsight/internal/sys/atomicfile"
)

// Written is what [Set.WriteBack] did.
type Written struct {
	Diff string
	// Files have been patched, and Backups hold their old texts.
	Files, Backups []string
}

// ErrPartlyWritten marks the failure of a patch that could not be undone either.
var ErrPartlyWritten = errors.New("it stays patched")

// WriteBack puts new values into the files that the set was loaded from, as they are now,
// since work on them may have gone on meanwhile. It keeps a copy of every old file before it
// replaces any. Dir and arguments are those of [Load]. A dry run only gives the diff.
func (s *Set) WriteBack(dir string, arguments []string, values []float64, dryRun bool) (Written, error) {
	written := Written{Files: []string{}, Backups: []string{}}
	sources, err := Load(dir, arguments)
	if err != nil {
		return written, err
	}
	edited, err := Find(sources)
	if err != nil {
		return written, err
	}
	values, err = s.carryOver(values, edited)
	if err != nil {
		return written, fmt.Errorf("the numbers were edited during the run, so the new ones are not written: %w", err)
	}
	written.Diff = edited.Diff(values)
	if dryRun {
		return written, nil
	}
	texts := edited.Rewrite(values)
	var changed []Source
	for _, source := range sources {
		if source.UsesOnly || bytes.Equal(texts[source.Path], source.Text) {
			continue
		}
		backup, err := atomicfile.KeepOld(within(dir, source.Path))
		if err != nil {
			return written, err
		}
		changed, written.Backups = append(changed, source), append(written.Backups, backup)
	}
	for i, source := range changed {
		if err := atomicfile.WriteBytes(within(dir, source.Path), texts[source.Path]); err != nil {
			return written, errors.Join(err, undo(dir, changed[:i], written.Backups))
		}
	}
	for _, source := range changed {
		written.Files = append(written.Files, within(dir, source.Path))
	}
	return written, nil
}

func undo(dir string, patched []Source, backups []string) (err error) {
	for i, source := range patched {
		if atomicfile.WriteBytes(within(dir, source.Path), source.Text) != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w; its old text is in %s", source.Path, ErrPartlyWritten, backups[i]))
		}
	}
	return err
}

// carryOver returns the values of an edited source, with the changes that were found for this one.
func (s *Set) carryOver(values []float64, edited *Set) ([]float64, error) {
	places := map[string]int{}
	for i, n := range edited.Numbers {
		places[n.Name] = i
	}
	carried := edited.Values()
	for i, n := range s.Numbers {
		at, ok := places[n.Name]
		switch {
		case values[i] == n.Value:
		case !ok || edited.Numbers[at].Statement != n.Statement:
			return nil, fmt.Errorf("%s:%d: %s is gone or has other code", n.File, n.Line, n.Name)
		case carried[at] != n.Value:
			return nil, fmt.Errorf("%s:%d: %s is now %g, and was %g", n.File, edited.Numbers[at].Line, n.Name, carried[at], n.Value)
		default:
			carried[at] = values[i]
		}
	}
	return carried, nil
}
