package improve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/farsight/farsight/board"
	"github.com/farsight/farsight/internal/run"
	"github.com/farsight/farsight/internal/sys/atomicfile"
	"github.com/farsight/farsight/tuning/export"
	"github.com/farsight/farsight/tuning/numbers"
)

// errUnreadable marks values with which the source no longer fits its profile.
var errUnreadable = errors.New("the profile cannot read the tables")

// A description is a profile's account of some of the numbers. It saves the builds that would
// measure them, and stands in for an engine that cannot be asked.
type description struct {
	profile *export.Profile
	sources []numbers.Source
	set     *numbers.Set
	tables  *export.Export // the author's
}

// describe refuses a profile that does not seem to fit the source, unless it is forced.
func describe(ctx context.Context, profile *export.Profile, sources []numbers.Source, set *numbers.Set, force bool) (_ *description, err error) {
	d := &description{profile: profile, sources: sources, set: set}
	files := d.files(set.Values())
	d.tables, err = export.Read(profile, files...)
	if err != nil {
		return nil, err
	}
	same, err := d.tables.Patch(files...)
	if err != nil {
		return nil, err
	}
	if len(same.Doubts) > 0 && !force {
		return nil, fmt.Errorf("%s\nLeave out --target, or add --force if the profile is right all the same", strings.Join(same.Doubts, "\n"))
	}
	for _, warning := range slices.Concat(same.Doubts, same.Warnings) {
		run.ReporterOf(ctx).Warnf("%s", warning)
	}
	return d, nil
}

func (d *description) files(values []float64) (files []export.File) {
	texts := d.set.Rewrite(values)
	for _, s := range d.sources {
		if !s.UsesOnly {
			files = append(files, export.File{Path: s.Path, Content: texts[s.Path]})
		}
	}
	return files
}

// version scores positions as the profile says that the engine would with some values.
func (d *description) version(values []float64) (*version, error) {
	tables, err := export.Read(d.profile, d.files(values)...)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	score, units := tables.Scorer(), tables.Scale()
	if units == 0 {
		units = 1
	}
	return &version{scorer: func(p *board.Position) float64 { return units * score(p) }}, nil
}

// conform returns the nearest values that keep the profile's ties, such as those between the tables of two colours.
func (d *description) conform(values []float64) ([]float64, error) {
	files := d.files(values)
	tables, err := export.Read(d.profile, files...)
	if err == nil {
		tables, err = d.tables.Following(tables)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	patched, err := tables.Patch(files...)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	return valuesIn(d.sources, d.set, patched.Files)
}

// valuesIn returns the values of a set's numbers in other texts of its files.
func valuesIn(sources []numbers.Source, set *numbers.Set, files []export.File) ([]float64, error) {
	sources = slices.Clone(sources)
	for _, f := range files {
		if i := slices.IndexFunc(sources, func(s numbers.Source) bool { return atomicfile.Same(s.Path, f.Path) }); i >= 0 {
			sources[i].Text = f.Content
		}
	}
	other, err := numbers.Find(sources)
	if err != nil {
		return nil, err
	}
	if len(other.Numbers) != len(set.Numbers) {
		return nil, fmt.Errorf("%w: they have %d numbers, and the source has %d", errUnreadable, len(other.Numbers), len(set.Numbers))
	}
	return other.Values(), nil
}
