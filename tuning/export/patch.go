package export

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/farsight/farsight/tuning/export/internal/tables"
)

// File is a source file. The extension of its path says how its comments look.
type File struct {
	Path    string
	Content []byte
}

// Patched is the outcome of a patch.
type Patched struct {
	Summary
	Files []File // in the order in which they were given
	Diff  string // unified; empty if nothing changed
	// Doubts are signs that the profile does not describe these files, such as
	// tables that look upside down. Do not save the files without asking.
	Doubts []string
	// Warnings are weaker signs, and what could not be checked.
	Warnings []string
}

// earlierExport matches the provenance or the check positions that [Export.Write] leaves in a file.
var earlierExport = regexp.MustCompile(`(Exported|fitted) by Farsight|(?i:\bcheck_?fens\b)`)

// found is an array as it stands in a file.
type found struct {
	*array
	table   *tables.Table
	entries []tables.Entry
}

// Patch returns the files with the numbers of the target's arrays replaced, and
// all else as it was. Each array must be defined once in all of them, with the
// right number of entries. Constants of the profile, such as a king's value,
// are left alone. Unless the profile sets the units, a pawn keeps its worth.
// What stems from [Read] is in the engine's units already, and is not scaled.
func (e *Export) Patch(files ...File) (*Patched, error) {
	parsed, old, err := e.find(files)
	if err != nil {
		return nil, err
	}
	p := new(Patched)
	r, err := e.inUnitsOf(old, p)
	if err != nil {
		return nil, err
	}
	r.Export = r.withDecimalsOf(old, r.scale)
	r.Export = r.keeping(old, p)
	r.inspect(parsed, old, p)
	for _, f := range old {
		if err := r.replace(f); err != nil {
			return nil, fmt.Errorf("%s: %w", f.table.Place(), err)
		}
	}
	p.Summary = r.summary()
	if r.weights != nil && len(p.Checks) == 0 {
		p.Warnings = append(p.Warnings, "no position can be checked, as each needs an unwritten weight; "+
			"if one array serves several pieces, name it once for each, and list what the engine lacks under `zero`")
	}
	for _, f := range parsed {
		diff := f.Diff()
		p.Files, p.Diff = append(p.Files, File{f.Path, f.Bytes()}), p.Diff+diff
		if diff != "" && earlierExport.Match(f.Text) {
			p.Warnings = append(p.Warnings, f.Path+" holds an earlier export, whose provenance and check scores still describe the old weights; "+
				"to renew them too, export it again in place of patching it")
		}
	}
	return p, nil
}

func pathsOf(files []File) string {
	var paths []string
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return strings.Join(paths, ", ")
}

func parse(files []File) (parsed []*tables.File, err error) {
	for _, file := range files {
		f, err := tables.Parse(file.Path, file.Content)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, f)
	}
	return parsed, nil
}

// find parses the files, and locates each array in them.
func (e *Export) find(files []File) (parsed []*tables.File, old []found, err error) {
	if parsed, err = parse(files); err != nil {
		return nil, nil, err
	}
	var errs []error
	for i := range e.arrays {
		f, err := locate(&e.arrays[i], e.profile.Pack, parsed)
		old, errs = append(old, f), append(errs, err)
	}
	return parsed, old, firstFew(errs)
}

func firstFew(errs []error) error {
	const few = 4
	if errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil }); len(errs) > few {
		errs = append(errs[:few], fmt.Errorf("and %d more arrays do not match", len(errs)-few))
	}
	return errors.Join(errs...)
}

// locate finds an array's one definition, and makes sure that it can take the new values.
func locate(a *array, pack string, files []*tables.File) (found, error) {
	var defined []*tables.Table
	var paths, places []string
	for _, f := range files {
		more, err := f.Find(a.name, len(a.cells) == 1)
		if err != nil {
			return found{}, err
		}
		defined, paths = append(defined, more...), append(paths, f.Path)
	}
	defined = tables.Likeliest(defined)
	for _, t := range defined {
		places = append(places, t.Place())
	}
	switch {
	case len(defined) == 0:
		return found{}, fmt.Errorf("%s: no numbers are assigned to %s; check the name in the profile, or patch the file that has it too",
			strings.Join(paths, ", "), a.name)
	case a.occurrence > len(defined):
		return found{}, fmt.Errorf("%s has no occurrence %d: it is defined at %.300s", a.name, a.occurrence, strings.Join(places, ", "))
	case a.occurrence == 0 && len(defined) > 1:
		return found{}, fmt.Errorf("%s is ambiguous: it is defined at %.300s; choose with `occurrence` in the profile", a.name, strings.Join(places, " and "))
	}
	f := found{array: a, table: defined[max(a.occurrence-1, 0)]}
	var err error
	if f.entries, err = f.table.Entries(a.form(pack)); err == nil {
		err = f.checkSize()
	}
	if err != nil {
		return f, fmt.Errorf("%s: %s %w", f.table.Place(), a.name, err)
	}
	return f, nil
}

// form says what to look for in the source.
func (a *array) form(pack string) tables.Form {
	form := tables.Form{Count: len(a.cells), Pairs: a.holdsPairs(), Pack: pack, Keys: a.keys}
	if axis := len(a.shape); axis < len(a.keys) {
		form.Keys, form.PairKeys = a.keys[:axis], a.keys[axis]
	}
	return form
}

func (f found) checkSize() error {
	if len(f.entries) != len(f.cells) {
		hint := ""
		if i := slices.IndexFunc(f.entries, func(e tables.Entry) bool { return e.Values == nil }); i >= 0 {
			hint = fmt.Sprintf("; one of them is %q, on line %d", f.entries[i].Text, f.entries[i].Line)
		}
		return fmt.Errorf("has %d entries, and the profile gives it %d%s", len(f.entries), len(f.cells), hint)
	}
	want, count := "a number", 1
	if f.holdsPairs() {
		want, count = "a pair of numbers", 2
	}
	for i, entry := range f.entries {
		if f.cells[i].part != 0 && len(entry.Values) != count {
			return fmt.Errorf("has %q on line %d, where %s wants %s", entry.Text, entry.Line, f.cells[i].label, want)
		}
	}
	return nil
}

func (r rounded) replace(f found) error {
	bounds := []limits{r.limitsOf(f.array, r.profile.Pack)}
	if t := f.table; t.Type != "" {
		bounds = append(bounds, limits{t.Low, t.High, "its type " + t.Type})
	}
	values := make([][]float64, len(f.cells))
	for i, c := range f.cells {
		if c.part == 0 {
			continue
		}
		if values[i] = r.numbers(c, c.part == pair); slices.Equal(values[i], f.entries[i].Values) {
			continue
		}
		for _, l := range bounds {
			if err := l.check(f.array, c, values[i]); err != nil {
				return err
			}
		}
	}
	if err := f.table.Replace(values); err != nil {
		return fmt.Errorf("%s %w", f.name, err)
	}
	return nil
}
