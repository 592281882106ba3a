package formula

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/farsight/farsight/internal/sys/textfile"
)

const (
	maxLets = 100
	// mostFaults is how many faults of a file are told.
	mostFaults = 20
)

// Load reads the terms file at a path, as [Parse] does.
func Load(path string, taken ...string) ([]Term, error) {
	text, err := textfile.ReadTOML(path, nil)
	if err != nil {
		return nil, err
	}
	return Parse(path, text, taken...)
}

// Parse reads the text of a terms file, in which no term may have a name that is taken.
// The error has a line for each fault, which begins with the file's name, line and column.
func Parse(name, text string, taken ...string) ([]Term, error) {
	if err := textfile.CheckTOML(text, "terms file", version); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var top map[string]any
	f := &file{name: name, text: text, taken: taken}
	if _, err := toml.Decode(text, &top); err != nil {
		return nil, f.syntaxFault(err)
	}
	f.read(top)
	if len(f.faults) > 0 {
		return nil, errors.Join(f.faults...)
	}
	var terms []Term
	for _, r := range f.rules {
		terms = append(terms, Term(r.Definition))
	}
	return terms, nil
}

// file is a terms file being read.
type file struct {
	name, text string
	taken      []string
	let        map[string]string
	rules      []*Rule
	faults     []error
}

// outside stands for a term's number in what belongs to the whole file.
const outside = -1

func (f *file) read(top map[string]any) {
	f.checkKeys(outside, top, "version", "let", "term")
	if given, ok := top["version"]; ok && given != int64(version) {
		f.faultf(outside, "version", "want %d", version)
	}
	f.let = f.readLet(outside, top["let"], nil)
	tables, _ := top["term"].([]map[string]any)
	list, _ := top["term"].([]any) // if it is written on one line
	for _, item := range list {
		table, _ := item.(map[string]any)
		tables = append(tables, table)
	}
	switch {
	case len(tables) == 0:
		f.faultf(outside, "term", "the file has none; each begins with the line [[term]]")
	case len(tables) > MaxTerms:
		f.faultf(MaxTerms, "name", "there are %d terms, and the limit is %d", len(tables), MaxTerms)
	case len(f.faults) == 0: // a faulty let would be told again with each term that uses it
		for i := 0; i < len(tables) && len(f.faults) < mostFaults; i++ {
			f.readTerm(i, tables[i])
		}
	}
}

func (f *file) checkKeys(term int, table map[string]any, known ...string) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if !slices.Contains(known, key) {
			hint := "; choose from " + strings.Join(known, ", ")
			if len(key) <= MaxName && Hint(key, known) != "" {
				hint = Hint(key, known)
			}
			f.faultf(term, key, "there is no such key%s", hint)
		}
	}
}

// readLet returns the inherited lets with those of a table added.
func (f *file) readLet(term int, value any, inherited map[string]string) map[string]string {
	table, isTable := value.(map[string]any)
	if value != nil && !isTable || len(table) > maxLets {
		f.faultf(term, "let", "want a table of up to %d names, each with a formula", maxLets)
		return nil
	}
	let := map[string]string{}
	maps.Copy(let, inherited)
	for name, formula := range table {
		let[name], _ = formula.(string)
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if _, ok := table[name].(string); !ok {
			f.faultf(term, "let."+name, "want a formula in quotes")
		} else if err := checkLet(name, let); err != nil {
			f.fault(term, err, Term{Let: let})
		}
	}
	return let
}

func (f *file) readTerm(i int, table map[string]any) {
	var t Term
	before, keys := len(f.faults), []string{}
	for _, field := range t.fields() {
		keys = append(keys, field.key)
		value, given := table[field.key]
		if text, ok := value.(string); ok {
			*field.text = text
		} else if given {
			f.faultf(i, field.key, "want text in quotes")
		}
	}
	f.checkKeys(i, table, append(keys, "range", "let")...)
	if value, given := table["range"]; given {
		t.Range = wholeNumbers(value)
	}
	t.Meaning, t.Let = strings.Join(strings.Fields(t.Meaning), " "), f.readLet(i, table["let"], f.let)
	if slices.Contains(f.taken, t.Name) {
		f.faultf(i, "name", "Farsight has a term or group called %s; choose another name, such as my_%[1]s", t.Name)
	}
	if len(f.faults) > before {
		return
	}
	rule, err := Compile(Definition(t))
	if err == nil {
		err = rule.CheckAmong(f.rules)
	}
	if err != nil {
		f.fault(i, err, t)
		return
	}
	f.rules = append(f.rules, rule)
}

// wholeNumbers returns a list of them, and an empty one for anything else.
func wholeNumbers(value any) []int {
	list, _ := value.([]any)
	numbers := []int{}
	for _, item := range list {
		n, ok := item.(int64)
		if !ok {
			return []int{}
		}
		numbers = append(numbers, int(n))
	}
	return numbers
}
