package terms

import (
	"fmt"
	"slices"

	"github.com/farsight/farsight/eval/formula"
	"github.com/farsight/farsight/eval/formula/emit"
)

// Emitted is the source for some terms.
type Emitted struct {
	Language string     `json:"language"`
	Terms    []Function `json:"terms"`
	Source   string     `json:"source"`
}

// Function names the one that counts a term.
type Function struct {
	Name     string `json:"name"`
	Function string `json:"function"`
}

// Emit writes the terms of a file that have some names, or all if there are none. A name
// may be that of a built-in term, since the source is for any engine.
func Emit(path, language string, only []string) (*Emitted, error) {
	terms, err := formula.Load(path)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, t := range terms {
		names = append(names, t.Name)
	}
	for _, name := range only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s has no term called %.50q%s", path, name, formula.Hint(name, names))
		}
	}
	rules, err := compile(slices.DeleteFunc(terms, func(t formula.Term) bool { return only != nil && !slices.Contains(only, t.Name) }))
	if err != nil {
		return nil, err
	}
	source, functions, err := emit.Source(rules, language)
	e := &Emitted{Language: language, Source: source}
	for i, function := range functions {
		e.Terms = append(e.Terms, Function{rules[i].Name, function})
	}
	return e, err
}
