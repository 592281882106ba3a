package export

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/farsight/farsight/eval"
	"github.com/farsight/farsight/eval/formula"
)

// With returns a profile whose selectors can name these terms too, as they can those of
// its "terms" file.
func (p *Profile) With(terms ...formula.Term) *Profile {
	with := *p
	with.formulas = slices.DeleteFunc(slices.Clone(p.formulas), func(own formula.Term) bool {
		return slices.ContainsFunc(terms, func(t formula.Term) bool { return t.Name == own.Name })
	})
	with.formulas = append(with.formulas, terms...)
	return &with
}

// Formulas returns the profile's terms that are not built in.
func (p *Profile) Formulas() []formula.Term { return slices.Clone(p.formulas) }

// loadTerms reads the terms file that the profile names, which is sought beside it.
func (p *Profile) loadTerms() (err error) {
	path := p.Terms
	if path == "" {
		return nil
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(p.name), path)
	}
	if p.formulas, err = eval.LoadFormulas(path); err != nil {
		return fmt.Errorf("terms: %w", err)
	}
	return nil
}
